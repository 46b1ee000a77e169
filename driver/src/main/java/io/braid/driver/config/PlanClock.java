package io.braid.driver.config;

import io.braid.rewriter.Shape;
import io.braid.rewriter.ShapeCache;
import java.util.function.LongSupplier;

/** The time by which a statement counts as quick or slow and a server as near or far, and by which what is known of its shape expires. Timeouts do not go by it. */
public final class PlanClock {
    static final PlanClock SYSTEM = new PlanClock(System::nanoTime);

    private final LongSupplier nanoTime;
    private final ShapeCache<Shape> shapes;

    /** Measures from the moment at which it was made. */
    public interface Stopwatch {
        double seconds();
    }

    public PlanClock(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        this.shapes = new ShapeCache<>(1 << 14, nanoTime);
    }

    public long nanoTime() {
        return nanoTime.getAsLong();
    }

    public Stopwatch start() {
        long start = nanoTime();
        return () -> (nanoTime() - start) / 1e9;
    }

    /** What all the connections with this clock have learnt. */
    public ShapeCache<Shape> shapes() {
        return shapes;
    }
}
