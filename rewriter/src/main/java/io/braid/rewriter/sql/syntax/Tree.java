package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parsed statement.
 *
 * @param blocks every {@code SELECT} that has a {@code FROM}, and every write that joins, in the order of the text
 * @param tables every table and view that it names, without references to its own {@code WITH} queries
 */
public record Tree(Span statement, List<Block> blocks, List<From.Table> tables) {
    /** The block that is exactly this span, or null if the span is a union, has a {@code WITH} or has no {@code FROM}. */
    public @Nullable Block blockAt(Span query) {
        return blocks.stream()
                .filter(block -> block.span().equals(query))
                .findFirst()
                .orElse(null);
    }

    /** Whether what a pair of parentheses holds is a query, and not an expression or a join that begins with one. */
    public static boolean isQuery(Span text) {
        if (!text.is(0, "(")) {
            return text.is(0, "select") || text.is(0, "with");
        }
        int end = text.skip(0);
        return end > 1
                && (end == text.size() || Clauses.hasSetOperator(text) || Clauses.next(text, end) == end)
                && isQuery(text.slice(1, end - 1));
    }
}
