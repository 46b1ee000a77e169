package io.braid.bench.report;

import io.braid.bench.measure.Times;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.OptionalDouble;

/** The ratio to a baseline that a time must reach, and the one hoped for. */
public record Bar(Sense sense, double limit, OptionalDouble goal) {
    public enum Sense {
        AS_FAST,
        AS_LONG
    }

    public static Bar atLeastAsFast(double times) {
        return new Bar(Sense.AS_FAST, times, OptionalDouble.empty());
    }

    public static Bar atMostAsLong(double times) {
        return new Bar(Sense.AS_LONG, times, OptionalDouble.empty());
    }

    public Bar withGoal(double times) {
        return new Bar(sense, limit, OptionalDouble.of(times));
    }

    boolean isMet(Duration baseline, Duration measured) {
        double ratio = ratio(baseline, measured);
        return sense == Sense.AS_FAST ? ratio >= limit : ratio <= limit;
    }

    String describeRatio(Duration baseline, Duration measured) {
        return String.format(
                Locale.ROOT, "%.2f times as %s", ratio(baseline, measured), sense == Sense.AS_FAST ? "fast" : "long");
    }

    String describe() {
        String bar = (sense == Sense.AS_FAST ? "at least " : "at most ") + plain(limit);
        return goal.isPresent() ? bar + " (goal " + plain(goal.getAsDouble()) + ")" : bar;
    }

    private double ratio(Duration baseline, Duration measured) {
        return sense == Sense.AS_FAST ? Times.ratio(baseline, measured) : Times.ratio(measured, baseline);
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
}
