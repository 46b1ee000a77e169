package io.braid.driver.engine;

import io.braid.driver.history.CatalogReads;
import io.braid.driver.spi.Gate;
import io.braid.driver.support.Warnings;
import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.plan.Summary;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One run of one statement that Braid does not simply forward. */
public interface Run extends AutoCloseable, Gate.Result {
    /** How long a thread waits in {@link #drain} before it checks for a cancel or a timeout. */
    long DRAIN_MILLIS = 50;

    /** Plans the statement and starts it. Empty if it is to be forwarded after all. */
    Optional<Output> start() throws SQLException;

    /** The caps for a statement that is to be forwarded. */
    default Caps caps() {
        return Caps.NONE;
    }

    Summary summary();

    /** The hints that were not followed. */
    List<String> warnings();

    Warnings serverWarnings();

    void cancel() throws SQLException;

    /** Called when the last row has been read, so that what it holds goes back without waiting for a close. */
    void finish(long rows) throws SQLException;

    /** Whether the rest of the result must be in hand before a statement with this effect runs, even if the connection is free. */
    default boolean mustEndBefore(Effect effect) {
        return false;
    }

    /** Waits a while for the rest of the result to be in hand and the user's connection and tables to be free, and tells whether they are. */
    default boolean drain(long millis) {
        return true;
    }

    /** Runs an action, on any thread, once the result needs no connection any more. It may never come to that. */
    default void whenDrained(Runnable action) {}

    default void noteTransactionEnd() {}

    /** Called as a failure is thrown to the program. */
    default void noteFailure(SQLException failure) {}

    /** A failure as the program is to see it, so that its pool does not take another connection's loss for its own. */
    SQLException forProgram(SQLException failure);

    /** What it has read from other catalogs, which grows as it runs; null if it names none. */
    default @Nullable CatalogReads catalogReads() {
        return null;
    }

    /** Stops the work and gives back all that it holds, but leaves the result open to report why. */
    void release() throws SQLException;

    boolean isClosed();

    @Override
    void close() throws SQLException;
}
