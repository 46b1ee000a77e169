package io.braid.rewriter.dialect;

import java.util.Optional;

/** Recognises a server. Implementations are found by {@link ServiceLoader}. */
public interface DialectProvider {
    Optional<Dialect> recognise(Product product);
}
