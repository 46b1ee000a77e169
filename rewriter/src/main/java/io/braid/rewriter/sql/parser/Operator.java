package io.braid.rewriter.sql.parser;

import io.braid.rewriter.sql.lexer.LexicalRules.Feature;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Name;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An operator in a statement. PostgreSQL and MySQL agree on how tightly most of them bind.
 *
 * @param name as {@link Term.Operation} has it
 */
record Operator(Span span, String name, Form form, Level level) {
    enum Form {
        PREFIX,
        INFIX,
        POSTFIX
    }

    /** From the loosest to the tightest. */
    enum Level {
        /** The unit that ends MySQL's {@code INTERVAL}. */
        UNIT,
        ASSIGNMENT,
        OR,
        XOR,
        AND,
        NOT,
        IS,
        COMPARISON,
        MATCH,
        OTHER,
        BIT_AND,
        SHIFT,
        SUM,
        PRODUCT,
        POWER,
        TIME_ZONE,
        COLLATE,
        SIGN,
        SUFFIX
    }

    private static final Set<String> PUNCTUATION = Set.of(",", "(", ")", "{", "}", "]", ";", ".");
    private static final Set<String> SIGNS = Set.of("-", "+", "~", "!");
    private static final Map<String, Level> SYMBOLS = levels(Map.of(
            Level.COMPARISON, "= <> != < <= > >= <=>",
            Level.SUM, "+ -",
            Level.PRODUCT, "* / %",
            Level.POWER, "^"));
    private static final Map<String, Level> SYMBOLS_OF_LOGIC = levels(Map.of(
            Level.ASSIGNMENT, ":=",
            Level.AND, "&&",
            Level.BIT_AND, "&",
            Level.SHIFT, "<< >>",
            Level.SUFFIX, "-> ->>"));
    private static final Map<String, Level> WORDS = levels(Map.of(
            Level.OR, "or",
            Level.XOR, "xor",
            Level.AND, "and",
            Level.IS, "is_distinct_from is_not_distinct_from",
            Level.MATCH,
                    "between between_symmetric between_asymmetric in like ilike regexp rlike similar_to sounds_like member_of overlaps escape",
            Level.PRODUCT, "div mod",
            Level.TIME_ZONE, "at_time_zone"));
    private static final Set<String> TRUTHS = Set.of("null", "true", "false", "unknown");
    private static final int MOST_WORDS = 4;

    /** The operator at a token where an operand is due, if it is one. */
    static @Nullable Operator before(Span text, int i) {
        Level level = Keywords.startsOperand(text, i + 1) ? prefixLevel(text, i) : null;
        return level == null ? null : new Operator(text.slice(i, i + 1), text.lowerText(i), Form.PREFIX, level);
    }

    /** The operator at a token that follows an operand, if it is one. */
    static @Nullable Operator after(Span text, int i) {
        if (text.is(i, "::") && text.isName(i + 1)) {
            return suffix(text.slice(i, Leaves.endOfType(text, i + 1)), "::", Level.SUFFIX);
        }
        if (text.is(i, ".") && i + 1 < text.size()) {
            return suffix(text.slice(i, i + 2), ".", Level.SUFFIX);
        }
        if (text.is(i, "[")) {
            return new Operator(text.slice(i, i), "[]", Form.INFIX, Level.SUFFIX);
        }
        if (text.is(i, TokenKind.SYMBOL)) {
            return text.isAny(i, PUNCTUATION) ? null : symbol(text.slice(i, i + 1));
        }
        return text.is(i, TokenKind.WORD) ? words(text, i) : null;
    }

    static Operator suffix(Span span, String name, Level level) {
        return new Operator(span, name, Form.POSTFIX, level);
    }

    /** Whether the grouping around it is left to the server. MySQL's {@code ||} is {@code OR} or joins texts, by its settings. */
    boolean isUnsure() {
        return level == Level.XOR
                || (span.has(Feature.SYMBOLIC_LOGIC) && (span.is(0, "||") || span.is(0, "&&") || span.is(0, ":=")));
    }

    private static @Nullable Level prefixLevel(Span text, int i) {
        if (text.is(i, "not")) {
            return Level.NOT;
        }
        if (text.is(i, "interval") && text.has(Feature.COMPUTED_INTERVALS)) {
            boolean isFunction = text.is(i + 1, "(") && text.inside(i + 1).find(",") >= 0;
            return isFunction ? null : Level.UNIT;
        }
        if (!text.has(Feature.USER_OPERATORS)) {
            return text.isAny(i, SIGNS) || (text.is(i, "binary") && text.has(Feature.SYMBOLIC_LOGIC))
                    ? Level.SIGN
                    : null;
        }
        if (!text.is(i, TokenKind.SYMBOL) || text.isAny(i, PUNCTUATION) || text.is(i, "[")) {
            return null;
        }
        Level infix = SYMBOLS.getOrDefault(text.text(i), Level.OTHER);
        if (infix == Level.SUM) {
            return Level.SIGN;
        }
        return infix == Level.OTHER ? infix : null;
    }

    private static Operator symbol(Span token) {
        String symbol = token.text(0);
        Level usual = SYMBOLS.getOrDefault(symbol, Level.OTHER);
        Level level = token.has(Feature.SYMBOLIC_LOGIC) ? SYMBOLS_OF_LOGIC.getOrDefault(symbol, usual) : usual;
        String name = level == Level.AND ? "and" : symbol;
        return new Operator(token, name.equals("!=") ? "<>" : name, Form.INFIX, level);
    }

    private static @Nullable Operator words(Span text, int i) {
        int afterNot = text.is(i + 1, "not") ? i + 2 : i + 1;
        if (text.is(i, "is") && text.isAny(afterNot, TRUTHS)) {
            Span words = text.slice(i, afterNot + 1);
            return suffix(words, Keywords.spelling(words), Level.IS);
        }
        if (text.has(Feature.STRICT_GRAMMAR) && (text.is(i, "isnull") || text.is(i, "notnull"))) {
            return suffix(text.slice(i, i + 1), text.is(i, "isnull") ? "is null" : "is not null", Level.IS);
        }
        if (text.is(i, "collate") && i + 1 < text.size()) {
            return suffix(text.slice(i, Name.end(text, i + 1)), "collate", Level.COLLATE);
        }
        if (text.isSequence(i, "operator", "(")) {
            Span words = text.slice(i, text.skip(i + 1));
            return new Operator(words, Keywords.spelling(words), Form.INFIX, Level.OTHER);
        }
        int first = text.is(i, "not") ? i + 1 : i;
        int end = first;
        while (end < first + MOST_WORDS && text.is(end, TokenKind.WORD)) {
            end++;
        }
        for (; end > first; end--) {
            Level level = WORDS.get(Keywords.spelling(text.slice(first, end)));
            // Many of these words are good aliases too.
            if (level != null && (first == i || level == Level.MATCH) && Keywords.continuesWithOperand(text, end)) {
                Span words = text.slice(i, end);
                return new Operator(words, Keywords.spelling(words).replace(" asymmetric", ""), Form.INFIX, level);
            }
        }
        return null;
    }

    private static Map<String, Level> levels(Map<Level, String> lists) {
        Map<String, Level> levels = new HashMap<>();
        lists.forEach((level, list) ->
                Stream.of(list.split(" ")).forEach(name -> levels.put(name.replace('_', ' '), level)));
        return Map.copyOf(levels);
    }
}
