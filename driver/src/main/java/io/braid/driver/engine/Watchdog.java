package io.braid.driver.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.support.Threads;
import java.sql.SQLException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Interrupts a connection's statement that has run for too long. A statement that ends in time costs no timer of its own. */
final class Watchdog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
    // An interrupt that arrives before its query does nothing, so it is repeated.
    private static final long REPEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long NEVER = TimeUnit.DAYS.toNanos(1);

    @GuardedBy("this")
    private @Nullable Watch watch;

    @GuardedBy("this")
    private @Nullable Future<?> alarm;

    @GuardedBy("this")
    private long alarmDue;

    /** What is known of a statement that has used up its patience. */
    enum Verdict {
        STOP,
        LET_RUN,
        ASK_AGAIN
    }

    /** One run of one statement. */
    final class Watch {
        private final CancellationScope.Action interrupt;
        private final Supplier<Verdict> judge;
        private final long timeout;

        private volatile long due;

        @GuardedBy("this")
        private boolean hasEnded;

        @GuardedBy("this")
        private boolean hasFired;

        private Watch(
                long patienceNanos, long timeoutNanos, Supplier<Verdict> judge, CancellationScope.Action interrupt) {
            long now = System.nanoTime();
            this.interrupt = interrupt;
            this.judge = judge;
            this.timeout = now + timeoutNanos;
            this.due = now + Math.min(patienceNanos, timeoutNanos);
        }

        synchronized void fire() throws SQLException {
            if (!hasEnded) {
                hasFired = true;
                try {
                    interrupt.cancel();
                } finally {
                    ringAt(System.nanoTime() + REPEAT_NANOS);
                }
            }
        }

        /** Tells whether the statement was interrupted. From here on, no interrupt can reach the next one. */
        synchronized boolean stop() {
            hasEnded = true;
            forget(this);
            return hasFired;
        }

        private synchronized boolean hasFired() {
            return hasFired;
        }

        /** The verdict may take a while, and the statement does not wait for it. */
        private void ring() {
            Verdict verdict = hasFired() || System.nanoTime() - timeout >= 0 ? Verdict.STOP : judge.get();
            try {
                switch (verdict) {
                    case STOP -> fire();
                    case LET_RUN -> ringAt(timeout);
                    case ASK_AGAIN -> ringAt(System.nanoTime() + REPEAT_NANOS);
                }
            } catch (SQLException e) {
                LOG.debug("Could not stop a query at the server", e);
            }
        }

        private void ringAt(long time) {
            due = time;
            setAlarm();
        }
    }

    /** The {@code judge} is asked once the patience is over. A time of over a day is none. */
    synchronized Watch start(
            long patienceNanos, long timeoutNanos, Supplier<Verdict> judge, CancellationScope.Action interrupt) {
        Watch started = new Watch(patienceNanos, timeoutNanos, judge, interrupt);
        watch = started;
        setAlarm();
        return started;
    }

    @Override
    public synchronized void close() {
        if (alarm != null) {
            alarm.cancel(false);
            alarm = null;
        }
    }

    private synchronized void forget(Watch ended) {
        watch = ended.equals(watch) ? null : watch;
    }

    private synchronized void setAlarm() {
        long due = watch == null ? 0 : watch.due;
        if (watch != null && due - System.nanoTime() < NEVER && (alarm == null || due - alarmDue < 0)) {
            close();
            alarmDue = due;
            alarm = Threads.schedule(() -> wake(due), due - System.nanoTime());
        }
    }

    private synchronized void wake(long due) {
        if (due != alarmDue) {
            return;
        }
        alarm = null;
        Watch current = watch;
        if (current != null && System.nanoTime() - current.due >= 0) {
            Threads.create("braid-watchdog", current::ring).start();
        } else {
            setAlarm();
        }
    }
}
