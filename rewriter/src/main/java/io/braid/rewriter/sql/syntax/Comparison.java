package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.List;

/** {@code left < right}, {@code left <= right} or {@code left = right}, whichever way round it was typed. */
public record Comparison(Span left, Operator operator, Span right) {
    public enum Operator {
        LESS,
        AT_MOST,
        EQUAL
    }

    /** The comparisons that a condition is: two for {@code BETWEEN}, none if it is anything else. */
    public static List<Comparison> of(Predicate predicate) {
        Span span = predicate.span();
        int operator = predicate instanceof Predicate.Atom ? Operand.end(span, 0) : -1;
        if (operator < 0 || operator >= span.size()) {
            return List.of();
        }
        Span first = span.slice(0, operator).unwrap();
        Span rest = span.rest(operator + 1);
        if (span.is(operator, "between")) {
            int and = Operand.end(rest, 0);
            return rest.is(and, "and") && Operand.is(rest.rest(and + 1))
                    ? List.of(
                            new Comparison(rest.slice(0, and).unwrap(), Operator.AT_MOST, first),
                            new Comparison(
                                    first, Operator.AT_MOST, rest.rest(and + 1).unwrap()))
                    : List.of();
        }
        if (!Operand.is(rest)) {
            return List.of();
        }
        Span second = rest.unwrap();
        return switch (span.text(operator)) {
            case "<" -> List.of(new Comparison(first, Operator.LESS, second));
            case "<=" -> List.of(new Comparison(first, Operator.AT_MOST, second));
            case ">" -> List.of(new Comparison(second, Operator.LESS, first));
            case ">=" -> List.of(new Comparison(second, Operator.AT_MOST, first));
            case "=" -> List.of(new Comparison(first, Operator.EQUAL, second));
            default -> List.of();
        };
    }
}
