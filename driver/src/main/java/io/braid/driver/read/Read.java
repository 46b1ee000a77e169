package io.braid.driver.read;

import io.braid.rewriter.plan.Plan;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The running scans of one execution. Closing it stops them at the server. The defaults are for rows that stay in the
 * vendor's result sets: they cannot be put anywhere else, so the vendor's own rules for open results apply.
 */
public interface Read extends AutoCloseable {
    /** The rows of a scan: one stream, or one for each part if they are sorted. */
    List<SourceRows> rows(Plan.Scan scan) throws SQLException;

    /** A result set with the scan's columns, for its metadata. */
    ResultSet shape(Plan.Scan scan) throws SQLException;

    /**
     * All the rows of a scan, or null if they take more than {@code maxBytes}.
     *
     * @param extraPerRow what the caller will add for each row
     */
    @Nullable
    StoredRows store(Plan.Scan scan, long maxBytes, int extraPerRow) throws SQLException;

    /** Whether it is using the user's own connection in the background. */
    default boolean occupiesConnection() {
        return false;
    }

    /** Waits until the rest of the result is in hand, and the connections are free. */
    default void drain() {}

    /** As {@link #drain}, for the statement's own caller: it heeds the timeout, and throws any failure. */
    default void complete() throws SQLException {}

    /** Called when no more rows are wanted, though the metadata still is. */
    default void finish() throws SQLException {}

    /** How many connections have been used. */
    int connections();

    /** How many bytes of rows have been read, where that is known. */
    default long bytes() {
        return 0;
    }

    @Override
    void close() throws SQLException;
}
