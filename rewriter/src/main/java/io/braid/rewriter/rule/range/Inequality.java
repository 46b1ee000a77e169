package io.braid.rewriter.rule.range;

import io.braid.rewriter.lex.LexicalRules;
import io.braid.rewriter.lex.Span;
import io.braid.rewriter.lex.TokenKind;
import io.braid.rewriter.syntax.Comparison;
import io.braid.rewriter.syntax.Identifier;
import io.braid.rewriter.syntax.Operand;
import io.braid.rewriter.syntax.Predicate;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A conjunct that says {@code lesser <= greater} or {@code lesser < greater}.
 *
 * @param openWhenNull the operand that makes it hold by being NULL, as in {@code (t < ended OR ended IS NULL)}
 */
record Inequality(
        Predicate conjunct,
        Span lesser,
        Span greater,
        boolean strict,
        @Nullable Span openWhenNull) {
    static List<Inequality> in(List<Predicate> conjuncts) {
        return conjuncts.stream().flatMap(Inequality::of).toList();
    }

    boolean isOpenAt(Span operand) {
        return openWhenNull != null && same(openWhenNull, operand);
    }

    /** Whether two expressions are the same but for spaces, comments and the case of unquoted words. */
    static boolean same(Span a, Span b) {
        return a.size() == b.size()
                && IntStream.range(0, a.size())
                        .allMatch(i -> !a.is(i, TokenKind.PARAMETER)
                                && (a.text(i).equals(b.text(i))
                                        || (isBare(a, i)
                                                && isBare(b, i)
                                                && a.text(i).equalsIgnoreCase(b.text(i)))));
    }

    private static boolean isBare(Span span, int index) {
        // MySQL tells table aliases apart by case.
        return span.isName(index)
                && !Identifier.at(span, index).isQuoted()
                && !(span.is(index + 1, ".") && span.tokens().rules().family() == LexicalRules.Family.MYSQL);
    }

    private static Stream<Inequality> of(Predicate conjunct) {
        if (conjunct instanceof Predicate.Or or && or.operands().size() == 2) {
            return Stream.concat(
                    open(or, or.operands().get(0), or.operands().get(1)),
                    open(or, or.operands().get(1), or.operands().get(0)));
        }
        return ordered(conjunct, conjunct, null);
    }

    private static Stream<Inequality> open(Predicate conjunct, Predicate comparison, Predicate nullTest) {
        Span test = nullTest.span();
        if (!(nullTest instanceof Predicate.Atom)
                || !test.isSequence(Operand.end(test, 0), "is", "null")
                || Operand.end(test, 0) != test.size() - 2
                || Comparison.of(comparison).size() != 1) {
            return Stream.empty();
        }
        Span tested = test.slice(0, test.size() - 2).unwrap();
        return ordered(conjunct, comparison, tested)
                .filter(found -> same(found.lesser, tested) || same(found.greater, tested));
    }

    private static Stream<Inequality> ordered(Predicate conjunct, Predicate predicate, @Nullable Span openWhenNull) {
        return Comparison.of(predicate).stream()
                .filter(comparison -> comparison.operator() != Comparison.Operator.EQUAL)
                .map(comparison -> new Inequality(
                        conjunct,
                        comparison.left(),
                        comparison.right(),
                        comparison.operator() == Comparison.Operator.LESS,
                        openWhenNull));
    }
}
