package io.braid.rewriter.query.ilike;

import io.braid.rewriter.sql.SqlState;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * A pattern as PostgreSQL's {@code ILIKE} reads it under a UTF-8 locale: each character is folded to lower case by
 * itself, and accents and trailing spaces count.
 */
public final class IlikePattern {
    public static final String DEFAULT_ESCAPE = "\\";

    private static final int ANY_RUN = -1;
    private static final int ANY_ONE = -2;
    private static final int DANGLING_ESCAPE = -3;

    private final int[] elements;

    private IlikePattern(int[] elements) {
        this.elements = elements;
    }

    /** Compiles a pattern; an empty {@code escape} means that there is no escape character. */
    public static IlikePattern compile(String pattern, String escape) throws SQLException {
        return compile(pattern, escape, IlikePattern::fold);
    }

    /** The same literal pattern with {@code !} as its escape character, and in lower case if it {@code ignoresCase}. */
    public static String normalize(String pattern, String escape, boolean ignoresCase) throws SQLException {
        IlikePattern compiled = compile(pattern, escape, ignoresCase ? IlikePattern::fold : c -> c);
        if (compiled.endsInEscape()) {
            throw new SQLDataException(
                    "The pattern '" + pattern + "' ends with its escape character. Double it to match it.",
                    SqlState.INVALID_ESCAPE.code());
        }
        return compiled.toLike('!');
    }

    private static IlikePattern compile(String pattern, String escape, IntUnaryOperator fold) throws SQLException {
        checkEscape(escape);
        int escapeCharacter = escape.isEmpty() ? -1 : escape.codePointAt(0);
        int[] characters = pattern.codePoints().toArray();
        IntStream.Builder elements = IntStream.builder();
        for (int i = 0; i < characters.length; i++) {
            int c = characters[i];
            if (c == escapeCharacter) {
                elements.add(++i < characters.length ? fold.applyAsInt(characters[i]) : DANGLING_ESCAPE);
            } else {
                elements.add(
                        switch (c) {
                            case '%' -> ANY_RUN;
                            case '_' -> ANY_ONE;
                            default -> fold.applyAsInt(c);
                        });
            }
        }
        return new IlikePattern(elements.build().toArray());
    }

    /** With the capitals of Unicode 14, which the servers know and Java 17 does not. */
    private static int fold(int c) {
        return switch (c) {
            case 0x2C2F -> 0x2C5F;
            case 0xA7C0, 0xA7D0, 0xA7D6, 0xA7D8 -> c + 1;
            case 0x1057B, 0x1058B, 0x10593 -> c;
            default -> c >= 0x10570 && c <= 0x10595 ? c + 0x27 : Character.toLowerCase(c);
        };
    }

    static void checkEscape(String escape) throws SQLException {
        if (escape.codePointCount(0, escape.length()) > 1) {
            throw new SQLDataException(
                    "The ESCAPE of an ILIKE must be one character or empty, not '" + escape + "'.",
                    SqlState.INVALID_ESCAPE.code());
        }
    }

    /** Takes time in proportion to the text times the pattern at worst, however many {@code %} there are. */
    public boolean matches(String text) {
        int element = 0;
        int position = 0;
        int lastRun = -1;
        int runEnd = 0;
        while (position < text.length()) {
            int c = text.codePointAt(position);
            if (element < elements.length && elements[element] == ANY_RUN) {
                lastRun = element++;
                runEnd = position;
            } else if (element < elements.length && (elements[element] == ANY_ONE || elements[element] == fold(c))) {
                element++;
                position += Character.charCount(c);
            } else if (lastRun >= 0) {
                element = lastRun + 1;
                runEnd += Character.charCount(text.codePointAt(runEnd));
                position = runEnd;
            } else {
                return false;
            }
        }
        while (element < elements.length && elements[element] == ANY_RUN) {
            element++;
        }
        return element == elements.length;
    }

    /** Such a pattern matches nothing. */
    boolean endsInEscape() {
        return elements.length > 0 && elements[elements.length - 1] == DANGLING_ESCAPE;
    }

    /** The same pattern in lower case, for a {@code LIKE} with this escape character. */
    String toLike(char escape) {
        StringBuilder like = new StringBuilder();
        for (int element : elements) {
            if (element == '%' || element == '_' || element == escape) {
                like.append(escape);
            }
            like.appendCodePoint(
                    switch (element) {
                        case ANY_RUN -> '%';
                        case ANY_ONE -> '_';
                        default -> element;
                    });
        }
        return like.toString();
    }
}
