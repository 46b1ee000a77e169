package io.braid.rewriter.dialect.standard;

import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.DialectProvider;
import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.Functions;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Product;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Any other database. It assumes nothing beyond the SQL standard. */
public class StandardDialect implements Dialect {
    // These run ILIKE themselves, and their own answer is the one to keep.
    private static final Pattern HAS_ILIKE = Pattern.compile("(?i)clickhouse|spark|vertica");
    private static final Pattern HAS_JAVA_TIME = Pattern.compile("H2|HSQL|DuckDB|Firebird");

    private final String name;

    public StandardDialect(String name) {
        this.name = name;
    }

    @Override
    public String name() {
        return name;
    }

    /** Takes any product. */
    public static final class Provider implements DialectProvider {
        @Override
        public Optional<Dialect> recognise(Product product) {
            return Optional.of(new StandardDialect(product.name()));
        }

        @Override
        public boolean isFallback() {
            return true;
        }
    }

    @Override
    public boolean dependsOnVersion() {
        return false;
    }

    @Override
    public boolean isKnown() {
        return false;
    }

    @Override
    public @Nullable String whyIlikeIsResidual() {
        return HAS_ILIKE.matcher(name).find() ? null : "standard SQL has no ILIKE";
    }

    @Override
    public FunctionKind function(String lowerCaseName) {
        return Functions.STANDARD.kind(lowerCaseName);
    }

    @Override
    public boolean needsQualifiedStar() {
        return true;
    }

    @Override
    public boolean givesTimeKeys(KeyType type, int decimals) {
        return HAS_JAVA_TIME.matcher(name).lookingAt() && Dialect.super.givesTimeKeys(type, decimals);
    }
}
