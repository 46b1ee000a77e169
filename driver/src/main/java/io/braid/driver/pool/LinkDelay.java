package io.braid.driver.pool;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;

/** The quickest that a server has answered one login's questions. */
public final class LinkDelay {
    private static final long NEAR_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private final LongAccumulator quickestNanos = new LongAccumulator(Math::min, Long.MAX_VALUE);

    public void note(long nanos) {
        quickestNanos.accumulate(nanos);
    }

    /** Whether the server is so close that a reader waits for a processor, and not for the network. */
    public boolean isNear() {
        return quickestNanos.get() < NEAR_NANOS;
    }

    /** 0 if it is near, or not known. */
    public double seconds() {
        long nanos = quickestNanos.get();
        return nanos < NEAR_NANOS || nanos == Long.MAX_VALUE ? 0 : nanos / 1e9;
    }
}
