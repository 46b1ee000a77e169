package io.braid.rewriter.dialect.warehouse;

import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.Functions;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.RowLimit;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Optional;

/** Trino. What a transaction sees depends on the connector behind each table, so none is used. */
final class TrinoDialect extends Warehouse {
    private static final int SCHEMA_NOT_FOUND = 45;
    private static final int TABLE_NOT_FOUND = 46;
    private static final Functions FUNCTIONS = Functions.STANDARD.with(FunctionKind.PURE, """
            date date_add date_diff date_format date_trunc day if month regexp_like split_part starts_with strpos
            try_cast year""");

    TrinoDialect() {
        super("Trino", FUNCTIONS, RowLimit.LIMIT);
    }

    @Override
    public String timeLiteral(KeyType type, String text) {
        return type == KeyType.INSTANT ? "TIMESTAMP '" + text + " UTC'" : super.timeLiteral(type, text);
    }

    /** A bare whole number must fit 64 bits, and a setting can make one with a point a float. */
    @Override
    public String numberLiteral(BigDecimal number) {
        return isLong(number) ? number.toPlainString() : "DECIMAL '" + number.toPlainString() + "'";
    }

    @Override
    public Optional<Boolean> nullsSortFirst() {
        return Optional.of(false);
    }

    @Override
    public boolean nullsFollowDirection() {
        return false;
    }

    @Override
    public String whyFetchSizeIsIgnored() {
        return "Trino's driver ignores it";
    }

    @Override
    public boolean isNoSuchTable(SQLException e) {
        return e.getErrorCode() == SCHEMA_NOT_FOUND || e.getErrorCode() == TABLE_NOT_FOUND;
    }

    /** The text of an instant would name its zone, and so could be either of two where the clocks go back. */
    @Override
    public String timeAsText(KeyType type) {
        return type == KeyType.INSTANT ? "to_iso8601({0} AT TIME ZONE 'UTC')" : "CAST({0} AS varchar)";
    }
}
