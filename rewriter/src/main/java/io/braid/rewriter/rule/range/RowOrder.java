package io.braid.rewriter.rule.range;

import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.Term;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A condition that one row of values comes before another, or not after it. Most have just one value on each side.
 *
 * <pre>
 * (a, b) &lt; (c, d)       a &lt; c OR (a = c AND b &lt; d)
 * </pre>
 */
record RowOrder(List<Term> lesser, List<Term> greater, boolean isStrict) {
    /** Those that a condition is: two for {@code BETWEEN}, none if it is anything else. */
    static List<RowOrder> of(Term condition) {
        List<Term> alternatives = condition.sidesOf("or");
        if (!alternatives.isEmpty()) {
            return writtenOut(alternatives.get(0), alternatives.get(1)).stream().toList();
        }
        return Comparison.of(condition).stream()
                .filter(test -> test.operator() != Comparison.Operator.EQUAL
                        && values(test.left()).size() == values(test.right()).size())
                .map(test -> new RowOrder(
                        values(test.left()), values(test.right()), test.operator() == Comparison.Operator.LESS))
                .toList();
    }

    /** Whether the first values of the one are those of the other, with the sides changed. */
    boolean opposes(RowOrder other) {
        return lesser.get(0).isSameAs(other.greater.get(0)) && greater.get(0).isSameAs(other.lesser.get(0));
    }

    /** The condition on the values after the first. */
    Expression rest() {
        return Expression.format("($1) " + (isStrict ? "<" : "<=") + " ($2)", rest(lesser), rest(greater));
    }

    private static Expression rest(List<Term> values) {
        return Expression.join(", ", values.stream().skip(1).map(Expression::of).toList());
    }

    private static Optional<RowOrder> writtenOut(Term before, Term tied) {
        List<RowOrder> first = of(before);
        List<Term> parts = tied.sidesOf("and");
        List<RowOrder> later = parts.isEmpty() ? List.of() : of(parts.get(1));
        if (first.size() != 1
                || later.size() != 1
                || !first.get(0).isStrict
                || first.get(0).lesser.size() != 1) {
            return Optional.empty();
        }
        RowOrder head = first.get(0);
        return Comparison.equalities(parts.get(0)).stream()
                .filter(tie ->
                        tie.left().isSameAs(head.lesser.get(0)) && tie.right().isSameAs(head.greater.get(0)))
                .findFirst()
                .map(tie -> new RowOrder(
                        Stream.concat(head.lesser.stream(), later.get(0).lesser.stream())
                                .toList(),
                        Stream.concat(head.greater.stream(), later.get(0).greater.stream())
                                .toList(),
                        later.get(0).isStrict));
    }

    private static List<Term> values(Term side) {
        return side.operandsOf("row").isEmpty() ? List.of(side) : side.operandsOf("row");
    }
}
