package io.braid.driver.pool;

import io.braid.driver.config.PlanClock;
import io.braid.rewriter.spi.Link;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The quickest that a server has lately answered this process, and what one connection to it has carried. */
public final class LinkDelay {
    private static final long NEAR_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private static final long FRESH_NANOS = TimeUnit.MINUTES.toNanos(1);
    // A busy machine holds one ping up for as long as a distant server does, but not every ping of such a stretch.
    private static final long PINGING_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final int FEWEST_PINGS = 3;
    private static final Map<Key, LinkDelay> BY_SERVER = new ConcurrentHashMap<>();

    private final PlanClock clock;
    private final AtomicLong quickestNanos = new AtomicLong(Long.MAX_VALUE);
    private volatile long measuredAt;

    private volatile Rate rate = new Rate(0, 0);

    private record Rate(double bytesPerSecond, long seenAt) {}

    private record Key(String server, PlanClock clock) {}

    private LinkDelay(PlanClock clock) {
        this.clock = clock;
        this.measuredAt = clock.nanoTime() - FRESH_NANOS;
    }

    public static LinkDelay of(String server, PlanClock clock) {
        return BY_SERVER.computeIfAbsent(new Key(server, clock), key -> new LinkDelay(clock));
    }

    /** Pings a connection that has just logged in, unless that has been done in the last minute. A server that is near takes one or two. */
    public void measure(Connection connection) throws SQLException {
        long begun = clock.nanoTime();
        if (begun - measuredAt < FRESH_NANOS) {
            return;
        }
        long quickest = Long.MAX_VALUE;
        for (int pings = 0;
                quickest >= NEAR_NANOS && (pings < FEWEST_PINGS || clock.nanoTime() - begun < PINGING_NANOS);
                pings++) {
            long start = clock.nanoTime();
            if (!connection.isValid(0)) {
                return;
            }
            quickest = Math.min(quickest, clock.nanoTime() - start);
        }
        quickestNanos.set(quickest);
        measuredAt = begun;
    }

    public void note(long nanos) {
        quickestNanos.accumulateAndGet(nanos, Math::min);
    }

    /** Whether the server is so close that a reader waits for a processor, and not for the network. */
    public boolean isNear() {
        return quickestNanos.get() < NEAR_NANOS;
    }

    /** Notes an answer that was long enough to show what one connection carries. */
    public void noteRead(long nanos, long bytes) {
        rate = new Rate(bytes * 1e9 / Math.max(NEAR_NANOS, nanos - quickestNanos.get()), clock.nanoTime());
    }

    public Link link() {
        long nanos = quickestNanos.get();
        Rate seen = rate;
        return nanos < NEAR_NANOS || nanos == Long.MAX_VALUE
                ? Link.NEAR
                : new Link(nanos / 1e9, clock.nanoTime() - seen.seenAt < FRESH_NANOS ? seen.bytesPerSecond : 0);
    }
}
