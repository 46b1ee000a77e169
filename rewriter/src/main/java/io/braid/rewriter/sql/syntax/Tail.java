package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The end of a query, from its {@code ORDER BY} on.
 *
 * @param limit of {@code LIMIT} or {@code FETCH}
 * @param others locks, {@code INTO}, {@code WITH TIES} and vendors' own clauses
 */
public record Tail(
        Span span,
        List<SortItem> orderBy,
        @Nullable Term limit,
        @Nullable Term offset,
        List<Term> others) {
    public static Tail none(Span place) {
        return new Tail(place.rest(place.size()), List.of(), null, null, List.of());
    }

    public boolean isEmpty() {
        return span.isEmpty();
    }

    public boolean isSorted() {
        return !orderBy.isEmpty();
    }

    public boolean isLimited() {
        return limit != null || offset != null;
    }

    /** The sort items, as one span. */
    public Span sortList() {
        return isSorted()
                ? orderBy.get(0).span().through(orderBy.get(orderBy.size() - 1).span())
                : span.slice(0, 0);
    }

    /** All that follows the sort items. */
    public Span afterSort() {
        return isSorted() ? span.rest(sortList().to() - span.from()) : span;
    }

    /** The most rows that it lets through, if that is a number and it has no other clause. */
    public OptionalLong rows() {
        if (limit == null || !others.isEmpty()) {
            return OptionalLong.empty();
        }
        // FETCH FIRST ROW ONLY.
        return limit.spelling().startsWith("row") && limit instanceof Term.Word ? OptionalLong.of(1) : limit.count();
    }

    /** Declines unless it does no more than sort and limit, by numbers or parameters. */
    public Tail requirePlain() throws Declined {
        boolean areCounts = Stream.of(limit, offset)
                .allMatch(count ->
                        count == null || count.is(Term.Literal.Kind.NUMBER) || count instanceof Term.Parameter);
        Declined.unless(areCounts && others.isEmpty(), "the source must compute " + afterSort());
        return this;
    }

    List<Node> nodes() {
        return Node.listOf(orderBy, limit, offset, others);
    }
}
