package io.braid.driver.spi;

import io.braid.rewriter.federation.model.Type;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Takes the values that cross databases from a source's rows. One that would change on the way throws. The defaults trust the driver. */
public interface ValueReader {
    ValueReader TRUSTING = new ValueReader() {};
    /** The row then says whether it was NULL. */
    default long integer(ResultSet row, int column) throws SQLException {
        return row.getLong(column);
    }

    default @Nullable BigDecimal decimal(ResultSet row, int column) throws SQLException {
        return row.getBigDecimal(column);
    }

    default byte @Nullable [] bytes(ResultSet row, int column) throws SQLException {
        return row.getBytes(column);
    }

    /** Any other value, as its text. */
    default @Nullable String text(ResultSet row, int column, Type type) throws SQLException {
        return row.getString(column);
    }

    /** The text of a value, with no more than six decimals if it is a time. Throws if that would change it. */
    static String inMicroseconds(String text, Type type) {
        int point = type.isTime() || type.is(Type.Kind.TIME) ? text.indexOf('.') : -1;
        int end = point + 1;
        while (point >= 0 && end < text.length() && Character.isDigit(text.charAt(end))) {
            if (end > point + 6 && text.charAt(end) != '0') {
                throw new ArithmeticException("it is finer than a microsecond");
            }
            end++;
        }
        return point >= 0 && end > point + 7 ? text.substring(0, point + 7) + text.substring(end) : text;
    }
}
