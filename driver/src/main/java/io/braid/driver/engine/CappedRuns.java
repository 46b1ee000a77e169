package io.braid.driver.engine;

import static java.util.Objects.requireNonNull;

import io.braid.driver.config.PlanClock;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CappedQuery;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.JdbcMetadata;
import io.braid.driver.spi.Progress;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.driver.support.Call;
import io.braid.driver.support.Resources;
import io.braid.rewriter.Planner;
import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.spi.Overflow;
import io.braid.rewriter.sql.Declined;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Runs one connection's forwarded queries within their {@link Caps}, and tells the planner how they fared. */
public final class CappedRuns {

    // The vendor's own timeout has the better error, so it gets a head start.
    private static final long TIMEOUT_LAG_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final Planner planner;
    private final Source.User user;
    private final PlanClock clock;
    private final Watchdog watchdog = new Watchdog();

    CappedRuns(Planner planner, Source.User user, PlanClock clock) {
        this.planner = planner;
        this.user = user;
        this.clock = clock;
    }

    public <T> T uncapped(Planner.Candidate candidate, Call<T> vendor) throws SQLException {
        PlanClock.Stopwatch time = clock.start();
        T result = vendor.call();
        planner.observeTime(candidate, time.seconds());
        return result;
    }

    public CappedQuery.Outcome run(Planner.Candidate candidate, CappedQuery query) throws SQLException {
        // Another connection of the same login may have had another mode of the driver.
        if (query.caps().isNone() || !user.copiesRows()) {
            return new CappedQuery.Whole(uncapped(candidate, query.asTyped()));
        }
        Progress time = query.progress();
        CappedQuery.Outcome outcome = isWatched(query) ? watched(candidate, query) : vendor().run(query);
        if (outcome instanceof CappedQuery.Whole whole) {
            if (whole.substitute() == null) {
                planner.observeTime(candidate, time.seconds());
            } else {
                planner.observeFencedTime(candidate, time.seconds());
            }
        } else if (outcome instanceof CappedQuery.GivenUp) {
            user.gate().noteRestart();
            planner.forget(candidate);
        } else if (outcome instanceof CappedQuery.Spooled || user.delay().isNear()) {
            // One that goes on as a stream gains too little from a plan to be worth the round trips.
            planner.observeLarge(candidate);
        }
        return outcome;
    }

    /** A driver that streams no longer heeds a timeout or a cancel once it has the first row. */
    private boolean isWatched(CappedQuery query) {
        return query.caps().seconds() > 0 || vendor().overflow() == Overflow.CONTINUES;
    }

    private CappedQuery.Outcome watched(Planner.Candidate candidate, CappedQuery query) throws SQLException {
        CancellationScope scope = query.scope();
        double seconds = query.caps().seconds();
        Watchdog.Watch watch = watchdog.start(
                seconds > 0 ? (long) (seconds * 1e9) : Long.MAX_VALUE,
                scope.remainingNanos() + TIMEOUT_LAG_NANOS,
                () -> judge(candidate, query),
                () -> vendor().interrupt(
                                Map.of(vendor(), candidate.query().sql()),
                                user.pool().factory()));
        CappedQuery.Outcome outcome;
        try {
            outcome = scope.during(watch::fire, () -> vendor().run(query));
        } catch (SQLException e) {
            if (!watch.stop() || user.connection().isClosed()) {
                throw e;
            }
            scope.check();
            vendor().recover();
            return CappedQuery.GivenUp.TOO_SLOW;
        } finally {
            watch.stop();
        }
        if (!watch.stop()) {
            return outcome;
        }
        if (!(outcome instanceof CappedQuery.Unfinished unfinished)) {
            vendor().recover();
            return outcome;
        }
        Resources.closeAfter(scope.cancellation(), unfinished.rows());
        vendor().recover();
        scope.check();
        return CappedQuery.GivenUp.TOO_SLOW;
    }

    /** Where nothing has kept the query from writing, what an earlier run found of it is no proof. A reader looks at it as it runs. */
    private Watchdog.Verdict judge(Planner.Candidate candidate, CappedQuery query) {
        if (query.secondsLeft() > 0) {
            return Watchdog.Verdict.ASK_AGAIN;
        }
        if (query.caps().trial() != null) {
            return query.isPouring() ? Watchdog.Verdict.LET_RUN : Watchdog.Verdict.STOP;
        }
        try {
            JdbcMetadata metadata = metadata();
            return !metadata.showsQuestions()
                            || metadata.askReader(reader -> planner.isWorthStopping(candidate, reader))
                    ? Watchdog.Verdict.STOP
                    : Watchdog.Verdict.LET_RUN;
        } catch (Declined | SQLException unanswered) {
            return Watchdog.Verdict.ASK_AGAIN;
        }
    }

    /** What a reader has found of a query that went first, and has turned out large. */
    record Findings(Planner.Effects effects, boolean mayPause, boolean gainsFromParts) {
        static final Findings NONE = new Findings(Planner.Effects.UNKNOWN, false, false);
    }

    /** It may outlast the query, and then asks no more than it has begun to. {@code maySplit} tells whether parts are still of interest. */
    Findings examine(Planner.Candidate candidate, RemoteQuery.Bindings bindings, BooleanSupplier maySplit)
            throws SQLException {
        boolean mayHaveSetTimeouts = user.gate().mayHaveSetTimeouts();
        try {
            return user.open(bindings, user.scope(0)).metadata().askReader(reader -> {
                Planner.Effects effects = planner.effects(candidate, reader);
                return new Findings(
                        effects,
                        !mayHaveSetTimeouts && reader.mayPause(),
                        effects == Planner.Effects.NONE
                                && maySplit.getAsBoolean()
                                && planner.wouldSplit(candidate, reader));
            });
        } catch (Declined unanswered) {
            return Findings.NONE;
        }
    }

    void close() {
        watchdog.close();
    }

    private JdbcMetadata metadata() {
        return user.open(RemoteQuery.Bindings.NONE, user.scope(0)).metadata();
    }

    private CopyingVendor vendor() {
        return (CopyingVendor) requireNonNull(user.vendor());
    }
}
