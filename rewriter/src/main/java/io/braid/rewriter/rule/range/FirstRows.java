package io.braid.rewriter.rule.range;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The two ends of the rows with which each side of a site begins. They show how soon the source can stop, at best: a key or another condition
 * may rule a match out.
 *
 * @param points empty if they were not read
 */
record FirstRows(List<List<@Nullable String>> intervals, List<List<@Nullable String>> points, boolean isText) {
    // Intervals overlap heavily if this many of the first ones hold a typical start.
    private static final int HEAVY_OVERLAP = 8;
    private static final int SOON = 5;

    boolean overlapHeavily() {
        return depth() >= HEAVY_OVERLAP;
    }

    /** How many of the intervals hold a typical start. */
    double depth() {
        Sample sample = new Sample(intervals, List.of(), intervals.size(), isText);
        List<String> lows = sample.lows();
        return intervals.size() * (sample.share(lows) + 1.0 / Math.max(1, new HashSet<>(lows).size()));
    }

    boolean hasPairs() {
        return !intervals.isEmpty() && !points.isEmpty();
    }

    /** How many intervals a point goes through, on average, up to its first match. One that has none here is hoped to find it soon after. */
    double testsToFirstMatch() {
        return matches()
                .mapToInt(matches -> matches.isEmpty() ? SOON * intervals.size() : matches.nextSetBit(0) + 1)
                .average()
                .orElse(0);
    }

    /** How many pairs are tested for each that matches. */
    double testsPerMatch() {
        return (double) points.size()
                * intervals.size()
                / Math.max(1, matches().mapToInt(BitSet::cardinality).sum());
    }

    /** For each point, the intervals that hold it. */
    private Stream<BitSet> matches() {
        double[] lows = column(intervals, 0, Double.NEGATIVE_INFINITY);
        double[] highs = column(intervals, 1, Double.POSITIVE_INFINITY);
        return Arrays.stream(column(points, 0, Double.NaN)).mapToObj(point -> {
            BitSet matches = new BitSet();
            for (int i = 0; i < lows.length; i++) {
                if (lows[i] <= point && point <= highs[i]) {
                    matches.set(i);
                }
            }
            return matches;
        });
    }

    private static double[] column(List<List<@Nullable String>> rows, int index, double ifNull) {
        return rows.stream()
                .map(row -> row.get(index))
                .mapToDouble(value -> value == null ? ifNull : Double.parseDouble(value))
                .toArray();
    }
}
