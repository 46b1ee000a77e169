package io.braid.driver.scan;

import io.braid.driver.spi.Volume;
import io.braid.rewriter.plan.Plan;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The running scans of one execution. Closing it stops them at the server. The defaults are for rows that stay in the
 * vendor's result sets: they cannot be put anywhere else, so the vendor's own rules for open results apply.
 */
public interface Read extends AutoCloseable {
    /** The rows of a scan: one stream, or one for each part if they are sorted. */
    List<SourceRows> rows(Plan.Scan scan) throws SQLException;

    /** A result set with the scan's columns, for its metadata. */
    ResultSet description(Plan.Scan scan) throws SQLException;

    /**
     * All the rows of a scan, or null if there is no room for them.
     *
     * @param extraPerRow what the caller will add for each row
     * @param hasRoom is told the bytes so far
     */
    @Nullable
    StoredRows store(Plan.Scan scan, int extraPerRow, LongPredicate hasRoom) throws SQLException;

    /** Whether it is using the user's own connection in the background. */
    default boolean occupiesConnection() {
        return false;
    }

    /** Waits a while for the rest of the result to be in hand and the connections to be free, and tells whether they are. */
    default boolean drain(long millis) {
        return true;
    }

    /** Drains it for the statement's own caller: this heeds the timeout, and throws any failure. */
    default void complete() throws SQLException {}

    /** Runs an action, on any thread, once the connections are free without the result having been closed. */
    default void whenDrained(Runnable action) {}

    /** The error that ended a query ahead of the caller, if one has. */
    default @Nullable SQLException failure() {
        return null;
    }

    /** Called when the transaction in which it began has ended. */
    default void noteTransactionEnd() {}

    /** Called when no more rows are wanted, though the metadata still is. */
    default void finish() throws SQLException {}

    /** How many connections have been used. */
    int connections();

    /** How many parts the referee has read itself, if there is one. */
    default OptionalInt partsOfReferee() {
        return OptionalInt.empty();
    }

    /** How much has been read, where that is known. */
    default Volume volume() {
        return Volume.NONE;
    }

    /** Whether its queries were stopped, or failed, short of their last rows. */
    default boolean wasCutShort() {
        return false;
    }

    /** Whether it uses any connection but the user's. */
    default boolean hasReaders() {
        return false;
    }

    @Override
    void close() throws SQLException;
}
