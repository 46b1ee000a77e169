package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import java.util.List;
import java.util.Optional;

/** An expression that is one call of a function with a plain name. */
public record Call(String lowerCaseName, Span inside) {
    /** The call that an expression is, if its name is one of these. */
    public static Optional<Call> of(Span expression, String... lowerCaseNames) {
        Span span = expression.unwrap();
        boolean isCall = span.is(0, TokenKind.WORD) && span.is(1, "(") && span.skip(1) == span.size();
        return isCall && List.of(lowerCaseNames).contains(span.lowerText(0))
                ? Optional.of(new Call(span.lowerText(0), span.slice(2, span.size() - 1)))
                : Optional.empty();
    }

    public List<Span> arguments() {
        return inside.split(",");
    }

    /** The two operands of {@code a operator b}; nothing if the expression is anything else. */
    public static List<Span> infix(Span expression, String operator) {
        List<Span> sides = expression.unwrap().split(operator);
        return sides.size() == 2 && sides.stream().allMatch(Operand::is) ? sides : List.of();
    }
}
