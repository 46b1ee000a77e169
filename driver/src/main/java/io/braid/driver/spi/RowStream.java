package io.braid.driver.spi;

import io.braid.driver.buffer.PageBuilder;
import java.sql.SQLException;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/** A running query. Closing it reads whatever is left, so stop it at the server first. */
public interface RowStream extends AutoCloseable {
    /** The format of its rows; null if {@link CopyingVendor#describe} tells it instead. */
    default @Nullable RowFormat format() throws SQLException {
        return null;
    }

    /** Adds the next row to a page, or returns false at the end. */
    boolean copyNext(PageBuilder page) throws SQLException;

    /** What the server had to say of the query, once its last row has been read. */
    @Nullable
    SQLWarning warnings() throws SQLException;

    @Override
    void close() throws SQLException;
}
