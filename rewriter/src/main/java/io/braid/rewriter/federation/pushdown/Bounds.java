package io.braid.rewriter.federation.pushdown;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How limits that the own server has computed find at least the rows that lie within them. Each text is one limit, or two with a bar between them.
 *
 * @param mayBeInstants whether a time with no offset may yet be an instant at that server
 */
public record Bounds(Monotone function, Side low, Side high, boolean mayBeInstants) implements Keys {
    public static final int MOST = 1_000;

    public enum Side {
        OPEN,
        STRICT,
        INCLUSIVE
    }

    @Override
    public int most(double targetRows) {
        return MOST;
    }

    /** The condition for the target, with at most so many ranges; empty if it would keep every row. */
    public Optional<Expr> filter(List<String> texts, int mostRanges) {
        List<Expr> tests = new ArrayList<>();
        for (Monotone.Range range : merged(texts.stream().map(this::range).toList(), mostRanges)) {
            Optional<Expr> test = function.condition(range);
            if (test.isEmpty()) {
                return Optional.empty();
            }
            tests.add(test.get());
        }
        return Optional.of(
                tests.isEmpty() ? new Expr.Constant(Type.BOOLEAN, false) : Expr.junction(Operator.OR, tests));
    }

    private Monotone.Range range(String text) {
        String[] ends = text.split("\\|", -1);
        return function.inverse(limit(ends[0], low), limit(ends[ends.length - 1], high));
    }

    private Optional<Limit> limit(String text, Side side) {
        return side == Side.OPEN ? Optional.empty() : Limit.parse(text, mayBeInstants, side == Side.STRICT);
    }

    /** Those that overlap become one, and then those with the narrowest gaps between them. */
    private static List<Monotone.Range> merged(List<Monotone.Range> ranges, int most) {
        List<Monotone.Range> sorted = ranges.stream()
                .sorted(Comparator.comparing(Monotone.Range::low, Comparator.nullsFirst(Comparator.naturalOrder())))
                .toList();
        List<Monotone.Range> apart = closingGaps(sorted, BigDecimal.ZERO);
        List<BigDecimal> gaps = IntStream.range(1, apart.size())
                .mapToObj(i -> gap(apart.get(i - 1), apart.get(i)))
                .sorted()
                .toList();
        return apart.size() <= most ? apart : closingGaps(apart, gaps.get(apart.size() - most - 1));
    }

    private static List<Monotone.Range> closingGaps(List<Monotone.Range> sorted, BigDecimal widest) {
        List<Monotone.Range> joined = new ArrayList<>();
        for (Monotone.Range next : sorted) {
            Monotone.Range last = joined.isEmpty() ? null : joined.get(joined.size() - 1);
            if (last == null || gap(last, next).compareTo(widest) > 0) {
                joined.add(next);
            } else {
                BigDecimal high = last.high() == null || next.high() == null
                        ? null
                        : last.high().max(next.high());
                joined.set(joined.size() - 1, new Monotone.Range(last.low(), high));
            }
        }
        return joined;
    }

    private static BigDecimal gap(Monotone.Range first, Monotone.Range second) {
        return first.high() == null || second.low() == null
                ? BigDecimal.ZERO
                : second.low().subtract(first.high());
    }
}
