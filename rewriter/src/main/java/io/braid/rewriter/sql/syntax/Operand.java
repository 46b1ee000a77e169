package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import java.util.List;
import java.util.Set;

/** Finds the extent of an operand of a comparison: terms joined by operators that bind more tightly than it does. */
public final class Operand {
    private static final Set<String> PREFIX = Set.of("-", "+", "~", "binary");
    private static final Set<String> INFIX =
            Set.of("+", "-", "*", "/", "%", "div", "mod", "|", "&", "^", "<<", ">>", "->", "->>", "||");
    private static final Set<String> LITERAL_PREFIX =
            Set.of("n", "x", "b", "date", "time", "timestamp", "timestamptz", "interval", "inet");
    private static final Set<String> TYPE_WORDS = Set.of("precision", "varying", "with", "without", "time", "zone");
    private static final Set<String> TIME_UNITS = Set.of("year", "month", "day", "hour", "minute", "second");
    private static final Set<String> FUNCTIONS_TOO = Set.of("left", "right", "replace", "insert", "values");
    private static final Set<String> KEYWORDS = Set.of(
            "all",
            "and",
            "any",
            "as",
            "asc",
            "between",
            "by",
            "cross",
            "delete",
            "desc",
            "distinct",
            "else",
            "escape",
            "except",
            "exists",
            "fetch",
            "for",
            "force",
            "from",
            "group",
            "having",
            "ignore",
            "in",
            "inner",
            "insert",
            "intersect",
            "into",
            "is",
            "join",
            "left",
            "like",
            "limit",
            "lock",
            "natural",
            "not",
            "on",
            "or",
            "order",
            "partition",
            "recursive",
            "regexp",
            "replace",
            "return",
            "returning",
            "right",
            "rlike",
            "select",
            "set",
            "some",
            "straight_join",
            "symmetric",
            "asymmetric",
            "table",
            "then",
            "union",
            "update",
            "use",
            "using",
            "values",
            "when",
            "where",
            "window",
            "with",
            "xor");

    private Operand() {}

    /** Whether the whole span is one operand. */
    public static boolean is(Span span) {
        return end(span, 0) == span.size();
    }

    /** The index after the operand that starts here, or -1 if none does. */
    public static int end(Span span, int start) {
        int end = termEnd(span, start);
        while (end >= 0 && span.isAny(end, INFIX)) {
            end = termEnd(span, end + 1);
        }
        return end;
    }

    private static int termEnd(Span span, int start) {
        int i = start;
        while (span.isAny(i, PREFIX)) {
            i++;
        }
        i = primaryEnd(span, i);
        while (i >= 0) {
            if (span.is(i, "collate") && i + 1 < span.size()) {
                i += 2;
            } else if (span.isSequence(i, "at", "time", "zone")) {
                i = primaryEnd(span, i + 3);
            } else if (span.is(i, "[")) {
                i = span.skip(i);
            } else if (span.is(i, "::") && span.isName(i + 1)) {
                i = Name.end(span, i + 1);
                while (span.isAny(i, TYPE_WORDS) || span.is(i, "(")) {
                    i = span.skip(i);
                }
            } else {
                break;
            }
        }
        return i;
    }

    private static int primaryEnd(Span span, int i) {
        if (i >= span.size()) {
            return -1;
        }
        if (span.is(i, "(") || span.is(i, "{") || span.is(i, "case")) {
            return span.skip(i);
        }
        if (span.is(i, "interval")
                && !span.is(i + 1, "(")
                && !span.is(i + 1, "interval")
                && span.tokens().rules().has(LexicalRules.Feature.COMPUTED_INTERVALS)) {
            int unit = end(span, i + 1);
            return span.is(unit, TokenKind.WORD) ? unit + 1 : -1;
        }
        boolean prefixed = span.is(i + 1, TokenKind.STRING)
                && (span.isAny(i, LITERAL_PREFIX) || span.text(i).startsWith("_"));
        if (prefixed || span.is(i, TokenKind.STRING)) {
            int end = i + 1;
            while (span.is(end, TokenKind.STRING)) {
                end++;
            }
            return span.is(i, "interval") && span.isAny(end, TIME_UNITS) ? end + 1 : end;
        }
        if (!span.isName(i)) {
            return span.is(i, TokenKind.SYMBOL) ? -1 : i + 1;
        }
        if (span.isAny(i, KEYWORDS) && !(span.isAny(i, FUNCTIONS_TOO) && span.is(i + 1, "("))) {
            return -1;
        }
        int end = Name.end(span, i);
        if (span.is(end, "(")) {
            end = span.skip(end);
            return span.is(end, "over") && end + 1 < span.size() ? span.skip(end + 1) : end;
        }
        return end;
    }

    /** The two operands of {@code a - b}; nothing if the expression's last operation is another. */
    public static List<Span> subtraction(Span expression) {
        return operandsOfLast("-", expression);
    }

    /** The same for {@code a + b}. */
    public static List<Span> addition(Span expression) {
        return operandsOfLast("+", expression);
    }

    private static List<Span> operandsOfLast(String sign, Span expression) {
        Span span = expression.unwrap();
        int last = -1;
        int end = productEnd(span, 0);
        for (; span.is(end, "+") || span.is(end, "-"); end = productEnd(span, end + 1)) {
            last = end;
        }
        return end == span.size() && span.is(last, sign)
                ? List.of(span.slice(0, last), span.rest(last + 1))
                : List.of();
    }

    /** Whether it has no operator that binds more loosely than {@code *}. */
    public static boolean isProduct(Span span) {
        return productEnd(span, 0) == span.size();
    }

    private static int productEnd(Span span, int start) {
        int end = span.is(start, "~") ? -1 : termEnd(span, start);
        while (span.is(end, "*") || span.is(end, "/") || span.is(end, "%")) {
            end = termEnd(span, end + 1);
        }
        return end;
    }
}
