package io.braid.driver.history;

import io.braid.rewriter.plan.Summary;
import io.braid.rewriter.sql.Masks;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One statement. Its own thread fills it in, and whoever reads it meanwhile sees a statement that is still running. */
public final class Entry {
    private static final int LONGEST_TEXT = 4_000;
    private static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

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
        Span tokens = Lexer.lex(text, rules, false).all();
        CatalogReads read = reads;
        Summary plan = summary;
        String reason = plan == null ? null : plan.reason();
        Double asTyped = plan == null ? null : plan.secondsAsTyped();
        return Arrays.asList(
                String.valueOf(id),
                Instant.ofEpochMilli(startedMillis).toString().replace('T', ' ').replace("Z", "+00"),
                Masks.statement(tokens),
                plan == null ? null : plan.way(),
                reason == null
                        ? null
                        : Masks.quotations(
                                reason.replaceFirst("(?s)" + Summary.SERVERS_WORDS + ".*", "..."),
                                tokens,
                                text.length() == LONGEST_TEXT),
                rows < 0 ? null : String.valueOf(rows),
                nanos < 0 ? null : millis(nanos / 1e9),
                asTyped == null ? null : millis(asTyped),
                sqlState,
                read == null ? null : String.valueOf(read.rows()),
                read == null ? null : String.valueOf(read.bytes()),
                read == null ? null : read.toString());
    }

    private static String millis(double seconds) {
        return String.format(Locale.ROOT, "%.3f", Math.min(seconds * 1000, 1e14));
    }
}
