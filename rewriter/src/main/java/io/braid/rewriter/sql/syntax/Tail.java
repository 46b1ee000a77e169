package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The end of a query that only sorts and limits its rows.
 *
 * @param orderBy the sort items, empty if there are none
 * @param limit one number or {@code ?}
 * @param offset one number or {@code ?}
 */
public record Tail(
        Span orderBy, @Nullable Span limit, @Nullable Span offset) {
    private static final Set<String> CLAUSES =
            Set.of("group", "having", "window", "qualify", "order", "limit", "offset", "fetch", "for");
    private static final Set<String> ROW = Set.of("row", "rows");

    /** One item of an {@code ORDER BY}; {@code nullsFirst} is null if it is left to the source. */
    public record SortItem(
            Span expression, boolean descending, @Nullable Boolean nullsFirst) {}

    public static Tail read(Span tail) throws Declined {
        int i = 0;
        Span orderBy = tail.slice(0, 0);
        if (tail.isSequence(0, "order", "by")) {
            i = tail.size() > 2 ? tail.skip(2) : 2;
            while (i < tail.size() && !tail.isAny(i, CLAUSES)) {
                i = tail.skip(i);
            }
            orderBy = tail.slice(2, i);
        }
        Span limit = null;
        Span offset = null;
        while (i < tail.size()) {
            if (tail.is(i, "limit") && limit == null && isCount(tail, i + 1)) {
                boolean pair = tail.is(i + 2, ",")
                        && offset == null
                        && isCount(tail, i + 3)
                        && !tail.tokens().rules().has(LexicalRules.Feature.STRICT_GRAMMAR);
                offset = pair ? tail.slice(i + 1, i + 2) : offset;
                i += pair ? 4 : 2;
                limit = tail.slice(i - 1, i);
            } else if (tail.is(i, "offset") && offset == null && isCount(tail, i + 1)) {
                offset = tail.slice(i + 1, i + 2);
                i += tail.isAny(i + 2, ROW) ? 3 : 2;
            } else if (tail.is(i, "fetch")
                    && limit == null
                    && isCount(tail, i + 2)
                    && tail.isAny(i + 3, ROW)
                    && tail.is(i + 4, "only")) {
                limit = tail.slice(i + 2, i + 3);
                i += 5;
            } else {
                throw new Declined("the source must compute " + tail.rest(i));
            }
        }
        return new Tail(orderBy, limit, offset);
    }

    public List<SortItem> sortItems() {
        return orderBy.isEmpty()
                ? List.of()
                : orderBy.split(",").stream().map(Tail::sortItem).toList();
    }

    public static SortItem sortItem(Span item) {
        int end = item.size();
        Boolean nullsFirst = null;
        if (item.is(end - 2, "nulls")) {
            nullsFirst = item.is(end - 1, "first");
            end -= 2;
        }
        boolean descending = item.is(end - 1, "desc");
        return new SortItem(
                item.slice(0, descending || item.is(end - 1, "asc") ? end - 1 : end), descending, nullsFirst);
    }

    private static boolean isCount(Span span, int index) {
        return span.is(index, TokenKind.NUMBER) || span.is(index, TokenKind.PARAMETER);
    }
}
