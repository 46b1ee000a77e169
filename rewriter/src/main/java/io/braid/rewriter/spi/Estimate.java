package io.braid.rewriter.spi;

import java.util.Set;

/**
 * What the source expects of a query.
 *
 * @param bytes the size of the result
 * @param joinSeconds the time that it spends on testing pairs of rows
 * @param guessesKeys whether that time rests on a mere guess at how many pairs a hashed key lets through
 * @param fullScan whether it reads its tables whole, with no index, join or sort
 * @param parallel whether the server would run it on several processes
 * @param relations the stored tables that it reads
 * @param pairFilters the conditions that it tests pair by pair, as text
 */
public record Estimate(
        double rows,
        double bytes,
        double joinSeconds,
        boolean guessesKeys,
        boolean fullScan,
        boolean parallel,
        Set<String> relations,
        String pairFilters) {
    // Any other way to join must read both inputs, which takes longer than testing them against this many rows.
    private static final int FREE_ROWS = 4;

    /** The rows of one side of a nested loop that count towards {@code joinSeconds}. */
    public static double costly(double rows) {
        return Math.max(0, rows - FREE_ROWS);
    }
}
