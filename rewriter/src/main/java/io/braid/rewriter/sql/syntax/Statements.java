package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.Set;

/** Tells kinds of statement apart. */
public final class Statements {
    private static final Set<String> WRITES = Set.of("insert", "update", "delete", "merge");
    private static final Set<String> LOCKS = Set.of("update", "share", "no", "key");
    private static final Set<String> TABLE_OPTIONS =
            Set.of("or", "replace", "global", "local", "temp", "temporary", "unlogged");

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

    /** Where the query of a write begins, or -1. */
    static int queryOfWrite(Span statement) {
        return statement.is(0, "insert") || statement.is(0, "replace")
                ? queryAfter(statement, 2)
                : queryOfCreateTable(statement);
    }

    private static int queryAfter(Span statement, int start) {
        for (int i = 0; i < statement.size(); i = statement.skip(i)) {
            boolean isQuery = statement.is(i, "(")
                    ? Tree.isQuery(statement.slice(i + 1, statement.skip(i) - 1))
                    : statement.is(i, "select")
                            || (statement.is(i, "with")
                                    && (statement.is(i + 1, "recursive")
                                            || statement.is(i + 2, "as")
                                            || (statement.isName(i + 1) && statement.is(i + 2, "("))));
            if (i >= start && isQuery) {
                return i;
            }
        }
        return -1;
    }

    private static boolean startsQuery(Span statement, int index) {
        return statement.is(index, "select") || statement.is(index, "with") || statement.is(index, "(");
    }
}
