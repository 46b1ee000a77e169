package io.braid.rewriter.sql.syntax;

import java.util.List;

/** {@code left < right}, {@code left <= right} or {@code left = right}, whichever way round it was typed. */
public record Comparison(Term left, Operator operator, Term right) {
    public enum Operator {
        LESS,
        AT_MOST,
        EQUAL
    }

    /** The comparisons that a condition is: two for {@code BETWEEN}, none if it is anything else. */
    public static List<Comparison> of(Term condition) {
        if (!(condition instanceof Term.Operation operation)
                || operation.operands().size() < 2) {
            return List.of();
        }
        Term first = operation.operands().get(0);
        Term second = operation.operands().get(1);
        return switch (operation.operator()) {
            case "<" -> List.of(new Comparison(first, Operator.LESS, second));
            case "<=" -> List.of(new Comparison(first, Operator.AT_MOST, second));
            case ">" -> List.of(new Comparison(second, Operator.LESS, first));
            case ">=" -> List.of(new Comparison(second, Operator.AT_MOST, first));
            case "=" -> List.of(new Comparison(first, Operator.EQUAL, second));
            case "between" ->
                List.of(
                        new Comparison(second, Operator.AT_MOST, first),
                        new Comparison(
                                first, Operator.AT_MOST, operation.operands().get(2)));
            default -> List.of();
        };
    }

    /** Both ways of reading an equality; none for any other condition. */
    public static List<Comparison> equalities(Term condition) {
        List<Term> sides = condition.sidesOf("=");
        return sides.isEmpty()
                ? List.of()
                : List.of(
                        new Comparison(sides.get(0), Operator.EQUAL, sides.get(1)),
                        new Comparison(sides.get(1), Operator.EQUAL, sides.get(0)));
    }
}
