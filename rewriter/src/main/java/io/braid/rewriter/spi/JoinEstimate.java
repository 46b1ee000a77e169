package io.braid.rewriter.spi;

import java.util.Map;

/**
 * The time that a source's plan spends on testing pairs of rows.
 *
 * @param worstSeconds that time if its filters keep every row, its keys are few and nothing stops early
 * @param usesKeys whether it tests only pairs with equal keys, at whose number it may be guessing
 * @param streams whether a limit can stop a join, as no sort or aggregate between them waits for all its rows
 * @param innerReads the tables that it reads anew for each outer row, by their names in the form in which those compare
 * @param duplicateSeconds the time for each match of an {@code EXISTS} that finds them all and then drops the repeats; otherwise 0
 * @param pairFilters the conditions that it tests pair by pair, as text
 * @param hashKeys those by which it hashes, where it does so only once and over no product of tables; empty if the source is not asked about them
 */
public record JoinEstimate(
        double seconds,
        double worstSeconds,
        boolean usesKeys,
        boolean streams,
        Map<String, InnerRead> innerReads,
        double duplicateSeconds,
        String pairFilters,
        String hashKeys) {
    public static final JoinEstimate NONE = new JoinEstimate(0, 0, false, true, Map.of(), 0, "", "");

    // Any other way to join must read both inputs, which takes longer than testing them against this many rows.
    private static final int FREE_ROWS = 4;

    /** Which of a table's rows are read. */
    public enum Access {
        /** All, or a good part of an index. */
        SCAN,
        /** Those that an index has under one key. */
        LOOKUP,
        /** Those that an index has between two ends, if it is one on the points. */
        SEARCH,
        /** As many as it must, once it has seen the outer row. It may search an index, but its plan does not tell which, or by how many ends. */
        REPLANNED
    }

    /** One read of the inner table of a nested loop or a subquery, with its time to start and for each row. */
    public record InnerRead(Access access, double startSeconds, double rowSeconds) {
        public double seconds(double rows) {
            return startSeconds + rows * rowSeconds;
        }
    }

    /** The rows of one side of a nested loop, or 0 if they are too few to matter. */
    public static double costly(double rows) {
        return rows <= FREE_ROWS ? 0 : rows;
    }
}
