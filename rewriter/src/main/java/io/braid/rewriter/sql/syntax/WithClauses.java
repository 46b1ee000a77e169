package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which {@code WITH} queries can be seen from a place. It reads tokens, as saved views are written out before a text is parsed. */
public final class WithClauses {
    private WithClauses() {}

    /** The clauses that a place can refer to, outermost first. Each runs from {@code WITH} to the last query that can be seen. */
    public static List<Span> visibleFrom(Span place) {
        List<Span> clauses = new ArrayList<>();
        Span level = place.tokens().all();
        for (int i = 0; level.from() + i < place.from(); ) {
            Span keyword = level.rest(i);
            queries(keyword).stream()
                    .filter(query -> isRecursive(keyword) || query.to() <= place.from())
                    .reduce((earlier, later) -> later)
                    .ifPresent(last -> clauses.add(keyword.through(last)));
            if (level.from() + level.skip(i) > place.from()) {
                level = level.inside(i);
                i = 0;
            } else {
                i = level.skip(i);
            }
        }
        return clauses;
    }

    /** The {@code name AS (query)} that a name means at a place, or null if it is no {@code WITH} query there. */
    public static @Nullable Span definition(Identifier name, Span place, Naming naming) {
        return visibleFrom(place).stream()
                .flatMap(clause -> queries(clause).stream())
                .filter(query -> naming.areSame(Identifier.at(query, 0), name))
                .reduce((outer, inner) -> inner)
                .orElse(null);
    }

    /** Whether a name may mean a {@code WITH} query at a place, on any source. */
    public static boolean mayHide(Identifier name, Span place) {
        return definition(name, place, Naming.ANY_CASE) != null;
    }

    /** Each {@code name AS (query)} of the clause with which a text begins; none if it begins otherwise. */
    public static List<Span> queries(Span text) {
        List<Span> queries = new ArrayList<>();
        for (int start = isRecursive(text) ? 2 : 1; text.is(0, "with") && text.isName(start); ) {
            int as = text.is(start + 1, "(") ? text.skip(start + 1) : start + 1;
            int open = as + 1 + (text.is(as + 1, "not") ? 1 : 0);
            open += text.is(open, "materialized") ? 1 : 0;
            if (!text.is(as, "as") || !text.is(open, "(")) {
                break;
            }
            int end = endOfSearchAndCycle(text, text.skip(open));
            queries.add(text.slice(start, end));
            start = text.is(end, ",") ? end + 1 : text.size();
        }
        return queries;
    }

    /** The {@code WITH} or {@code WITH RECURSIVE} with which a text begins; empty if it has none. */
    public static Span keywords(Span text) {
        return text.slice(0, queries(text).isEmpty() ? 0 : queries(text).get(0).from() - text.from());
    }

    public static boolean isRecursive(Span clause) {
        return clause.is(1, "recursive") && !clause.is(2, "as") && !clause.is(2, "(");
    }

    private static int endOfSearchAndCycle(Span text, int start) {
        int end = start;
        while (text.is(end, "search") || text.is(end, "cycle")) {
            String last = text.is(end, "search") ? "set" : "using";
            while (end < text.size() && !text.is(end, last) && !text.is(end, "restrict")) {
                end++;
            }
            end = Math.min(text.size(), end + (text.is(end, "restrict") ? 1 : 2));
        }
        return end;
    }
}
