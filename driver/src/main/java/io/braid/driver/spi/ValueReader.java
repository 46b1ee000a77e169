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

    /** Any other value but a binary one, as its text. */
    default @Nullable String text(ResultSet row, int column, Type type) throws SQLException {
        return row.getString(column);
    }
}
