package io.braid.driver.cache;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.support.Call;
import io.braid.driver.support.Resources;
import io.braid.driver.support.Threads;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one copy of a view that like sessions share. It is renewed for as long as it is used, and dropped when it has grown too old. */
public final class CachedView {
    private static final Logger LOG = LoggerFactory.getLogger(CachedView.class);
    private static final long POLL_MILLIS = 20;
    // For so long after a failed load, statements read live and start no other.
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    private final Duration maxAge;
    private final Timekeeper time;
    private final Call<Copy.Contents> loader;

    @GuardedBy("this")
    private @Nullable Copy copy;

    @GuardedBy("this")
    private @Nullable CompletableFuture<Boolean> loading;

    @GuardedBy("this")
    private @Nullable SQLException failure;

    @GuardedBy("this")
    private long failedNanos;

    @GuardedBy("this")
    private long foundNanos;

    @GuardedBy("this")
    private boolean isUsed;

    @GuardedBy("this")
    private boolean isDue;

    @GuardedBy("this")
    private long hits;

    @GuardedBy("this")
    private final List<Future<?>> alarms = new ArrayList<>();

    /** A copy's figures. {@code hits} counts over all its renewals. */
    public record Status(Duration age, long rows, long memoryBytes, long diskBytes, long hits) {}

    /** The clock, and the threads. */
    interface Timekeeper {
        long nanos();

        Future<?> schedule(Runnable task, Duration delay);

        void start(Runnable task);
    }

    CachedView(Duration maxAge, Timekeeper time, Call<Copy.Contents> loader) {
        this.maxAge = maxAge;
        this.time = time;
        this.loader = loader;
    }

    /** A copy that was within its age when it was asked for, which the caller closes. It waits for a load if need be, and throws that load's failure. */
    public Copy open(CancellationScope scope) throws SQLException {
        long asked = time.nanos();
        while (true) {
            CompletableFuture<Boolean> load;
            synchronized (this) {
                if (copy != null && copy.age(asked).compareTo(maxAge) < 0) {
                    Copy held = copy.hold();
                    hits++;
                    isUsed = true;
                    renewIfWanted();
                    return held;
                }
                if (failure != null && loading == null && isPaused(asked)) {
                    throw failure;
                }
                load = load();
            }
            await(load, scope);
        }
    }

    /** Returns once it has a copy that was taken after the call began. */
    public void refresh(CancellationScope scope) throws SQLException {
        CompletableFuture<Boolean> earlier;
        synchronized (this) {
            earlier = loading;
        }
        if (earlier != null) {
            await(earlier.exceptionally(failed -> false), scope);
        }
        await(load(), scope);
    }

    synchronized Optional<Status> status() {
        long now = time.nanos();
        long served = hits;
        return Optional.ofNullable(copy).map(held -> {
            LocalTable table = held.contents().table();
            return new Status(held.age(now), table.rows(), table.memoryBytes(), table.diskBytes(), served);
        });
    }

    /** Keeps it from counting as idle while its finder has yet to open it. */
    synchronized CachedView found() {
        foundNanos = time.nanos();
        return this;
    }

    /** Whether it has nothing worth remembering. */
    synchronized boolean isIdle() {
        return copy == null && loading == null && time.nanos() - foundNanos > LONGEST_PAUSE.toNanos();
    }

    synchronized void drop() {
        alarms.forEach(alarm -> alarm.cancel(false));
        alarms.clear();
        try (Copy unused = copy) {
            copy = null;
            isDue = false;
        } catch (SQLException e) {
            LOG.warn("The copy of a view could not be removed", e);
        }
    }

    private synchronized boolean isPaused(long now) {
        return now - failedNanos < Math.min(maxAge.toNanos(), LONGEST_PAUSE.toNanos());
    }

    private synchronized CompletableFuture<Boolean> load() {
        CompletableFuture<Boolean> load = loading;
        if (load == null) {
            CompletableFuture<Boolean> started = new CompletableFuture<>();
            load = started;
            loading = started;
            time.start(() -> run(started));
        }
        return load;
    }

    private void run(CompletableFuture<Boolean> load) {
        long began = time.nanos();
        try {
            replace(new Copy(loader.call(), began, time.nanos()));
            load.complete(true);
        } catch (SQLException | RuntimeException | Error e) {
            LOG.debug("A view could not be copied", e);
            load.completeExceptionally(noteFailure(Resources.asSqlException(e)));
        }
    }

    private synchronized SQLException noteFailure(SQLException cause) {
        loading = null;
        failure = cause;
        failedNanos = time.nanos();
        return cause;
    }

    /** The renewal is given twice as long as this load took, and a tenth of the age to spare. */
    private synchronized void replace(Copy fresh) {
        drop();
        copy = fresh;
        loading = null;
        failure = null;
        isUsed = false;
        Duration took = fresh.loadTime();
        Duration due = Collections.max(
                List.of(maxAge.dividedBy(2), maxAge.minus(maxAge.dividedBy(10)).minus(took.multipliedBy(2))));
        alarms.add(time.schedule(() -> noteDue(fresh), due.minus(took)));
        // Those that have waited for a load which outlasted the age are still to take it.
        alarms.add(time.schedule(
                () -> time.start(() -> expire(fresh)), Collections.max(List.of(maxAge.minus(took), took))));
    }

    private synchronized void noteDue(Copy which) {
        if (which.equals(copy)) {
            isDue = true;
            renewIfWanted();
        }
    }

    private synchronized void renewIfWanted() {
        if (isDue && isUsed) {
            isDue = false;
            CompletableFuture<Boolean> unused = load();
        }
    }

    private synchronized void expire(Copy which) {
        if (which.equals(copy)) {
            drop();
        }
    }

    private static void await(CompletableFuture<Boolean> load, CancellationScope scope) throws SQLException {
        while (!Threads.await(load, POLL_MILLIS)) {
            scope.check();
        }
        Threads.join(load);
    }
}
