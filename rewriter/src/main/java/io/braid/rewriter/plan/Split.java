package io.braid.rewriter.plan;

import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.hint.SnapshotMode;
import java.util.List;

/**
 * Queries that together give each row of a scan once.
 *
 * @param parts rendered as they are asked for
 * @param hinted whether the user asked for it, so that all readers start at once
 * @param tables every table and view that the readers must find unchanged
 * @param mayGainTables whether a part would read a partition that was attached since, and so must be checked as it starts
 */
public record Split(
        String description,
        List<Sql> parts,
        Order order,
        boolean hinted,
        SnapshotMode snapshot,
        List<TableMetadata> tables,
        boolean mayGainTables) {
    /** How the parts' rows are put together. */
    public enum Order {
        /** As they arrive. */
        ANY,
        /** Part after part. */
        PARTS,
        /** By a merge, which needs every part open at once. */
        SORTED
    }
}
