package io.braid.driver.spi;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.driver.support.Call;
import io.braid.driver.support.Resources;
import io.braid.rewriter.sql.SqlState;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The cancel switch and the query timeout of one execution. The timeout counts the time for which the caller is kept
 * waiting, as the vendor's does; time that the program spends on rows is its own.
 */
public final class CancellationScope {
    private static final long NO_TIMEOUT = Long.MAX_VALUE / 4;

    private final long timeoutNanos;
    private final Stops stops;
    private final long started = System.nanoTime();
    private final List<Action> actions = new CopyOnWriteArrayList<>();
    private volatile boolean executing = true;
    private long waitedNanos;
    private volatile boolean cancelled;

    /** Stops something that is running at the server. */
    public interface Action {
        void cancel() throws SQLException;
    }

    /** Makes the errors of a statement that was stopped, from their messages. Pools go by their classes. */
    public record Stops(Function<String, SQLException> timeout, Function<String, SQLException> cancellation) {
        public static Stops standard(SqlState state) {
            return new Stops(
                    message -> new SQLTimeoutException(message, state.code()),
                    message -> new SQLException(message, state.code()));
        }
    }

    public CancellationScope(int timeoutSeconds, Stops stops) {
        this.timeoutNanos = timeoutSeconds == 0 ? NO_TIMEOUT : TimeUnit.SECONDS.toNanos(timeoutSeconds);
        this.stops = stops;
    }

    public void cancel() throws SQLException {
        cancelled = true;
        Resources.closeAll(
                actions.stream().<AutoCloseable>map(action -> action::cancel).toList());
    }

    /** Cancels it if another thread is still starting it. Later, closing its reads is enough, and some drivers have no cancel. */
    public void abandon() throws SQLException {
        if (executing) {
            cancel();
        }
    }

    public void add(Action action) {
        actions.add(action);
    }

    /** Runs a vendor's statement under this watch. */
    public <T> T run(Statement statement, Call<T> call) throws SQLException {
        return during(statement::cancel, () -> {
            if (hasTimeout()) {
                statement.setQueryTimeout(remainingSeconds());
            }
            return call.call();
        });
    }

    /** Makes a call that a cancel stops with this action. It outlasts a cancel that is on its way, which could otherwise stop the next statement. */
    public <T> T during(Action action, Call<T> call) throws SQLException {
        Revocable registered = new Revocable(action);
        add(registered);
        try {
            check();
            return call.call();
        } finally {
            registered.revoke();
            actions.remove(registered);
        }
    }

    public void check() throws SQLException {
        Optional<SQLException> stop = stop();
        if (stop.isPresent()) {
            throw stop.get();
        }
    }

    /** The error of its cancel or of its timeout, once either has come. */
    public Optional<SQLException> stop() {
        if (cancelled) {
            return Optional.of(cancellation());
        }
        return remainingNanos() <= 0 ? Optional.of(timeout()) : Optional.empty();
    }

    public SQLException timeout() {
        return stops.timeout.apply(
                "The query was stopped after its timeout of " + TimeUnit.NANOSECONDS.toSeconds(timeoutNanos) + " s.");
    }

    public SQLException cancellation() {
        return stops.cancellation.apply("The query was cancelled.");
    }

    public boolean isCancelled() {
        return cancelled;
    }

    public boolean hasTimeout() {
        return timeoutNanos != NO_TIMEOUT;
    }

    /** As a timeout for another statement: rounded up, and 0 for none. */
    public int remainingSeconds() {
        return hasTimeout()
                ? (int) Math.min(Integer.MAX_VALUE, Math.max(0, TimeUnit.NANOSECONDS.toSeconds(remainingNanos())) + 1)
                : 0;
    }

    public long remainingNanos() {
        return timeoutNanos - (executing ? elapsedNanos() : waitedNanos);
    }

    public long elapsedNanos() {
        return System.nanoTime() - started;
    }

    /** From here on, only the waits that are {@linkplain #charge charged} count. */
    public void executed() {
        waitedNanos = elapsedNanos();
        executing = false;
    }

    public void charge(long nanos) {
        waitedNanos += nanos;
    }

    private static final class Revocable implements Action {
        @GuardedBy("this")
        private @Nullable Action action;

        Revocable(Action action) {
            this.action = action;
        }

        @Override
        public synchronized void cancel() throws SQLException {
            if (action != null) {
                action.cancel();
            }
        }

        synchronized void revoke() {
            action = null;
        }
    }
}
