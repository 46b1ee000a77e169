package io.braid.driver.history;

import io.braid.rewriter.plan.Summary;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One statement. Its own thread fills it in, and whoever reads it meanwhile sees a statement that is still running. */
public final class Entry {
    private static final int LONGEST_TEXT = 4_000;
    private static final Set<String> SHOWN_WHOLE = Set.of(
            "select", "with", "(", "values", "table", "insert", "update", "delete", "merge", "replace", "explain");
    private static final Set<String> MASKED_WORDS = Set.of("true", "false");

    private final long id;
    private final long startedMillis = System.currentTimeMillis();
    private final long startedNanos = System.nanoTime();
    private final String text;
    private final LexicalRules rules;
    private @Nullable Summary summary;
    private @Nullable String sqlState;
    private long rows = -1;
    private long nanos = -1;

    Entry(long id, String text, LexicalRules rules) {
        this.id = id;
        this.text = text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) : text;
        this.rules = rules;
    }

    public void notePlan(Summary plan) {
        summary = plan;
    }

    /** The rows that have been read or changed so far. */
    public void noteRows(long count) {
        rows = count;
    }

    /** Called when it has been executed, and again when the last row of a stream has been read. */
    public void noteEnd() {
        nanos = System.nanoTime() - startedNanos;
    }

    public void noteFailure(SQLException failure) {
        // It may have failed before any plan was made.
        summary = Summary.AS_BEFORE.equals(summary) ? null : summary;
        sqlState = Objects.requireNonNullElse(failure.getSQLState(), "");
        noteEnd();
    }

    long id() {
        return id;
    }

    /** Its values as texts, in the order of the history's columns. */
    public List<@Nullable String> row() {
        Span tokens = Lexer.lex(text, rules, false).all();
        Summary plan = summary;
        String reason = plan == null ? null : plan.reason();
        Double asTyped = plan == null ? null : plan.secondsAsTyped();
        return Arrays.asList(
                String.valueOf(id),
                Instant.ofEpochMilli(startedMillis).toString().replace('T', ' ').replace("Z", "+00"),
                masked(tokens),
                plan == null ? null : plan.way(),
                reason == null ? null : withoutConstants(reason, tokens),
                rows < 0 ? null : String.valueOf(rows),
                nanos < 0 ? null : millis(nanos / 1e9),
                asTyped == null ? null : millis(asTyped),
                sqlState);
    }

    /** Without its comments. Of a statement that may set a password, which need not be quoted, only the first words are shown. */
    private static String masked(Span tokens) {
        boolean isWhole = tokens.isAny(0, SHOWN_WHOLE) || (tokens.is(0, "create") && tokens.mentions("select"));
        StringBuilder masked = new StringBuilder();
        for (int i = 0; i < (isWhole ? tokens.size() : Math.min(2, tokens.size())); i++) {
            masked.append(i > 0 && tokens.startOffset(i) > tokens.endOffset(i - 1) ? " " : "")
                    .append(isConstant(tokens, i) ? "?" : tokens.text(i));
        }
        return masked + (isWhole || tokens.size() <= 2 ? "" : " ...");
    }

    /** A reason may quote a part of the statement. */
    private String withoutConstants(String reason, Span tokens) {
        String masked = text.length() == LONGEST_TEXT ? reason.replaceFirst("(?s)['\"$\\d].*", "...") : reason;
        for (int i = 0; i < tokens.size(); i++) {
            if (isConstant(tokens, i)) {
                masked = masked.replaceAll(
                        tokens.is(i, TokenKind.NUMBER)
                                ? "(?<![\\w.])" + Pattern.quote(tokens.text(i)) + "(?!\\w)"
                                : Pattern.quote(tokens.text(i)),
                        "?");
            }
        }
        return masked.replaceAll("(?s)/\\*.*?\\*/|--.*", "");
    }

    /** A text that was cut off may end in half a constant. */
    private static boolean isConstant(Span tokens, int i) {
        return tokens.is(i, TokenKind.STRING)
                || tokens.is(i, TokenKind.NUMBER)
                || tokens.is(i, TokenKind.NAME_OR_STRING)
                || tokens.isAny(i, MASKED_WORDS)
                || tokens.text(i).matches("(?s)\\w*['$].+");
    }

    private static String millis(double seconds) {
        return String.format(Locale.ROOT, "%.3f", Math.min(seconds * 1000, 1e14));
    }
}
