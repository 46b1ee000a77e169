package io.braid.serve.result;

import io.braid.driver.buffer.Page;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a statement has given that the front answers itself. */
public interface Outcome extends AutoCloseable {
    /** The next rows, or null at the end. A row may have more cells than the result has columns. */
    @Nullable
    Page nextPage() throws SQLException;

    /** Whether the cells are already in the client's formats. Otherwise they are the server's texts. */
    default boolean isFormatted() {
        return false;
    }

    /** The server's tag for a statement that is no query. */
    default @Nullable String tag() {
        return null;
    }

    /** The notices that have come since the last call. */
    default List<SQLWarning> takeNotices() throws SQLException {
        return List.of();
    }

    /** Any thread may call it. */
    default void cancel() throws SQLException {}

    @Override
    default void close() throws SQLException {}
}
