package io.braid.driver.pool;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;

/** The quickest that a server has answered one login's questions. */
public final class LinkDelay {
    private static final long NEAR_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
    // A new JVM, or a new session of the server's, can add this much to a first answer.
    private static final long COLD_NANOS = TimeUnit.MILLISECONDS.toNanos(15);

    private final LongAccumulator quickestNanos = new LongAccumulator(Math::min, Long.MAX_VALUE);
    private final LongAdder answers = new LongAdder();

    public void note(long nanos) {
        quickestNanos.accumulate(nanos);
        answers.increment();
    }

    /** Whether too few answers have been timed to tell a near server from one that is a little way off. */
    public boolean isInDoubt() {
        return !isNear() && quickestNanos.get() < COLD_NANOS && answers.sum() <= 2;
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
