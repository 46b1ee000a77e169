package io.braid.it;

import io.braid.driver.config.PlanClock;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Stands still until it is moved, so that no run is slow and nothing expires, however busy the machine is. */
public final class TestClock {
    private volatile LongSupplier time = () -> 0;
    private final PlanClock clock = new PlanClock(() -> time.getAsLong());

    /** Moves it on, and leaves it standing there. */
    public void advance(Duration step) {
        long later = time.getAsLong() + step.toNanos();
        time = () -> later;
    }

    /** From now on it keeps pace with real time. */
    public void start() {
        long offset = time.getAsLong() - System.nanoTime();
        time = () -> System.nanoTime() + offset;
    }

    PlanClock clock() {
        return clock;
    }
}
