package io.braid.rewriter.rule.range;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How finely to divide the keys of one site. Any choice gives the same rows; it decides only the speed.
 *
 * <p>Against points, a range is repeated in each bucket that it touches. Against intervals that cannot be repeated, it is
 * also repeated in coarser <em>cells</em> of several buckets, and each interval looks in the one cell where it starts, at
 * the first width that it does not outspan. That cell or the next holds the start of their overlap.
 *
 * @param stride one boundary is taken from each so many rows
 * @param boundaries a sample of them, in order, for a source that needs them written out
 * @param widths buckets in a cell, ascending; just 1 against points
 */
record Buckets(int stride, List<Double> boundaries, List<Integer> widths) {
    /** Added to a bucket before it is divided by a width, so that cells of different widths have different numbers. */
    static final int ORIGIN = 1 << 30;
    /** The width of the one cell that holds everything. */
    static final int WIDEST = 1 << 28;

    private static final List<Integer> MIDDLE_WIDTHS = List.of(4, 32, 256, 4096);
    // Repeating a range once costs about as much as testing this many pairs.
    private static final int PAIRS_PER_REPEAT = 10;

    /** The two ends of some rows, with an open end as an infinity. */
    static final class Sample {
        private final double[] lows;
        private final double[] highs;
        private final double rows;

        /** {@code rows} is the size of the input that was sampled. */
        Sample(List<List<@Nullable String>> ends, double rows) {
            this.lows = ends.stream()
                    .mapToDouble(row -> parse(row.get(0), Double.NEGATIVE_INFINITY))
                    .toArray();
            this.highs = ends.stream()
                    .mapToDouble(row -> parse(row.get(1), Double.POSITIVE_INFINITY))
                    .toArray();
            this.rows = rows;
        }

        private static double parse(@Nullable String text, double ifNull) {
            return text == null ? ifNull : Double.parseDouble(text);
        }

        /** For each row, the share of the sorted values that it covers. */
        double[] shares(double[] sorted) {
            return IntStream.range(0, lows.length)
                    .mapToDouble(i -> Math.max(0, rank(sorted, highs[i]) - rank(sorted, lows[i]))
                            / (double) Math.max(1, sorted.length))
                    .toArray();
        }

        private static int rank(double[] sorted, double value) {
            int found = Arrays.binarySearch(sorted, value);
            return found >= 0 ? found + 1 : -found - 1;
        }
    }

    /**
     * Balances repeats, which grow with the buckets, against pairs tested, which shrink with them.
     *
     * @param basis the side whose low ends become the boundaries
     * @param keyed null if that side is points
     */
    static Buckets choose(Sample basis, Sample repeated, @Nullable Sample keyed, double keyedRows, int most) {
        double[] sorted = Arrays.stream(basis.lows)
                .filter(Double::isFinite)
                .map(value -> value + 0.0)
                .sorted()
                .distinct()
                .toArray();
        double share = Arrays.stream(repeated.shares(sorted)).average().orElse(0);
        double count = Math.max(
                2,
                Math.min(Math.min(basis.rows, most), Math.sqrt(keyedRows / PAIRS_PER_REPEAT / Math.max(share, 1e-12))));
        int step = (int) Math.ceil(Math.max(1, sorted.length / count));
        List<Double> boundaries = IntStream.range(0, sorted.length)
                .filter(i -> i % step == 0)
                .mapToObj(i -> sorted[i])
                .toList();
        return new Buckets(
                (int) Math.max(1, Math.round(basis.rows / count)),
                boundaries,
                keyed == null ? List.of(1) : widths(keyed.shares(sorted), count));
    }

    /** Each width repeats every row again, so only those that some sampled interval needs are used. */
    private static List<Integer> widths(double[] shares, double buckets) {
        Set<Integer> widths = new TreeSet<>(List.of(1, WIDEST));
        for (double share : shares) {
            if (share > 0) {
                MIDDLE_WIDTHS.stream()
                        .filter(width -> width >= share * buckets)
                        .findFirst()
                        .ifPresent(widths::add);
                // A sample cannot show spans that are shorter than its own gaps.
                widths.addAll(MIDDLE_WIDTHS.stream()
                        .filter(width -> width < Math.min(share, 1.0 / shares.length) * buckets)
                        .toList());
            }
        }
        return List.copyOf(widths);
    }
}
