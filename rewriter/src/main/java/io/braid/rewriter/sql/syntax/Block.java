package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One {@code SELECT ... FROM ...}, at any depth of a statement; or an {@code UPDATE}, {@code DELETE} or {@code MERGE}, which has no items.
 *
 * @param span from its {@code SELECT} to its last token
 * @param modifiers what stands between {@code SELECT} and the first item, such as {@code DISTINCT}
 * @param fromClause what follows {@code FROM}, with any parentheses that {@code from} leaves out
 * @param tail all that follows the {@code WHERE} clause or its place
 */
public record Block(
        Span span,
        Span modifiers,
        List<SelectItem> items,
        Span fromClause,
        From from,
        @Nullable Span where,
        Span tail) {
    public Span selectList() {
        return items.get(0).span().through(items.get(items.size() - 1).span());
    }

    public List<Predicate> conjuncts() {
        return Predicate.conjuncts(where);
    }
}
