package io.braid.driver.engine;

import static java.util.Objects.requireNonNull;

import io.braid.driver.history.CatalogReads;
import io.braid.driver.history.Entry;
import io.braid.driver.history.History;
import io.braid.driver.history.Totals;
import io.braid.driver.support.Call;
import io.braid.rewriter.Planner;
import io.braid.rewriter.plan.Summary;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes one statement's runs into the history. */
public final class HistoryRecorder {
    private final History history;
    // That of the latest run, to which its count of rows may come later.
    private @Nullable Entry entry;

    HistoryRecorder(History history) {
        this.history = history;
    }

    static Entry begin(History history, Planner.Candidate candidate) {
        Entry begun = history.begin(
                candidate.typed(), candidate.query().statement().tokens().rules());
        begun.notePlan(candidate.read() ? Summary.AS_BEFORE : Summary.NO_QUERY);
        return begun;
    }

    <T> T record(Planner.Candidate candidate, Call<T> run) throws SQLException {
        Entry begun = begin(history, candidate);
        entry = begun;
        try {
            T result = run.call();
            if (result instanceof Number changed) {
                begun.noteRows(changed.longValue());
            }
            begun.noteEnd();
            Totals.noteStatement(begun);
            return result;
        } catch (SQLException e) {
            begun.noteFailure(e);
            Totals.noteStatement(begun);
            throw e;
        }
    }

    /** A batch has no entry, and what it changes is no part of the run before. */
    void skip() {
        entry = null;
    }

    /** The entry of the latest run, which must have been no batch. */
    public Entry latest() {
        return requireNonNull(entry);
    }

    void notePlan(Summary plan) {
        latest().notePlan(plan);
    }

    void noteReads(@Nullable CatalogReads reads) {
        latest().noteReads(reads);
    }

    /** Only when the program asks, as some drivers give the count once. */
    public long noteChanged(long rows) {
        if (entry != null && rows >= 0) {
            entry.noteRows(rows);
        }
        return rows;
    }

    /** Gives a result the latest run's entry, in which to count its rows. */
    public void countRowsOf(Consumer<Entry> result) {
        if (entry != null) {
            result.accept(entry);
        }
    }
}
