package io.braid.rewriter.spi;

import java.util.Set;

/**
 * The time that a source's plan spends on testing pairs of rows.
 *
 * @param worstSeconds that time if its filters keep every row, its keys are few and nothing stops early
 * @param usesKeys whether it tests only pairs with equal keys, at whose number it may be guessing
 * @param searched the relations in which it searches an index for a range, in the form in which their names compare
 * @param pairFilters the conditions that it tests pair by pair, as text
 */
public record JoinEstimate(
        double seconds, double worstSeconds, boolean usesKeys, Set<String> searched, String pairFilters) {
    // Any other way to join must read both inputs, which takes longer than testing them against this many rows.
    private static final int FREE_ROWS = 4;

    /** The rows of one side of a nested loop that count towards its time. */
    public static double costly(double rows) {
        return Math.max(0, rows - FREE_ROWS);
    }
}
