package io.braid.rewriter.spi;

import java.util.Optional;
import java.util.ServiceLoader;

/** Recognises a server. Implementations are found by {@link ServiceLoader}. */
public interface DialectProvider {
    Optional<Dialect> recognise(Product product);

    /** Whether it takes any product, and so is asked last. */
    default boolean isFallback() {
        return false;
    }
}
