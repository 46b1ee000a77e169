package io.braid.rewriter.rule.range;

import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Call;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Operand;
import io.braid.rewriter.sql.syntax.Predicate;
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

    /** Whether two expressions are the same but for spaces, comments, the case of unquoted words and the form of a cast. */
    static boolean same(Span a, Span b) {
        List<Span> castOfA = cast(a);
        List<Span> castOfB = cast(b);
        if (!castOfA.isEmpty() && !castOfB.isEmpty()) {
            return same(castOfA.get(0), castOfB.get(0)) && same(castOfA.get(1), castOfB.get(1));
        }
        return a.size() == b.size()
                && IntStream.range(0, a.size())
                        .allMatch(i -> !a.is(i, TokenKind.PARAMETER)
                                && (a.text(i).equals(b.text(i))
                                        || (isBare(a, i)
                                                && isBare(b, i)
                                                && a.text(i).equalsIgnoreCase(b.text(i)))));
    }

    /** The operand and the type of {@code CAST(x AS type)} or {@code column::type}; nothing for any other expression. */
    private static List<Span> cast(Span span) {
        boolean call = span.is(0, "cast") && span.is(1, "(") && span.skip(1) == span.size();
        List<Span> parts = call ? span.slice(2, span.size() - 1).split("as") : span.split("::");
        boolean whole = parts.size() == 2
                && (call || (Name.column(parts.get(0)) != null && parts.get(1).size() == 1));
        return whole ? List.of(parts.get(0).unwrap(), parts.get(1)) : List.of();
    }

    private static boolean isBare(Span span, int index) {

        return span.isName(index)
                && !Identifier.at(span, index).isQuoted()
                && !(span.is(index + 1, ".") && span.tokens().rules().has(LexicalRules.Feature.CASE_SENSITIVE_ALIASES));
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
        int end = Operand.end(test, 0);
        Span operand = Call.of(test, "isnull")
                .map(Call::inside)
                .orElse(end > 0 && test.rest(end).toString().matches("(?i)is ?null") ? test.slice(0, end) : null);
        if (!(nullTest instanceof Predicate.Atom)
                || operand == null
                || Comparison.of(comparison).size() != 1) {
            return Stream.empty();
        }
        Span tested = operand.unwrap();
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
