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
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One statement. Its own thread fills it in, and whoever reads it meanwhile sees a statement that is still running. */
public final class Entry {
    private static final int LONGEST_TEXT = 4_000;
    private static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final Set<String> SHOWN_WHOLE = Set.of(
            "select", "with", "(", "values", "table", "insert", "update", "delete", "merge", "replace", "explain");
    private static final Set<String> MASKED_WORDS = Set.of("true", "false");

    private final History history;
    private final long id;
    private final long startedMillis = System.currentTimeMillis();
    private final long startedNanos = System.nanoTime();
    private final String text;
    private final LexicalRules rules;
    private @Nullable Summary summary;
    private @Nullable String sqlState;
    private @Nullable CatalogReads reads;
    private long rows = -1;
    private long nanos = -1;

    Entry(History history, long id, String text, LexicalRules rules) {
        this.history = history;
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
        boolean wasSlow = nanos >= SLOW_NANOS;
        nanos = System.nanoTime() - startedNanos;
        if (nanos >= SLOW_NANOS && !wasSlow) {
            history.keepSlow(this);
        }
    }

    public void noteFailure(SQLException failure) {
        // It may have failed before any plan was made.
        summary = Summary.AS_BEFORE.equals(summary) ? null : summary;
        if (sqlState == null) {
            Totals.noteFailure();
        }
        sqlState = Objects.requireNonNullElse(failure.getSQLState(), "");
        noteEnd();
    }

    public void noteReads(@Nullable CatalogReads catalogs) {
        reads = catalogs;
    }

    long id() {
        return id;
    }

    String way() {
        return summary == null ? "None" : summary.way();
    }

    /** Its values as texts, in the order of the history's columns. */
    public List<@Nullable String> row() {
        Span whole = Lexer.lex(text, rules, false).all();
        Span tokens = whole.slice(0, certainTokens(whole));
        boolean isCut = text.length() == LONGEST_TEXT || tokens.size() < whole.size();
        CatalogReads read = reads;
        Summary plan = summary;
        String reason = plan == null ? null : plan.reason();
        Double asTyped = plan == null ? null : plan.secondsAsTyped();
        return Arrays.asList(
                String.valueOf(id),
                Instant.ofEpochMilli(startedMillis).toString().replace('T', ' ').replace("Z", "+00"),
                masked(tokens, tokens.size() < whole.size()),
                plan == null ? null : plan.way(),
                reason == null ? null : withoutConstants(reason, tokens, isCut),
                rows < 0 ? null : String.valueOf(rows),
                nanos < 0 ? null : millis(nanos / 1e9),
                asTyped == null ? null : millis(asTyped),
                sqlState,
                read == null ? null : String.valueOf(read.rows()),
                read == null ? null : String.valueOf(read.bytes()),
                read == null ? null : read.toString());
    }

    /** Where a backslash stands before a quote, the session's mode decides where the name or the constant ends, and so what all the rest is. */
    private static int certainTokens(Span tokens) {
        return IntStream.range(0, tokens.size())
                .filter(i -> isInDoubt(tokens, i))
                .map(i -> i + 1)
                .findFirst()
                .orElse(tokens.size());
    }

    private static boolean isInDoubt(Span tokens, int i) {
        return tokens.is(i, TokenKind.NAME_OR_STRING)
                ? tokens.text(i).contains("\\\"")
                : tokens.text(i).contains("\\'");
    }

    /** Without its comments. Of a statement that may set a password, which need not be quoted, only the first words are shown. */
    private static String masked(Span tokens, boolean isCut) {
        boolean isWhole = tokens.isAny(0, SHOWN_WHOLE) || (tokens.is(0, "create") && tokens.mentions("select"));
        StringBuilder masked = new StringBuilder();
        for (int i = 0; i < (isWhole ? tokens.size() : Math.min(2, tokens.size())); i++) {
            masked.append(i > 0 && tokens.startOffset(i) > tokens.endOffset(i - 1) ? " " : "")
                    .append(isConstant(tokens, i) ? "?" : tokens.text(i));
        }
        return masked + (!isCut && (isWhole || tokens.size() <= 2) ? "" : " ...");
    }

    /** A reason may quote a part of the statement. */
    private static String withoutConstants(String reason, Span tokens, boolean isCut) {
        String own = reason.replaceFirst("(?s)" + Summary.SERVERS_WORDS + ".*", "...");
        String masked = isCut ? own.replaceFirst("(?s)['\"$\\d].*", "...") : own;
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
