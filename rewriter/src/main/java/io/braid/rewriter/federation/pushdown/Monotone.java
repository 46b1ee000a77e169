package io.braid.rewriter.federation.pushdown;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A function of one column that never decreases as the column grows, so that limits on its value give limits on the column. Those may be loose, as
 * the statement still tests its own condition.
 *
 * <pre>
 * date_trunc('month', t) = '2025-11-01'   gives   t BETWEEN '2025-11-01 00:00:00' AND '2025-11-30 23:59:59.999999'
 * </pre>
 *
 * @param steps from the outermost in; none for the column itself
 */
public record Monotone(Expr.Ref column, List<Step> steps) {
    // No zone is further from UTC.
    private static final BigDecimal ANY_OFFSET =
            BigDecimal.valueOf(Duration.ofHours(16).toSeconds());
    private static final BigDecimal MICROSECOND = new BigDecimal("0.000001");

    public sealed interface Step {}

    /** The start of the unit that a time is in. */
    public record Truncation(CalendarUnit unit) implements Step {}

    /** The number of a time's year. */
    public record Year() implements Step {}

    /** So many seconds later on the wall clock. */
    public record Shift(long seconds) implements Step {}

    /** From any zone to any other, or between a local time and an instant. */
    public record ChangeOfZone() implements Step {}

    /** The column's values between two others, which belong to it. An end that is null is open. */
    public record Range(@Nullable BigDecimal low, @Nullable BigDecimal high) {}

    public boolean givesTime() {
        return column.type().isTime() && !steps.contains(new Year());
    }

    /** The function of this one's value. */
    public Monotone then(Step outer) {
        return new Monotone(
                column, Stream.concat(Stream.of(outer), steps.stream()).toList());
    }

    public Range inverse(Optional<Limit> low, Optional<Limit> high) {
        return new Range(
                low.flatMap(limit -> inverse(limit, -1)).orElse(null),
                high.flatMap(limit -> inverse(limit, 1)).orElse(null));
    }

    /** The test that the column is in a range; empty if that is open at both ends. */
    public Optional<Expr> condition(Range range) {
        List<Expr> tests = new ArrayList<>();
        Optional.ofNullable(range.low)
                .flatMap(this::constant)
                .ifPresent(low -> tests.add(Expr.call(Operator.ORDERED, "<=", Type.BOOLEAN, low, column)));
        Optional.ofNullable(range.high)
                .flatMap(this::constant)
                .ifPresent(high -> tests.add(Expr.call(Operator.ORDERED, "<=", Type.BOOLEAN, column, high)));
        return tests.isEmpty() ? Optional.empty() : Optional.of(Expr.junction(Operator.AND, tests));
    }

    /** {@code side} is -1 for a lower limit, and 1 for an upper one. */
    private Optional<BigDecimal> inverse(Limit limit, int side) {
        boolean isInstant = column.type().is(Type.Kind.TIMESTAMPTZ);
        if (givesTime() == (limit.kind() == Limit.Kind.NUMBER)) {
            return Optional.empty();
        }
        if (!column.type().isTime() || (steps.isEmpty() && isInstant && limit.kind() == Limit.Kind.INSTANT)) {
            return Optional.of(limit.value());
        }
        if (!givesTime()
                && (limit.value().compareTo(BigDecimal.TEN) < 0
                        || limit.value().compareTo(BigDecimal.valueOf(9_990)) > 0)) {
            return Optional.empty();
        }
        BigDecimal slack = ANY_OFFSET.multiply(BigDecimal.valueOf(side));
        // Where clocks change, the server compares in another order than the wall clock's.
        boolean isZoned = givesTime()
                && (isInstant || steps.contains(new ChangeOfZone()) || limit.kind() != Limit.Kind.LOCAL_TIME);
        BigDecimal value = isZoned ? limit.value().add(slack) : limit.value();
        boolean isStrict = limit.isStrict() && !isZoned;
        for (Step step : steps) {
            if (step instanceof Truncation truncation) {
                value = untruncated(value, truncation.unit, side, isStrict);
            } else if (step instanceof Shift shift) {
                value = value.subtract(BigDecimal.valueOf(shift.seconds));
            } else if (step instanceof Year) {
                value = unnumbered(value, side, isStrict);
            } else {
                value = value.add(slack).add(slack);
            }
            isStrict = false;
        }
        return Optional.of(isInstant ? value.add(slack) : value);
    }

    private static BigDecimal untruncated(BigDecimal seconds, CalendarUnit unit, int side, boolean isStrict) {
        LocalDateTime time = Limit.time(seconds);
        boolean isStart = unit.start(time).equals(time);
        BigDecimal next = Limit.seconds(unit.startOfNext(time));
        if (side < 0) {
            return isStart && !isStrict ? seconds : next;
        }
        return (isStart && isStrict ? seconds : next).subtract(MICROSECOND);
    }

    private static BigDecimal unnumbered(BigDecimal year, int side, boolean isStrict) {
        LocalDateTime start = LocalDate.of(year.intValue(), 1, 1).atStartOfDay();
        boolean isWhole = year.compareTo(BigDecimal.valueOf(year.intValue())) == 0;
        return untruncated(Limit.seconds(isWhole ? start : start.plusDays(1)), CalendarUnit.YEAR, side, isStrict);
    }

    private Optional<Expr> constant(BigDecimal value) {
        Type type = column.type();
        if (!type.isTime()) {
            // A whole number keeps an index of use. Rounded down, it is looser as a lower limit, and the same as an
            // upper one.
            BigDecimal number = type.isInteger()
                    ? value.setScale(0, RoundingMode.FLOOR)
                    : value.setScale(Math.max(0, value.scale()));
            return number.precision() + number.scale() > Type.MAX_DIGITS
                    ? Optional.empty()
                    : Optional.of(new Expr.Constant(Type.numeric(number.precision(), number.scale()), number));
        }
        LocalDateTime time = Limit.time(value);
        Object constant = switch (type.kind()) {
            case DATE -> time.toLocalDate();
            case TIMESTAMPTZ -> time.atOffset(ZoneOffset.UTC);
            default -> time;
        };
        return Times.isOrdinary(time.toLocalDate()) ? Optional.of(new Expr.Constant(type, constant)) : Optional.empty();
    }
}
