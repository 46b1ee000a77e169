package io.braid.rewriter.spi;

import java.util.Set;

/**
 * What the source expects of a query.
 *
 * @param bytes the size of the result
 * @param fullScan whether it reads its tables whole, with no index, join or sort
 * @param parallel whether the server would run it on several processes
 * @param relations the stored tables that it reads
 */
public record Estimate(
        double rows, double bytes, JoinEstimate joins, boolean fullScan, boolean parallel, Set<String> relations) {
    /** For a source that knows how large its table is, and has no plan to show. */
    public static Estimate ofScan(double rows, double bytes) {
        return new Estimate(rows, bytes, JoinEstimate.NONE, true, false, Set.of());
    }
}
