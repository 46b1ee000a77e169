package io.braid.rewriter.sql;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Texts for people to read, without the constants that a log or a history must not keep. */
public final class Masks {
    private static final Set<String> SHOWN_WHOLE =
            Set.of("select with ( values table insert update delete merge replace explain".split(" "));
    private static final Set<String> TRUTH_VALUES = Set.of("true", "false");
    private static final int LONGEST_LIST = 60;

    private Masks() {}

    /** On one line, with a question mark for each constant. */
    public static String constants(Span text) {
        StringBuilder masked = new StringBuilder();
        for (int i = 0; i < text.size(); i++) {
            masked.append(i > 0 && text.startOffset(i) > text.endOffset(i - 1) ? " " : "")
                    .append(isConstant(text, i) ? "?" : text.text(i));
        }
        return masked.toString();
    }

    /** As {@link #constants}, for any of a program's statements. Of one that may set a password, which need not be quoted, only the first words are shown. */
    public static String statement(Span whole) {
        Span certain = certain(whole);
        boolean isHarmless = certain.isAny(0, SHOWN_WHOLE) || (certain.is(0, "create") && certain.mentions("select"));
        Span shown = isHarmless ? certain : certain.slice(0, Math.min(2, certain.size()));
        return constants(shown) + (shown.equals(whole) ? "" : " ...");
    }

    /** A message that may quote a part of a statement, of which Braid has only the start if it {@code isCut}. */
    public static String quotations(String message, Span whole, boolean isCut) {
        Span certain = certain(whole);
        String masked = isCut || !certain.equals(whole) ? message.replaceFirst("(?s)['\"$\\d].*", "...") : message;
        for (int i = 0; i < certain.size(); i++) {
            if (isConstant(certain, i)) {
                String constant = Pattern.quote(certain.text(i));
                masked = masked.replaceAll(
                        certain.is(i, TokenKind.NUMBER) ? "(?<![\\w.])" + constant + "(?!\\w)" : constant, "?");
            }
        }
        return masked.replaceAll("(?s)/\\*.*?\\*/|--.*", "");
    }

    /** With each long list of {@code IN} cut to its first value. */
    public static String lists(Span text) {
        Splice splice = new Splice();
        for (int i = 0; i < text.size(); i++) {
            if (text.isSequence(i, "in", "(") && !text.is(i + 2, "select")) {
                Span list = text.inside(i + 1);
                List<Span> values = list.split(",");
                if (values.size() > 2 && list.text().length() > LONGEST_LIST) {
                    splice.replace(list, Sql.of(values.get(0) + ", ... " + values.size() + " values"));
                }
            }
        }
        return splice.render(text).text();
    }

    /** Where a backslash stands before a quote, the session's mode decides where the name or the constant ends, and so what all the rest is. */
    private static Span certain(Span text) {
        return text.slice(
                0,
                IntStream.range(0, text.size())
                        .filter(i -> text.text(i).contains(text.is(i, TokenKind.NAME_OR_STRING) ? "\\\"" : "\\'"))
                        .map(i -> i + 1)
                        .findFirst()
                        .orElse(text.size()));
    }

    /** A text that was cut off may end in half a constant. */
    private static boolean isConstant(Span text, int i) {
        return text.is(i, TokenKind.STRING)
                || text.is(i, TokenKind.NUMBER)
                || text.is(i, TokenKind.NAME_OR_STRING)
                || text.isAny(i, TRUTH_VALUES)
                || text.text(i).matches("(?s)\\w*['$].+");
    }
}
