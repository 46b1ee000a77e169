package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Quick tests of a query's tokens, which spare most statements a parse and a round trip. */
public final class TokenHeuristics {
    private static final int SMALL_LIMIT = 1_000;
    private static final Set<String> ONE_ROW_AGGREGATES = Set.of("count", "sum", "min", "max", "avg");
    private static final Set<String> MANY_ROWS = Set.of("group", "union", "intersect", "except", "over");
    public static final Set<String> INEQUALITIES = Set.of("<", "<=", ">", ">=", "between");

    private TokenHeuristics() {}

    /** Whether the query has no table, a small limit or one aggregated row. */
    public static boolean hasFewRows(Span query) {
        boolean aggregates = false;
        boolean manyRows = false;
        for (int i = 0; i < query.size(); i = query.skip(i)) {

            aggregates |= query.is(i + 1, "(") && query.isAny(i, ONE_ROW_AGGREGATES);
            manyRows |= query.isAny(i, MANY_ROWS);
        }
        return Limits.rows(query).orElse(Long.MAX_VALUE) <= SMALL_LIMIT
                || (aggregates && !manyRows)
                || !query.mentions("from");
    }

    /** Whether its rows are groups, so that the source has done most of its work before the first. */
    public static boolean groups(Span query) {
        return hasGroupBy(query) || query.is(query.find("select") + 1, "distinct");
    }

    public static boolean hasGroupBy(Span query) {
        return query.find("group") > 0;
    }

    /** Whether there is a {@code SELECT} after the first token. */
    public static boolean hasSubquery(Span span) {
        return !span.isEmpty() && span.rest(1).mentions("select");
    }

    public static boolean hasInequality(Span query) {
        return INEQUALITIES.stream().anyMatch(query::mentions);
    }

    /** Whether it compares by order and has more than one input. */
    public static boolean mayHaveRangeJoin(Span query) {
        return hasInequality(query)
                && (hasSubquery(query)
                        || query.mentions("join")
                        || TableNames.in(query).size() > 1);
    }

    /** Whether it may have a join or a subquery, and has one of these words or symbols, or calls one of these functions. */
    public static boolean mayJoinWith(Span statement, Set<String> tokens, Set<String> functions) {
        Span tables = statement.rest(Statements.isRead(statement) ? Math.max(0, statement.find("from")) : 0);
        return (hasSubquery(statement)
                        || Stream.of("join", "straight_join", "apply", "using", ",", "update")
                                .anyMatch(tables::mentions))
                && IntStream.range(0, statement.size())
                        .anyMatch(i -> statement.isAny(i, tokens)
                                || (statement.is(i + 1, "(") && statement.isAny(i, functions)));
    }

    /** A hash of the query in which constants count only as constants, a list of them as one, and letter case not at all. */
    public static long fingerprint(Span query) {
        String text = query.tokens().text();
        long hash = 0;
        for (int i = 0; i < query.size(); i++) {
            if (query.is(i, ",") && isConstant(query, i - 1) && isConstant(query, i + 1) && !query.is(i - 2, "limit")) {
                i++;
                continue;
            }
            TokenKind kind = query.kind(i);
            hash = hash * 31 + kind.hashCode();
            if ((kind != TokenKind.NUMBER && kind != TokenKind.STRING) || query.is(i - 1, "limit")) {
                for (int c = query.startOffset(i); c < query.endOffset(i); c++) {
                    hash = (hash ^ (text.charAt(c) | ' ')) * 0x100000001B3L;
                }
            }
        }
        return hash;
    }

    public static boolean isConstant(Span query, int index) {
        return query.is(index, TokenKind.NUMBER)
                || query.is(index, TokenKind.STRING)
                || query.is(index, TokenKind.PARAMETER);
    }
}
