package io.braid.rewriter.rule.range;

import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.spi.Estimate;
import java.util.Locale;

/** The seconds that each way of joining takes. The rates were measured on two cores; only their ratios matter. */
final class Costs {
    static final double PAIR = 40e-9;
    static final double SORTED_ROW = 0.3e-6;

    private static final double SETUP = 5e-3;
    private static final int ROUND_TRIPS = 20;
    private static final double POINT_IN_MEMORY = 0.25e-6;
    private static final double RANGE_IN_MEMORY = 0.45e-6;
    private static final double BYTE_SENT = 2e-9;
    private static final double POINT_AT_SOURCE = 0.15e-6;
    // What each tenfold of the ranges adds to that, as the search gets longer and leaves the processor's cache.
    private static final double POINT_PER_DIGIT = 0.05e-6;
    private static final double RANGE_AT_SOURCE = 1.2e-6;

    private static final double REPEAT = 0.4e-6;
    private static final double PROBED_PAIR = 0.3e-6;
    private static final double SCANNED_ROW = 0.09e-6;
    // Cells and lookups take several steps for each row, where a bucket takes one.
    private static final double DETOUR_FACTOR = 3;

    private Costs() {}

    static double inMemory(double points, Estimate ranges) {
        return SETUP + points * POINT_IN_MEMORY + ranges.rows() * RANGE_IN_MEMORY + ranges.bytes() * BYTE_SENT;
    }

    static double atSource(double points, double ranges, boolean direct, BucketSyntax syntax) {
        double factor = (direct ? 1 : DETOUR_FACTOR) * syntax.relativeCost();
        double point = POINT_AT_SOURCE + POINT_PER_DIGIT * Math.log10(Math.max(1, ranges));
        return 2 * SETUP + factor * (points * point + ranges * RANGE_AT_SOURCE);
    }

    /** What heavy overlap adds to {@link #atSource}. */
    static double surplus(double repeats, double pairs, boolean probes, BucketSyntax syntax) {
        return syntax.relativeCost() * (repeats * REPEAT + pairs * (probes ? PROBED_PAIR : PAIR));
    }

    static double scan(double rows, BucketSyntax syntax) {
        return syntax.relativeCost() * rows * SCANNED_ROW;
    }

    /** What the questions about a join, and the start of another way, spend on the link. */
    static double ofQuestions(double delaySeconds) {
        return ROUND_TRIPS * delaySeconds;
    }

    /** No way is quicker than this, so a join that is needs no closer look. */
    static double least() {
        return SETUP;
    }

    static String format(double seconds) {
        if (seconds >= 3600) {
            return String.format(Locale.ROOT, "%.1f h", seconds / 3600);
        }
        return seconds >= 1
                ? String.format(Locale.ROOT, "%.1f s", seconds)
                : String.format(Locale.ROOT, "%.0f ms", seconds * 1000);
    }
}
