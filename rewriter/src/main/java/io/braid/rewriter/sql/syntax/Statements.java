package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.Set;
import java.util.stream.IntStream;

/** Tells kinds of statement apart. */
public final class Statements {
    private static final Set<String> WRITES = Set.of("insert", "update", "delete", "merge");
    private static final Set<String> LOCKS = Set.of("update", "share", "no", "key");
    private static final Set<String> TABLE_OPTIONS =
            Set.of("or", "replace", "global", "local", "temp", "temporary", "unlogged");
    private static final Set<String> SET_OPERATORS = Set.of("union", "intersect", "except", "minus");
    private static final Set<String> AFTER_SET_OPERATOR =
            Set.of("select", "all", "distinct", "(", "values", "table", "with");
    private static final Set<String> AFTER_QUERY = Set.of("order", "limit", "offset", "fetch", "for");

    private Statements() {}

    /** Whether it is one query, with no write inside it. */
    public static boolean isRead(Span statement) {
        return startsQuery(statement, 0)
                && !statement.mentions(";")
                && !statement.mentions("into")
                && !hasWrite(statement);
    }

    /** Whether a write begins where a statement can: in a {@code WITH} query, or after the last one. */
    public static boolean hasWrite(Span text) {
        for (int i = 1; i < text.size(); i++) {
            if (text.isAny(i, WRITES) && !text.is(i + 1, "(") && (text.is(i - 1, "(") || endsWithQuery(text, i - 1))) {
                return true;
            }
        }
        return false;
    }

    /** Whether a clause that locks rows, such as {@code FOR UPDATE}, begins here. */
    public static boolean startsLock(Span text, int index) {
        return (text.is(index, "for") && text.isAny(index + 1, LOCKS)) || text.isSequence(index, "lock", "in");
    }

    public static boolean locksRows(Span statement) {
        return IntStream.range(0, statement.size()).anyMatch(i -> startsLock(statement, i));
    }

    /** Whether it is the source's own {@code EXPLAIN}. */
    public static boolean isExplain(Span statement) {
        return statement.is(0, "explain");
    }

    /** Whether it asks for a plan, and has nothing run. */
    public static boolean isOnlyPlanned(Span statement) {
        return isExplain(statement)
                && !statement.slice(0, Math.min(statement.size(), 12)).mentions("analyze")
                && !statement.mentions("analyse");
    }

    /** Whether it has no subquery, no second branch and no write inside it. */
    public static boolean isFlat(Span write) {
        long queries = IntStream.range(0, write.size())
                .filter(i -> write.is(i, "select"))
                .count();
        return !hasWrite(write) && queries <= (write.find("select") >= 0 ? 1 : 0);
    }

    /** Whether it is {@code CREATE TABLE … AS … WITH NO DATA}. */
    public static boolean copiesNoRows(Span statement) {
        return statement.isSequence(statement.size() - 3, "with", "no", "data");
    }

    /** A recursive one may go on with {@code SEARCH … SET column}, {@code CYCLE … USING column} or {@code CYCLE … RESTRICT}. */
    private static boolean endsWithQuery(Span text, int index) {
        return text.is(index, ")")
                || text.is(index, "restrict")
                || text.is(index - 1, "set")
                || text.is(index - 1, "using");
    }

    /** Whether it is one write that reads tables now, and keeps none of its text as a view or a routine does. */
    public static boolean writesFromTables(Span statement) {
        boolean isWrite = statement.isAny(0, WRITES)
                || statement.is(0, "replace")
                || queryOfCreateTable(statement) > 0
                || (startsQuery(statement, 0) && !isRead(statement));
        return isWrite
                && (statement.mentions("select")
                        || statement.mentions("join")
                        || statement.mentions("using")
                        || (statement.mentions("update")
                                && (statement.mentions("from")
                                        || statement
                                                .slice(0, Math.max(0, statement.find("set")))
                                                .mentions(","))))
                && !statement.mentions(";");
    }

    /** Where the query of {@code CREATE TABLE … AS} begins, or -1. */
    public static int queryOfCreateTable(Span statement) {
        int table = 1;
        while (statement.isAny(table, TABLE_OPTIONS)) {
            table++;
        }
        return statement.is(0, "create") && statement.is(table, "table") ? queryAfter(statement, table + 2) : -1;
    }

    /** Where the first query from this token on begins, or -1. */
    public static int queryAfter(Span statement, int start) {
        for (int i = 0; i < statement.size(); i = statement.skip(i)) {
            boolean isQuery = statement.is(i, "(")
                    ? isQuery(statement.inside(i))
                    : statement.is(i, "select")
                            || !WithClauses.queries(statement.rest(i)).isEmpty();
            if (i >= start && isQuery) {
                return i;
            }
        }
        return -1;
    }

    /** Whether what a pair of parentheses holds is a query, and not an expression or a join that begins with one. */
    public static boolean isQuery(Span text) {
        if (!text.is(0, "(")) {
            return text.is(0, "select")
                    || text.is(0, "with")
                    || text.is(0, "table")
                    || (text.is(0, "values") && (text.is(1, "(") || text.is(1, "row")));
        }
        int end = text.skip(0);
        return end > 1
                && (end == text.size() || isSetOperator(text, end) || text.isAny(end, AFTER_QUERY))
                && isQuery(text.inside(0));
    }

    public static boolean isSetOperator(Span text, int index) {
        return text.isAny(index, SET_OPERATORS)
                && !text.is(index - 1, "*")
                && text.isAny(index + 1, AFTER_SET_OPERATOR);
    }

    public static boolean followsSetOperator(Span text, int index) {
        return text.isAny(
                text.is(index - 1, "all") || text.is(index - 1, "distinct") ? index - 2 : index - 1, SET_OPERATORS);
    }

    /** Whether the query at this level is a union or the like. */
    public static boolean hasSetOperator(Span level) {
        return IntStream.iterate(0, i -> i < level.size(), level::skip).anyMatch(i -> isSetOperator(level, i));
    }

    private static boolean startsQuery(Span statement, int index) {
        return statement.is(index, "select") || statement.is(index, "with") || statement.is(index, "(");
    }
}
