package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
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

    /** Those of its {@code WHERE} clause and of all its joins. */
    public List<Predicate> conditions() {
        return Stream.concat(
                        conjuncts().stream(),
                        from.joins().stream().flatMap(join -> Predicate.conjuncts(join.on()).stream()))
                .toList();
    }

    /** What an item of its {@code ORDER BY} means: the select item that it names or numbers, or else itself. */
    public Span selected(Span sortKey, BiPredicate<Identifier, Identifier> isSameName) {
        long ordinal = Literals.count(sortKey).orElse(0);
        if (ordinal > 0 && ordinal <= items.size() && items.stream().noneMatch(SelectItem::isStar)) {
            return items.get((int) ordinal - 1).expression();
        }
        return items.stream()
                .filter(item -> sortKey.size() == 1
                        && item.alias() != null
                        && isSameName.test(item.alias(), Identifier.at(sortKey, 0)))
                .map(SelectItem::expression)
                .findFirst()
                .orElse(sortKey);
    }
}
