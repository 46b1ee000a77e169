package io.braid.driver.engine;

import static java.util.Objects.requireNonNull;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CappedQuery;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.Source;
import io.braid.driver.support.Call;
import io.braid.driver.support.Resources;
import io.braid.rewriter.Planner;
import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.spi.Overflow;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs one connection's forwarded queries within their {@link Caps}, and tells the planner how they fared. */
public final class CappedRuns {

    // The vendor's own timeout has the better error, so it gets a head start.
    private static final long TIMEOUT_LAG_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final Planner planner;
    private final Source.User user;
    private final Watchdog watchdog = new Watchdog(this::interrupt);

    CappedRuns(Planner planner, Source.User user) {
        this.planner = planner;
        this.user = user;
    }

    public <T> T uncapped(Planner.Candidate candidate, Call<T> vendor) throws SQLException {
        long start = System.nanoTime();
        T result = vendor.call();
        observe(candidate, start);
        return result;
    }

    public CappedQuery.Outcome run(Planner.Candidate candidate, CappedQuery query) throws SQLException {
        // Another connection of the same login may have had another mode of the driver.
        if (query.caps().isNone() || !user.copiesRows()) {
            return new CappedQuery.Whole(uncapped(candidate, query.asTyped()), null);
        }
        long start = System.nanoTime();
        CappedQuery.Outcome outcome = isWatched(query) ? watched(query) : vendor().run(query);
        if (outcome instanceof CappedQuery.Whole whole) {
            observe(candidate, start);
            planner.observeRowBytes(candidate, whole.rowBytes());
        } else if (outcome == CappedQuery.GivenUp.TOO_SLOW) {
            planner.forget(candidate);
        } else {
            planner.observeLarge(candidate);
        }
        return outcome;
    }

    /** A driver that streams no longer heeds a timeout or a cancel once it has the first row. */
    private boolean isWatched(CappedQuery query) {
        return query.caps().seconds() > 0 || vendor().overflow() == Overflow.CONTINUES;
    }

    private CappedQuery.Outcome watched(CappedQuery query) throws SQLException {
        CancellationScope scope = query.scope();
        double seconds = query.caps().seconds();
        watchdog.start(Math.min(
                seconds > 0 ? (long) (seconds * 1e9) : Long.MAX_VALUE, scope.remainingNanos() + TIMEOUT_LAG_NANOS));
        CappedQuery.Outcome outcome;
        try {
            outcome = scope.during(watchdog::fire, () -> vendor().run(query));
        } catch (SQLException e) {
            if (!watchdog.stop() || scope.isCancelled() || user.connection().isClosed()) {
                throw e;
            }
            scope.check();
            vendor().recover();
            return CappedQuery.GivenUp.TOO_SLOW;
        } finally {
            watchdog.stop();
        }
        if (watchdog.stop() && outcome instanceof CappedQuery.Unfinished unfinished) {
            Resources.closeAfter(scope.cancellation(), unfinished.rows());
            scope.check();
            return CappedQuery.GivenUp.TOO_SLOW;
        }
        return outcome;
    }

    private void observe(Planner.Candidate candidate, long start) {
        planner.observeTime(candidate, (System.nanoTime() - start) / 1e9);
    }

    private void interrupt() throws SQLException {
        vendor().interrupt(List.of(vendor()), user.pool().factory());
    }

    private CopyingVendor vendor() {
        return (CopyingVendor) requireNonNull(user.vendor());
    }
}
