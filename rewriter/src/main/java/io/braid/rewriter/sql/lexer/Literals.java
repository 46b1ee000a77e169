package io.braid.rewriter.sql.lexer;

import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the values of literal tokens. */
public final class Literals {
    private Literals() {}

    /** The value of a span that is one plain {@code 'string'}, or null if it is anything else. */
    public static @Nullable String string(Span span) {
        if (span.size() != 1
                || !span.is(0, TokenKind.STRING)
                || !span.text(0).startsWith("'")
                || span.text(0).length() < 2) {
            return null;
        }
        String quoted = span.text(0);
        LexicalRules rules = span.tokens().rules();
        if (rules.has(LexicalRules.Feature.TRIPLE_QUOTED_STRINGS) && quoted.startsWith("'''")) {
            return null;
        }
        StringBuilder value = new StringBuilder();
        for (int i = 1; i < quoted.length() - 1; i++) {
            char c = quoted.charAt(i);
            if (c == '\\' && rules.backslashEscapes()) {
                if (!rules.has(LexicalRules.Feature.LETTER_ESCAPES)) {
                    return null;
                }
                value.append(unescape(quoted.charAt(++i)));
            } else {
                value.append(c);
                i += c == '\'' ? 1 : 0;
            }
        }
        return value.toString();
    }

    /** The values of the plain strings in a span. */
    public static List<String> strings(Span span) {
        return IntStream.range(0, span.size())
                .mapToObj(i -> string(span.slice(i, i + 1)))
                .filter(Objects::nonNull)
                .toList();
    }

    /** The value of a span that is one whole number of at most 18 digits. */
    public static OptionalLong count(Span span) {
        boolean whole = span.size() == 1
                && span.is(0, TokenKind.NUMBER)
                && span.text(0).length() <= 18
                && span.text(0).chars().allMatch(Character::isDigit);
        return whole ? OptionalLong.of(Long.parseLong(span.text(0))) : OptionalLong.empty();
    }

    private static String unescape(char c) {
        return switch (c) {
            case '0' -> "\0";
            case 'b' -> "\b";
            case 'n' -> "\n";
            case 'r' -> "\r";
            case 't' -> "\t";
            case 'Z' -> "\032";
            case '%', '_' -> "\\" + c;
            default -> String.valueOf(c);
        };
    }
}
