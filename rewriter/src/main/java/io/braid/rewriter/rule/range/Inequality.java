package io.braid.rewriter.rule.range;

import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.Term;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A conjunct that says {@code lesser <= greater} or {@code lesser < greater}.
 *
 * @param openWhenNull the operand that makes it hold by being NULL, as in {@code (t < ended OR ended IS NULL)}
 */
record Inequality(
        Term conjunct,
        Term lesser,
        Term greater,
        boolean strict,
        @Nullable Term openWhenNull) {
    static List<Inequality> in(List<Term> conjuncts) {
        return conjuncts.stream().flatMap(Inequality::of).toList();
    }

    boolean isOpenAt(Term operand) {
        return openWhenNull != null && openWhenNull.isSameAs(operand);
    }

    private static Stream<Inequality> of(Term conjunct) {
        List<Term> sides = conjunct.sidesOf("or");
        return sides.isEmpty()
                ? ordered(conjunct, conjunct, null)
                : Stream.concat(open(conjunct, sides.get(0), sides.get(1)), open(conjunct, sides.get(1), sides.get(0)));
    }

    private static Stream<Inequality> open(Term conjunct, Term comparison, Term nullTest) {
        List<Term> tested = nullTest.is("is null") ? nullTest.operandsOf("is null") : nullTest.argumentsOf("isnull");
        return tested.size() == 1 && Comparison.of(comparison).size() == 1
                ? ordered(conjunct, comparison, tested.get(0))
                        .filter(found -> found.isOpenAt(found.lesser) || found.isOpenAt(found.greater))
                : Stream.empty();
    }

    private static Stream<Inequality> ordered(Term conjunct, Term condition, @Nullable Term openWhenNull) {
        return Comparison.of(condition).stream()
                .filter(comparison -> comparison.operator() != Comparison.Operator.EQUAL)
                .map(comparison -> new Inequality(
                        conjunct,
                        comparison.left(),
                        comparison.right(),
                        comparison.operator() == Comparison.Operator.LESS,
                        openWhenNull));
    }
}
