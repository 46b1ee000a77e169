package io.braid.driver.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.support.Threads;
import java.sql.SQLException;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Interrupts a connection's statement that has run for too long. A statement that ends in time costs no timer of its own. */
final class Watchdog {
    private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
    // An interrupt that arrives before its query does nothing, so it is repeated.
    private static final long REPEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final CancellationScope.Action interrupt;

    @GuardedBy("this")
    private boolean isWatching;

    @GuardedBy("this")
    private boolean hasFired;

    @GuardedBy("this")
    private long deadline;

    @GuardedBy("this")
    private OptionalLong alarm = OptionalLong.empty();

    Watchdog(CancellationScope.Action interrupt) {
        this.interrupt = interrupt;
    }

    /** A time of over a day is none. */
    synchronized void start(long nanos) {
        isWatching = true;
        hasFired = false;
        deadline = System.nanoTime() + nanos;
        setAlarm();
    }

    /** Tells whether the statement was interrupted. From here on, no interrupt can reach the next one. */
    synchronized boolean stop() {
        isWatching = false;
        return hasFired;
    }

    synchronized void fire() throws SQLException {
        if (isWatching) {
            hasFired = true;
            interrupt.cancel();
            deadline = System.nanoTime() + REPEAT_NANOS;
            setAlarm();
        }
    }

    @GuardedBy("this")
    private void setAlarm() {
        long due = deadline;
        if (due - System.nanoTime() < TimeUnit.DAYS.toNanos(1) && (alarm.isEmpty() || due - alarm.getAsLong() < 0)) {
            alarm = OptionalLong.of(due);
            CompletableFuture.delayedExecutor(
                            due - System.nanoTime(), TimeUnit.NANOSECONDS, Threads.executor("braid-watchdog"))
                    .execute(() -> ring(due));
        }
    }

    private synchronized void ring(long due) {
        if (!alarm.equals(OptionalLong.of(due))) {
            return;
        }
        alarm = OptionalLong.empty();
        try {
            if (System.nanoTime() - deadline >= 0) {
                fire();
            } else if (isWatching) {
                setAlarm();
            }
        } catch (SQLException e) {
            LOG.debug("Could not stop a query at the server", e);
        }
    }
}
