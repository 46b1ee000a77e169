package io.braid.driver.connector.standard;

import io.braid.driver.spi.ValueReader;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** For a source whose values need not fit their columns' types, and whose driver may convert them without a word. */
final class CheckedValues implements ValueReader {
    @Override
    public long integer(ResultSet row, int column) throws SQLException {
        BigDecimal value = decimal(row, column);
        return value == null ? 0 : value.longValueExact();
    }

    @Override
    public @Nullable BigDecimal decimal(ResultSet row, int column) throws SQLException {
        Object value = row.getObject(column);
        return value == null ? null : new BigDecimal(value.toString());
    }

    @Override
    public @Nullable String text(ResultSet row, int column, Type type) throws SQLException {
        Object value = row.getObject(column);
        if (value == null) {
            return null;
        }
        String text = value instanceof Double || value instanceof Float ? value.toString() : row.getString(column);
        boolean isWhole = switch (type.kind()) {
            case REAL -> value instanceof Float;
            case DOUBLE ->
                value instanceof Double
                        || new BigDecimal(text).compareTo(BigDecimal.valueOf(Double.parseDouble(text))) == 0;
            case DATE ->
                text.endsWith("infinity") || Times.timestamp(text).toLocalTime().equals(LocalTime.MIDNIGHT);

            default -> !(value instanceof byte[]);
        };
        if (!isWhole) {
            throw new ArithmeticException("the type would change the value");
        }
        return ValueReader.inMicroseconds(text, type);
    }
}
