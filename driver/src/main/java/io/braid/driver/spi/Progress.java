package io.braid.driver.spi;

import io.braid.driver.config.PlanClock;

/** How far a capped query has come. Any thread may look at it. */
public final class Progress {
    private final PlanClock.Stopwatch time;
    private volatile long bytes;

    public Progress(PlanClock clock) {
        this.time = clock.start();
    }

    public double seconds() {
        return time.seconds();
    }

    /** The size of the rows that have arrived. */
    public long bytes() {
        return bytes;
    }

    public void noteBytes(long soFar) {
        bytes = soFar;
    }
}
