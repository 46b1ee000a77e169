package io.braid.driver.engine;

import io.braid.driver.config.PlanClock;
import io.braid.driver.history.Entry;
import io.braid.driver.history.History;
import io.braid.driver.history.Totals;
import io.braid.rewriter.Planner;
import java.sql.SQLException;

/** A forwarded statement that its caller sends itself. The history and the planner learn of it as of any other. */
public final class RelayedRun {
    private final Session session;
    private final Planner.Candidate candidate;
    private final Entry entry;
    private final PlanClock.Stopwatch time;

    /** For one that a {@link Dispatcher} has planned and entered. */
    public RelayedRun(Session session, Planner.Candidate candidate, Entry entry) {
        this.session = session;
        this.candidate = candidate;
        this.entry = entry;
        this.time = session.clock().start();
    }

    public static RelayedRun unplanned(Session session, History history, Planner.Candidate candidate) {
        Entry entry = HistoryRecorder.begin(history, candidate);
        Totals.noteStatement(entry);
        return new RelayedRun(session, candidate, entry);
    }

    /** The rows are -1 if it neither gives nor counts any. */
    public void end(long rows, long bytes) {
        entry.noteRows(rows);
        entry.noteEnd();
        if (candidate.read() && session.settings().isLarge((double) rows, (double) bytes)) {
            session.planner().observeLarge(candidate);
        } else {
            session.planner().observeTime(candidate, time.seconds());
        }
    }

    public void fail(SQLException failure) {
        entry.noteFailure(failure);
        session.planner().forget(candidate);
    }
}
