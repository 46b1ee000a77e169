package io.braid.rewriter.dialect.warehouse;

import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.Functions;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.RowLimit;
import io.braid.rewriter.spi.TimeTravel;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.LexicalRules.Feature;
import java.util.Optional;

/** Databricks, and Spark SQL behind any other JDBC driver. */
final class DatabricksDialect extends Warehouse {
    private static final Functions FUNCTIONS = Functions.STANDARD.with(FunctionKind.PURE, """
            date_add date_format date_trunc datediff day if ifnull instr md5 month nvl rlike split_part to_date
            try_cast year""");

    DatabricksDialect() {
        super(
                "Databricks",
                FUNCTIONS,
                RowLimit.LIMIT,
                Feature.NESTED_COMMENTS,
                Feature.DOUBLE_QUOTED_STRINGS,
                Feature.RAW_STRINGS);
    }

    @Override
    public boolean backslashEscapes() {
        return true;
    }

    @Override
    public String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    @Override
    public String timeLiteral(KeyType type, String text) {
        return switch (type) {
            case DATE -> "DATE '" + text + "'";
            case INSTANT -> "TIMESTAMP '" + text + "+00:00'";
            default -> "TIMESTAMP_NTZ '" + text + "'";
        };
    }

    @Override
    public Key key(Sql column, KeyType columnType, KeyType type) {
        String number = switch (type) {
            case DATE -> "unix_date(%s)";
            case TIMESTAMP -> "timestampdiff(MICROSECOND, TIMESTAMP_NTZ '1970-01-01 00:00:00', %s)";
            case INSTANT -> "unix_micros(%s)";
            default -> null;
        };
        return number == null
                ? super.key(column, columnType, type)
                : new Key(Sql.format(number, column), KeyType.INTEGER);
    }

    /** Its times have six decimals, though the drivers report nine. */
    @Override
    public boolean givesTimeKeys(KeyType type, int decimals) {
        return true;
    }

    @Override
    public boolean hasShortFloats() {
        return true;
    }

    @Override
    public Optional<Boolean> nullsSortFirst() {
        return Optional.of(true);
    }

    @Override
    public String whyFetchSizeIsIgnored() {
        return "Databricks' driver ignores it (set RowsFetchedPerBlock)";
    }

    @Override
    public boolean billsPerQuery() {
        return true;
    }

    @Override
    public boolean hasRangeJoin() {
        return true;
    }

    @Override
    public Optional<TimeTravel> timeTravel() {
        return Optional.of(new TimeTravel("DESCRIBE HISTORY %s LIMIT 1", "VERSION AS OF %s", false));
    }

    /** The driver may call a {@code TIMESTAMP_NTZ} a {@code TIMESTAMP}. */
    @Override
    public Optional<Sql> timestampTypeQuery(String column, Sql query) {
        return Optional.of(Sql.format("SELECT typeof(max(%s)) FROM (%s) braid_typed", Sql.of(quote(column)), query));
    }

    @Override
    public boolean isInstant(String typeName) {
        return typeName.equalsIgnoreCase("timestamp");
    }

    @Override
    public String timeAsText(KeyType type) {
        return type == KeyType.INSTANT ? "date_format({0}, 'yyyy-MM-dd HH:mm:ss.SSSSSSXXXXX')" : "CAST({0} AS STRING)";
    }

    @Override
    boolean hasIlike() {
        return true;
    }
}
