package io.braid.rewriter.dialect;

import java.util.Optional;

/** Recognises a server. Implementations are found by {@link ServiceLoader}. */
public interface DialectProvider {
    /** The dialect of a server with this JDBC product name and version, if this provider knows it. */
    Optional<Dialect> recognise(String product, String version);
}
