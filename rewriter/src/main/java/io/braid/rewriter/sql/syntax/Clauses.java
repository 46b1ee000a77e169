package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import java.util.Set;
import java.util.stream.IntStream;

/** Where clauses begin and end. Many of their keywords are good names too, but a name cannot follow a complete operand. */
public final class Clauses {
    private static final Set<String> SET_OPERATORS = Set.of("union", "intersect", "except", "minus");
    private static final Set<String> KNOWN =
            Set.of("group having window qualify order limit offset fetch for lock into".split(" "));
    private static final Set<String> BY_ONE_WORD = Set.of("where having qualify limit offset fetch into".split(" "));
    private static final Set<String> AFTER_FOR = Set.of("update share no key read fetch xml json browse".split(" "));
    private static final Set<String> ISOLATIONS = Set.of("ur", "cs", "rs", "rr");
    private static final Set<String> CLOSERS = Set.of(")", "]", "}");
    // Words that an operand must follow.
    private static final Set<String> BEFORE_OPERAND = Set.of(
            "and as asymmetric collate distinct else from having ilike in is join like not on or select symmetric then to when where"
                    .split(" "));
    // The same, where they follow an operand themselves. Elsewhere they are names.
    private static final Set<String> INFIX = Set.of("between div escape mod regexp rlike xor overlaps".split(" "));

    private static final Set<String> BEFORE_BY =
            Set.of("cluster connect distribute group order partition siblings sort".split(" "));

    private static final Set<String> AFTER_TABLE = Set.of(
            ("cross except fetch for full group having inner intersect into join left limit lock natural offset on order returning right set "
                            + "straight_join union using when where window with")
                    .split(" "));

    private Clauses() {}

    /** Whether a complete operand can end at this token. */
    public static boolean endsOperand(Span span, int index) {
        if (index < 0 || span.is(index, TokenKind.SYMBOL)) {
            return span.isAny(index, CLOSERS);
        }
        return !span.isAny(index, BEFORE_OPERAND)
                && !span.isSequence(index - 2, "at", "time", "zone")
                && !(span.is(index, "by") && span.isAny(index - 1, BEFORE_BY))
                && !(span.is(index, "over") && (span.is(index - 1, ")") || span.is(index - 1, "nulls")))
                && !(span.isAny(index, INFIX) && (span.is(index - 1, "not") || endsOperand(span, index - 1)));
    }

    /** The index of the next clause from {@code start} on, or else the size of the span. */
    public static int next(Span span, int start) {
        for (int i = 0; i < span.size(); i = span.skip(i)) {
            if (i >= start && startsAt(span, i)) {
                return i;
            }
        }
        return span.size();
    }

    /** What follows a clause's keyword, and its {@code BY}, up to the next clause. It is empty if there is no such clause. */
    public static Span body(Span clauses, String keyword) {
        for (int i = 0; i < clauses.size(); i = next(clauses, i + 1)) {
            if (clauses.is(i, keyword)) {
                return clauses.slice(clauses.is(i + 1, "by") ? i + 2 : i + 1, next(clauses, i + 1));
            }
        }
        return clauses.rest(clauses.size());
    }

    public static boolean followsSetOperator(Span span, int index) {
        return span.isAny(
                span.is(index - 1, "all") || span.is(index - 1, "distinct") ? index - 2 : index - 1, SET_OPERATORS);
    }

    /** Whether the query at this level is a union or the like. */
    public static boolean hasSetOperator(Span level) {
        return IntStream.iterate(0, i -> i < level.size(), level::skip).anyMatch(i -> isSetOperator(level, i));
    }

    static boolean isKnown(Span clause) {
        return clause.isAny(0, KNOWN);
    }

    /** A block ends at a set operator, or where the statement around it goes on. */
    static int endOfBlock(Span level, int start) {
        int end = start + 1;
        while (end < level.size() && !isSetOperator(level, end) && !endsBlock(level, end)) {
            end = level.skip(end);
        }
        return end;
    }

    static void require(boolean understood) throws Declined {
        Declined.unless(understood, "a clause of the statement is not understood");
    }

    private static boolean isSetOperator(Span level, int i) {
        return level.isAny(i, SET_OPERATORS)
                && !level.is(i - 1, "*")
                && (level.is(i + 1, "select")
                        || level.is(i + 1, "all")
                        || level.is(i + 1, "distinct")
                        || level.is(i + 1, "(")
                        || level.is(i + 1, "values")
                        || level.is(i + 1, "table")
                        || level.is(i + 1, "with"));
    }

    private static boolean endsBlock(Span level, int i) {
        return level.isSequence(i, "on", "duplicate", "key")
                || (level.isSequence(i, "on", "conflict")
                        && (level.is(i + 2, "(") || level.is(i + 2, "do") || level.is(i + 2, "on")))
                || level.isSequence(i, "with", "data")
                || level.isSequence(i, "with", "no", "data")
                || (level.is(i, "returning") && i + 1 < level.size() && endsOperand(level, i - 1));
    }

    private static boolean startsAt(Span span, int i) {
        if (!span.is(i, TokenKind.WORD) || span.is(i - 1, "for") || !endsOperand(span, i - 1)) {
            return false;
        }
        return span.isAny(i, BY_ONE_WORD)
                || (span.isAny(i, BEFORE_BY) && span.is(i + 1, "by"))
                || (span.is(i, "for") && span.isAny(i + 1, AFTER_FOR))
                || (span.is(i, "window") && span.is(i + 2, "as"))
                || span.isSequence(i, "lock", "in")
                || span.isSequence(i, "procedure", "analyse")
                || span.isSequence(i, "start", "with")
                || span.isSequence(i, "order", "siblings")
                || span.isSequence(i, "option", "(")
                || (span.is(i, "settings") && span.is(i + 2, "="))
                || (span.is(i, "with") && span.isAny(i + 1, ISOLATIONS));
    }

    /** Whether an alias starts at this token, which follows a table's name. */
    public static boolean startsAlias(Span text, int index) {
        return text.isName(index) && !text.isAny(index, AFTER_TABLE);
    }
}
