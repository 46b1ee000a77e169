package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The row limit of a query that is not parsed: one on the fast path, or one that Braid has written. */
public final class Limits {
    private Limits() {}

    /** The token that counts its rows, or null if it has no limit or one that is computed. */
    public static @Nullable Span count(Span query) {
        int limit = query.find("limit");
        int fetch = query.find("fetch");
        int afterOffset = query.is(limit + 2, ",") ? 3 : 1;
        int count = limit >= 0 ? limit + afterOffset : fetch + 2;
        boolean isCount = (limit >= 0 || fetch >= 0)
                && (query.is(count, TokenKind.NUMBER) || query.is(count, TokenKind.PARAMETER));
        return isCount && !query.is(count + 1, TokenKind.SYMBOL) ? query.slice(count, count + 1) : null;
    }

    /** The most rows that it gives, if its limit is a number. */
    public static OptionalLong rows(Span query) {
        Span count = count(query);
        return count == null ? OptionalLong.empty() : Literals.count(count);
    }

    /** All that comes before its limit and its locks. */
    public static Span unlimited(Span query) {
        int end = 0;
        while (end < query.size()
                && !query.is(end, "limit")
                && !query.is(end, "fetch")
                && !Statements.startsLock(query, end)) {
            end = query.skip(end);
        }
        return query.slice(0, Math.min(end, query.size()));
    }

    public static boolean isSortedWithoutLimit(Span query) {
        return query.find("order") >= 0 && query.find("limit") < 0;
    }

    /** Gives a query a {@code LIMIT} in place of any that it has. */
    public static void set(Span query, int rows, Splice splice) {
        int limit = query.find("limit");
        if (limit < 0) {
            splice.wrap(query, Sql.EMPTY, Sql.of(" LIMIT " + rows));
        } else {
            splice.replace(query.rest(limit), Sql.of("LIMIT " + rows));
        }
    }
}
