package io.braid.driver.exec;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of one statement that Braid does not simply forward. */
public interface Run extends AutoCloseable {
    /** Plans the statement and starts it. Returns null if it is to be forwarded after all. */
    @Nullable
    Output start() throws SQLException;

    List<String> warnings();

    void cancel() throws SQLException;

    /** Called when the last row has been read, so that what it holds goes back without waiting for a close. */
    void finish(long rows) throws SQLException;

    /** Waits until the rest of the result is in hand, and the user's connection and tables are free. */
    void drain();

    /** Stops the work and gives back all that it holds, but leaves the result open to report why. */
    void release() throws SQLException;

    boolean isClosed();

    @Override
    void close() throws SQLException;
}
