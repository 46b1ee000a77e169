package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import org.jspecify.annotations.Nullable;

/** One entry of a select list. */
public record SelectItem(
        Span span, Span expression, @Nullable Identifier alias) {
    /** Whether it is {@code *} or {@code t.*}. */
    public boolean isStar() {
        int last = expression.size() - 1;
        return expression.is(last, "*")
                && (last == 0 || (expression.is(last - 1, ".") && Name.end(expression, 0) == last - 1));
    }
}
