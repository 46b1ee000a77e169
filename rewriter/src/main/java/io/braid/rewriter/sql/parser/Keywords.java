package io.braid.rewriter.sql.parser;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Statements;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells keywords from names. Most of them are good names too, so their place decides. */
final class Keywords {
    private static final Set<String> NEVER_OPERAND =
            Set.of(", ) ] } ; and as else from group having into on or order then union when where".split(" "));
    private static final Set<String> AFTER_ALIAS = Set.of("except", "for", "intersect", "limit");
    private static final Set<String> BEFORE_JOIN =
            Set.of("inner cross left right full outer natural semi anti asof positional".split(" "));
    private static final Set<String> AFTER_FOR = Set.of("update share no key read fetch xml json browse".split(" "));
    private static final Set<String> AFTER_WITH = Set.of("ties", "ur", "cs", "rs", "rr");

    /** The clauses that may follow {@code FROM}. */
    enum Clause {
        WHERE,
        GROUP_BY,
        HAVING,
        WINDOW,
        ORDER_BY,
        LIMIT,
        OFFSET,
        FETCH,
        SET_OPERATOR,
        /** One whose words JSqlParser is not shown. */
        OTHER
    }

    private Keywords() {}

    static String spelling(Span words) {
        return IntStream.range(0, words.size()).mapToObj(words::lowerText).collect(Collectors.joining(" "));
    }

    static boolean startsOperand(Span text, int i) {
        return i < text.size() && !text.isAny(i, NEVER_OPERAND);
    }

    /** Whether the word before this token has an operand, and so is no alias. */
    static boolean continuesWithOperand(Span text, int i) {
        return startsOperand(text, i) && !text.isAny(i, AFTER_ALIAS) && endOfJoin(text, i) < 0;
    }

    /** The clause that begins at a token which follows an operand or a relation, if any does. */
    static @Nullable Clause clauseAt(Span text, int i) {
        if (!text.is(i, TokenKind.WORD)) {
            return null;
        }
        boolean hasOperand = continuesWithOperand(text, i + 1);
        return switch (text.lowerText(i)) {
            case "where" -> Clause.WHERE;
            case "group" -> when(text.is(i + 1, "by"), Clause.GROUP_BY);
            case "having" -> Clause.HAVING;
            case "window" -> when(text.isSequence(i + 2, "as", "("), Clause.WINDOW);
            case "order" -> text.is(i + 1, "by") ? Clause.ORDER_BY : Clause.OTHER;
            case "limit" -> when(hasOperand, Clause.LIMIT);
            case "offset" -> when(hasOperand, Clause.OFFSET);
            case "fetch" -> when(text.is(i + 1, "first") || text.is(i + 1, "next"), Clause.FETCH);
            case "union", "intersect", "except", "minus" ->
                when(Statements.isSetOperator(text, i), Clause.SET_OPERATOR);
            case "into" -> Clause.OTHER;
            case "qualify" -> when(hasOperand, Clause.OTHER);
            case "for" -> when(text.isAny(i + 1, AFTER_FOR), Clause.OTHER);
            case "with" -> when(text.isAny(i + 1, AFTER_WITH), Clause.OTHER);
            case "cluster", "connect", "distribute", "sort" -> when(text.is(i + 1, "by"), Clause.OTHER);
            case "lock" -> when(text.is(i + 1, "in"), Clause.OTHER);
            case "procedure" -> when(text.is(i + 1, "analyse"), Clause.OTHER);
            case "start" -> when(text.is(i + 1, "with") && !text.is(i + 2, "("), Clause.OTHER);
            case "option" -> when(text.is(i + 1, "("), Clause.OTHER);
            case "settings" -> when(text.is(i + 2, "="), Clause.OTHER);
            default -> null;
        };
    }

    /** The index after the words of a join that start here, or -1. */
    static int endOfJoin(Span text, int start) {
        int end = start;
        while (text.isAny(end, BEFORE_JOIN)) {
            end++;
        }
        boolean isJoin =
                text.is(end, "join") || text.is(end, "straight_join") || (end > start && text.is(end, "apply"));
        return isJoin ? end + 1 : -1;
    }

    /** The index after a relation that starts here, with its alias and all else that belongs to it. */
    static int endOfRelation(Span text, int start) {
        int end = text.skip(start);
        // After FOR come the words of an index hint.
        while (end < text.size() && (text.is(end - 1, "as") || text.is(end - 1, "for") || !endsRelation(text, end))) {
            end = text.skip(end);
        }
        return end;
    }

    private static boolean endsRelation(Span text, int i) {
        return text.is(i, ",")
                || text.is(i, "on")
                || text.is(i, "using")
                || endOfJoin(text, i) >= 0
                || clauseAt(text, i) != null;
    }

    private static @Nullable Clause when(boolean isThere, Clause clause) {
        return isThere ? clause : null;
    }
}
