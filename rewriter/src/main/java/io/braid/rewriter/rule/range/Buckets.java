package io.braid.rewriter.rule.range;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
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
 * @param repeats the rows that repeating is expected to make
 * @param pairs those that are then expected to be tested
 */
record Buckets(int stride, List<String> boundaries, List<Integer> widths, double repeats, double pairs) {
    /** Added to a bucket before it is divided by a width, so that cells of different widths have different numbers. */
    static final int ORIGIN = 1 << 30;

    /** The width of the one cell that holds everything. */
    static final int WIDEST = 1 << 28;

    /** For a statement that the source is only to check. */
    static final Buckets STAND_IN = new Buckets(1, List.of(), List.of(1, WIDEST), 0, 0);

    private static final List<Integer> MIDDLE_WIDTHS = List.of(4, 32, 256, 4096);
    // Repeating a range once costs about as much as testing this many pairs.
    private static final int PAIRS_PER_REPEAT = 10;
    // The ranges are repeated at most this many more times on average, or else into this many more rows.
    private static final int MOST_REPEATS = 4;
    private static final int FEW_REPEATS = 1_000_000;

    /**
     * The other side of a join.
     *
     * @param sample null if it is many points, which are taken to lie as the ranges' starts do
     * @param equalKeys the share of pairs that the join's equalities let through
     */
    record Keyed(@Nullable Sample sample, boolean isPoint, double rows, double equalKeys, boolean stopsAtFirstMatch) {}

    /** Balances repeats, which grow with the buckets, against pairs tested, which shrink with them. */
    static Buckets choose(Sample repeated, Keyed keyed, boolean dividesKeyed, IntUnaryOperator mostByLength) {
        Sample intervals = keyed.isPoint ? null : keyed.sample;
        Sample basis = dividesKeyed && keyed.sample != null ? keyed.sample : repeated;
        List<String> sorted = basis.boundaries();
        double share = Math.max(repeated.share(sorted), 1e-12);
        double worthwhile = keyed.stopsAtFirstMatch ? 2 / share : Double.POSITIVE_INFINITY;
        double count = DoubleStream.of(
                        mostByLength.applyAsInt(
                                sorted.stream().mapToInt(String::length).max().orElse(0)),
                        basis.rows(),
                        worthwhile,
                        Math.sqrt(keyed.rows * keyed.equalKeys / PAIRS_PER_REPEAT / share),
                        Math.max(MOST_REPEATS, FEW_REPEATS / Math.max(1, repeated.rows())) / share)
                .min()
                .orElseThrow();
        count = Math.max(2, count);
        long kept = (long) Math.min(sorted.size(), count);
        // Where the sample has met most values more than once, there are no others.
        double buckets = sorted.size() < basis.size() / 2 ? Math.min(count, sorted.size() + 1) : count;
        List<Integer> widths = intervals == null ? List.of(1) : widths(intervals.shares(sorted), count);

        double matching = repeated.share((keyed.sample == null ? repeated : keyed.sample).lows())
                + (intervals == null ? 0 : 2 * intervals.share(repeated.lows()));
        double candidates = repeated.rows() * keyed.equalKeys * Math.min(1, matching + 1 / buckets);
        double tested = keyed.stopsAtFirstMatch
                ? Math.min(candidates, 1 + 1 / (buckets * Math.max(matching, 1e-12)))
                : candidates;
        return new Buckets(
                (int) Math.max(1, Math.round(basis.rows() / count)),
                LongStream.range(0, kept)
                        .mapToObj(i -> sorted.get((int) (i * sorted.size() / kept)))
                        .toList(),
                widths,
                repeated.rows() * (Math.max(1, 2 * widths.size() - 3) + share * buckets),
                keyed.rows * tested);
    }

    /** Its work, in pairs tested. */
    double cost() {
        return repeats * PAIRS_PER_REPEAT + pairs;
    }

    /** The same without its lists, for people to read. */
    Buckets outline() {
        return new Buckets(stride, List.of(), widths, repeats, pairs);
    }

    /** Each width repeats every row again, so only those that some interval may need are used. One that has none tests every range. */
    private static List<Integer> widths(double[] shares, double buckets) {
        // However short an interval is, it may cross a boundary. And a sample cannot show spans that are shorter than
        // its own gaps.
        double gap = buckets / Math.max(1, shares.length);
        Set<Integer> widths = new TreeSet<>(List.of(1, MIDDLE_WIDTHS.get(0), WIDEST));
        widthFor(gap).ifPresent(widths::add);
        for (double share : shares) {
            if (share > 0) {
                widthFor(share * buckets).ifPresent(widths::add);
                widths.addAll(MIDDLE_WIDTHS.stream()
                        .filter(width -> width < Math.min(share * buckets, gap))
                        .toList());
            }
        }
        return List.copyOf(widths);
    }

    private static Optional<Integer> widthFor(double span) {
        return MIDDLE_WIDTHS.stream().filter(width -> width >= span).findFirst();
    }
}
