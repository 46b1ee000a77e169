package io.braid.rewriter.dialect.warehouse;

import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.Functions;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.RowLimit;
import io.braid.rewriter.spi.TimeTravel;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.LexicalRules.Feature;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Optional;

/** Google BigQuery. */
final class BigQueryDialect extends Warehouse {
    private static final Functions FUNCTIONS = Functions.STANDARD.with(FunctionKind.PURE, """
            date date_add date_diff date_sub date_trunc datetime ends_with format_date if ifnull regexp_contains
            safe_cast safe_divide starts_with strpos timestamp_trunc""");

    BigQueryDialect() {
        super(
                "BigQuery",
                FUNCTIONS,
                RowLimit.LIMIT,
                Feature.HASH_COMMENTS,
                Feature.DOUBLE_QUOTED_STRINGS,
                Feature.RAW_STRINGS,
                Feature.TRIPLE_QUOTED_STRINGS);
    }

    @Override
    public boolean backslashEscapes() {
        return true;
    }

    @Override
    public String quote(String name) {
        return '`' + name.replace("\\", "\\\\").replace("`", "\\x60") + '`';
    }

    /** A string takes the type of the column that it meets, whereas a {@code DATE} cannot meet a {@code TIMESTAMP}. */
    @Override
    public String timeLiteral(KeyType type, String text) {
        return "'" + text + (type == KeyType.INSTANT ? "+00:00'" : "'");
    }

    /** A bare number with a point is a float, and a bare whole one must fit 64 bits. */
    @Override
    public String numberLiteral(BigDecimal number) {
        return isLong(number) ? number.toPlainString() : "BIGNUMERIC '" + number.toPlainString() + "'";
    }

    @Override
    public Key key(Sql column, KeyType columnType, KeyType type) {
        return type.isTime()
                ? new Key(
                        Sql.format(type == KeyType.INSTANT ? "UNIX_MICROS(%s)" : "UNIX_MICROS(TIMESTAMP(%s))", column),
                        KeyType.INTEGER)
                : super.key(column, columnType, type);
    }

    @Override
    public boolean givesTimeKeys(KeyType type, int decimals) {
        return true;
    }

    @Override
    public boolean isNoSuchTable(SQLException e) {
        return String.valueOf(e.getMessage()).matches("(?s).*Not found: (Table|Dataset) .*");
    }

    @Override
    public Optional<Boolean> nullsSortFirst() {
        return Optional.of(true);
    }

    @Override
    public boolean billsPerQuery() {
        return true;
    }

    @Override
    public Optional<TimeTravel> timeTravel() {
        return Optional.of(new TimeTravel(
                "SELECT UNIX_MICROS(CURRENT_TIMESTAMP())", "FOR SYSTEM_TIME AS OF TIMESTAMP_MICROS(%s)", true));
    }

    @Override
    public boolean isInstant(String typeName) {
        return typeName.equalsIgnoreCase("timestamp");
    }

    @Override
    public String timeAsText(KeyType type) {
        return "CAST({0} AS STRING)";
    }

    @Override
    public String decimalType(int scale) {
        return "BIGNUMERIC";
    }
}
