package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parsed query.
 *
 * @param blocks every {@code SELECT} that has a {@code FROM}, outer ones first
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
}
