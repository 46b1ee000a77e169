package io.braid.rewriter.dialect.duckdb;

import io.braid.rewriter.dialect.standard.StandardDialect;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.DialectProvider;
import io.braid.rewriter.spi.Product;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A DuckDB database of the user's, as a source. */
public final class DuckDbDialect extends StandardDialect {
    private DuckDbDialect(String name) {
        super(name);
    }

    public static final class Provider implements DialectProvider {
        @Override
        public Optional<Dialect> recognise(Product product) {
            return Optional.of(product.name())
                    .filter("DuckDB"::equals)
                    .map(name ->
                            FolderDialect.isFolder(product.address()) ? new FolderDialect() : new DuckDbDialect(name));
        }
    }

    @Override
    public @Nullable String whyIlikeIsResidual() {
        return null;
    }
}
