package io.braid.rewriter.dialect.warehouse;

import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.Functions;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.RowLimit;
import io.braid.rewriter.sql.lexer.LexicalRules.Feature;
import java.util.Optional;

/** Amazon Redshift. Its {@code ILIKE} folds ASCII only, and its own answer is the one to keep. */
final class RedshiftDialect extends Warehouse {
    private static final Functions FUNCTIONS = Functions.STANDARD.with(FunctionKind.PURE, """
            btrim date_part date_trunc dateadd datediff decode len md5 nvl nvl2 split_part strpos to_char to_date
            trunc""");

    RedshiftDialect() {
        super("Redshift", FUNCTIONS, RowLimit.LIMIT, Feature.NESTED_COMMENTS);
    }

    @Override
    public boolean backslashEscapes() {
        return true;
    }

    @Override
    public boolean givesTimeKeys(KeyType type, int decimals) {
        return true;
    }

    @Override
    public Optional<Boolean> nullsSortFirst() {
        return Optional.of(false);
    }

    @Override
    public boolean billsPerQuery() {
        return true;
    }

    /** A guess of eight bytes a value, as only superusers may read {@code svv_table_info}. */
    @Override
    public Optional<String> sizeQuery() {
        return Optional.of("SELECT CAST(c.reltuples AS BIGINT) * c.relnatts * 8 FROM pg_catalog.pg_class c"
                + " JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace WHERE n.nspname = ? AND c.relname = ?");
    }

    @Override
    public Isolation isolation() {
        return Isolation.TRANSACTION;
    }

    @Override
    public boolean isInstant(String typeName) {
        return typeName.equalsIgnoreCase("timestamptz");
    }

    @Override
    boolean hasIlike() {
        return true;
    }
}
