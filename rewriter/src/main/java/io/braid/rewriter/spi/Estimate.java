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
    /** The width of a row that has not been measured. */
    public static final int TYPICAL_ROW_BYTES = 100;
    /** A result with fewer rows is not worth a question about their width. */
    public static final int UNMEASURED_ROWS = 16;
    /** Stands for the rows of a source that gives no estimate. */
    public static final double UNKNOWN_ROWS = 1_000_000;
    /** How many times too low an estimate may be, where no stored table bounds it. */
    public static final double WORST_ERROR = 100;

    /** For a source that knows how large its table is, and has no plan to show. */
    public static Estimate ofScan(double rows, double bytes) {
        return new Estimate(rows, bytes, JoinEstimate.NONE, true, false, Set.of());
    }
}
