package io.braid.rewriter.sql.parser;

import io.braid.rewriter.sql.lexer.LexicalRules.Feature;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Term.Literal.Kind;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import io.braid.rewriter.sql.syntax.TypeName;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names and constants, which each source spells in its own way. JSqlParser is shown each of them as one plain name. */
final class Leaves {
    private static final Pattern UNIT =
            Pattern.compile("((year|quarter|month|week|day|hour|minute|second|microsecond)s?_?)+");
    private static final Set<String> STRING_PREFIXES = Set.of("n", "x", "b", "u");
    private static final Set<String> LITERAL_TYPES =
            Set.of("date datetime time timestamp timestamptz interval uuid decimal numeric inet json".split(" "));
    private static final Set<String> ESCAPED_TYPES = Set.of("d", "t", "ts");
    private static final Set<String> WORDS = Set.of(
            "current_date current_time current_timestamp current_user default localtime localtimestamp".split(" "));
    private static final Set<String> WORDS_OF_STRICT_GRAMMAR =
            Set.of("current_catalog", "current_role", "current_schema", "session_user", "user");
    private static final Set<String> WORDS_OF_SYMBOLIC_LOGIC = Set.of("utc_date", "utc_time", "utc_timestamp");

    private Leaves() {}

    /** The index after the name or the constant that starts here. */
    static int end(Span text, int start) {
        int name = text.isName(start) ? Name.end(text, start) : start;
        if (name > start && text.isSequence(name, ".", "*")) {
            return name + 2;
        }
        if (name == start + 1
                && text.text(start).startsWith("_")
                && text.isAny(name, STRING_PREFIXES)
                && text.is(name + 1, TokenKind.STRING)) {
            // A character set and its bytes.
            return name + 2;
        }
        int value = name > start && mayBeType(text, start) ? endOfType(text, start) : start;
        boolean isInterval = text.is(start, "interval");
        int end = value
                + (isInterval && (text.is(value, TokenKind.NUMBER) || text.is(value, TokenKind.PARAMETER)) ? 1 : 0);
        while (text.is(end, TokenKind.STRING)) {
            end++;
        }
        if (end == value) {
            return name > start ? name : text.skip(start);
        }
        return isInterval ? endOfUnits(text, end) : end;
    }

    /** The index after the name of a type that starts here. */
    static int endOfType(Span text, int start) {
        int end = Name.end(text, start);
        end += text.is(end, "precision") || text.is(end, "varying") ? 1 : 0;
        end = text.is(start, "interval") ? endOfUnits(text, end) : end;
        end = text.is(end, "(") ? text.skip(end) : end;
        end += (text.is(end, "with") || text.is(end, "without")) && text.isSequence(end + 1, "time", "zone") ? 3 : 0;
        while (text.is(end, "[") || text.is(end, "array")) {
            end = text.skip(end);
        }
        return end;
    }

    static boolean isUnit(Span text, int index) {
        return text.is(index, TokenKind.WORD)
                && UNIT.matcher(text.lowerText(index)).matches();
    }

    /** Whether it is several constants, as in a long {@code IN} list. JSqlParser would spend microseconds on each. */
    static boolean areConstants(Span list) {
        for (int i = 0, count = 1; i < list.size(); count++) {
            int end = end(list, i);
            boolean isPlain = end == i + 1 || Operator.before(list, i) == null;
            if (!isPlain || !TokenHeuristics.isConstant(list, end - 1)) {
                return false;
            }
            if (!list.is(end, ",")) {
                return end == list.size() && count > 1;
            }
            i = end + 1;
        }
        return false;
    }

    /** The term for tokens that {@link #end} has found, or null if they are none. */
    static @Nullable Term term(Span leaf) {
        if (leaf.is(0, "{")) {
            return leaf.size() == 4 && leaf.isAny(1, ESCAPED_TYPES) && leaf.is(2, TokenKind.STRING)
                    ? new Term.Cast(leaf, literal(leaf.slice(2, 3)), new TypeName(leaf.slice(1, 2)))
                    : null;
        }
        if (leaf.is(leaf.size() - 1, "*")) {
            return new Term.Star(leaf);
        }
        if (leaf.isName(0) && Name.end(leaf, 0) == leaf.size()) {
            return name(leaf);
        }
        if (leaf.is(0, TokenKind.WORD) && leaf.size() == 2 && isPrefix(leaf, 0)) {
            return new Term.Literal(leaf, leaf.is(0, "x") || leaf.is(0, "b") ? Kind.BYTES : Kind.STRING);
        }
        if (leaf.is(0, TokenKind.WORD) || leaf.is(0, TokenKind.NAME)) {
            return typed(leaf);
        }
        if (leaf.is(0, TokenKind.VARIABLE)) {
            return new Term.Variable(leaf);
        }
        return leaf.isEmpty() || leaf.is(0, TokenKind.SYMBOL) ? null : literal(leaf);
    }

    private static Term name(Span leaf) {
        if (leaf.size() == 1 && leaf.is(0, "null")) {
            return new Term.Literal(leaf, Kind.NULL);
        }
        if (leaf.size() == 1 && (leaf.is(0, "true") || leaf.is(0, "false"))) {
            return new Term.Literal(leaf, Kind.BOOLEAN);
        }
        boolean isWord = leaf.isAny(0, WORDS)
                || (leaf.has(Feature.STRICT_GRAMMAR) && leaf.isAny(0, WORDS_OF_STRICT_GRAMMAR))
                || (leaf.has(Feature.SYMBOLIC_LOGIC) && leaf.isAny(0, WORDS_OF_SYMBOLIC_LOGIC));
        return leaf.size() == 1 && isWord ? new Term.Word(leaf) : new Term.Column(new Name(leaf));
    }

    private static Term literal(Span leaf) {
        if (leaf.is(0, TokenKind.PARAMETER)) {
            return new Term.Parameter(leaf, leaf.parameter(0));
        }
        if (!leaf.is(0, TokenKind.NUMBER)) {
            return new Term.Literal(leaf, Kind.STRING);
        }
        return new Term.Literal(leaf, leaf.lowerText(0).startsWith("0x") ? Kind.BYTES : Kind.NUMBER);
    }

    private static Term typed(Span leaf) {
        int value = endOfType(leaf, 0);
        if (leaf.is(0, "interval") && value == 1) {
            Term amount = literal(leaf.slice(1, 2));
            return new Term.Operation(
                    leaf,
                    "interval",
                    leaf.size() == 2 ? List.of(amount) : List.of(amount, new Term.Word(leaf.rest(2))));
        }
        return isPrefix(leaf, 0)
                ? new Term.Literal(leaf, Kind.STRING)
                : new Term.Cast(leaf, literal(leaf.rest(value)), new TypeName(leaf.slice(0, value)));
    }

    /** Elsewhere a string after a name is its alias. */
    private static boolean mayBeType(Span text, int start) {
        return text.has(Feature.STRICT_GRAMMAR)
                || ((text.isAny(start, LITERAL_TYPES) || isPrefix(text, start)) && !text.is(start + 1, "("));
    }

    private static boolean isPrefix(Span text, int index) {
        return text.isAny(index, STRING_PREFIXES) || text.text(index).startsWith("_");
    }

    /** As in {@code DAY} or {@code HOUR TO SECOND}. */
    private static int endOfUnits(Span text, int start) {
        if (!isUnit(text, start)) {
            return start;
        }
        return text.is(start + 1, "to") && isUnit(text, start + 2) ? start + 3 : start + 1;
    }
}
