package io.braid.rewriter.rule.range;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The two ends of some rows of an input. Samples decide only the speed, so texts need be in only roughly the source's order. */
final class Sample {
    // More would not make the shares any truer.
    private static final int ENOUGH = 16_000;

    private final List<List<@Nullable String>> ends;
    private final List<List<@Nullable String>> widest;
    private final double rows;
    private final boolean isText;

    /** {@code rows} is the size of the input. The {@code widest} of its rows stand only for themselves, as a sample would miss them. */
    Sample(List<List<@Nullable String>> ends, List<List<@Nullable String>> widest, double rows, boolean isText) {
        this.ends = ends;
        this.widest = widest;
        this.rows = rows;
        this.isText = isText;
    }

    double rows() {
        return rows;
    }

    int size() {
        return ends.size();
    }

    /** Its low ends, with repeats. */
    List<String> lows() {
        return ends.stream().map(row -> row.get(0)).filter(Objects::nonNull).toList();
    }

    /** Its different low ends that can be boundaries. Texts keep the order in which the source has sent them. */
    List<String> boundaries() {
        return isText
                ? lows().stream().distinct().toList()
                : lows().stream()
                        .mapToDouble(low -> Double.parseDouble(low) + 0.0)
                        .filter(Double::isFinite)
                        .sorted()
                        .distinct()
                        .mapToObj(String::valueOf)
                        .toList();
    }

    /** For each row, the share of the values that lie above its start and not above its end. */
    double[] shares(List<String> values) {
        return shares(thinned(ends), values);
    }

    /** The share of the values that a row of the input covers on average. */
    double share(List<String> values) {
        return Arrays.stream(shares(values)).average().orElse(0)
                + Arrays.stream(shares(widest, values)).sum() / Math.max(1, rows);
    }

    private double[] shares(List<List<@Nullable String>> intervals, List<String> all) {
        if (intervals.isEmpty()) {
            return new double[0];
        }
        List<String> values = thinned(all);
        ToIntFunction<String> rank = ranks(values);
        return intervals.stream()
                .mapToDouble(row -> {
                    String low = row.get(0);
                    String high = row.get(1);
                    return Math.max(
                                    0,
                                    (high == null ? values.size() : rank.applyAsInt(high))
                                            - (low == null ? 0 : rank.applyAsInt(low)))
                            / (double) Math.max(1, values.size());
                })
                .toArray();
    }

    private static <T> List<T> thinned(List<T> all) {
        long size = Math.min(all.size(), ENOUGH);
        return LongStream.range(0, size)
                .mapToObj(i -> all.get((int) (i * all.size() / size)))
                .toList();
    }

    /** How many of the values are at most a given one. */
    private ToIntFunction<String> ranks(List<String> values) {
        if (isText) {
            String[] sorted =
                    values.stream().sorted(String.CASE_INSENSITIVE_ORDER).toArray(String[]::new);
            return value -> -Arrays.binarySearch(
                            sorted,
                            value,
                            (listed, wanted) -> String.CASE_INSENSITIVE_ORDER.compare(listed, wanted) <= 0 ? -1 : 1)
                    - 1;
        }
        double[] sorted =
                values.stream().mapToDouble(Double::parseDouble).sorted().toArray();
        return value -> {
            int found = Arrays.binarySearch(sorted, Math.nextUp(Double.parseDouble(value)));
            return found >= 0 ? found : -found - 1;
        };
    }
}
