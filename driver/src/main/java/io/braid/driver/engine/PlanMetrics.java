package io.braid.driver.engine;

import io.braid.driver.scan.ForwardingRows;
import io.braid.driver.scan.Read;
import io.braid.driver.scan.Rows;
import io.braid.driver.scan.SourceRows;
import io.braid.driver.spi.CancellationScope;
import io.braid.rewriter.plan.Plan;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Counts and times each step of a plan for {@code EXPLAIN ANALYZE FORMATTED}. Times run from the start of the statement. */
final class PlanMetrics {
    private final CancellationScope scope;
    private final boolean enabled;
    private final IdentityHashMap<Plan, Meter> metrics = new IdentityHashMap<>();
    private long connectedNanos;
    private @Nullable Read read;

    PlanMetrics(CancellationScope scope, boolean enabled) {
        this.scope = scope;
        this.enabled = enabled;
    }

    /** Notes that planning is over and the first connection is ready. */
    void connected(@Nullable Read started) {
        connectedNanos = scope.elapsedNanos();
        read = started;
    }

    void record(Plan step, int rows) {
        meter(step).add(rows);
    }

    Rows measure(Plan step, Rows input) {
        return enabled ? new Measured<>(meter(step), input) : input;
    }

    SourceRows measure(Plan step, SourceRows input) {
        return enabled ? new MeasuredSource(meter(step), input) : input;
    }

    List<String> describe(Plan step) {
        Meter meter = meter(step);
        String connections = step instanceof Plan.Scan && read != null ? connections(read) : "";
        return List.of("Rows: " + meter.rows + ", connect: " + millis(connectedNanos) + ", first row: "
                + (meter.rows == 0 ? "none" : millis(meter.firstNanos)) + ", total: " + millis(meter.lastNanos)
                + connections);
    }

    private static String connections(Read read) {
        OptionalInt referred = read.partsOfReferee();
        return ", connections: " + read.connections()
                + (referred.isEmpty() ? "" : ", parts read by the first: " + referred.getAsInt());
    }

    private Meter meter(Plan step) {
        return metrics.computeIfAbsent(step, unused -> new Meter());
    }

    private static String millis(long nanos) {
        return String.format(Locale.ROOT, "%.1f ms", nanos / 1e6);
    }

    private final class Meter {
        long rows;
        long firstNanos;
        long lastNanos;

        int add(int batch) {
            lastNanos = scope.elapsedNanos();
            firstNanos = rows == 0 ? lastNanos : firstNanos;
            rows += batch;
            return batch;
        }
    }

    private static class Measured<R extends Rows> implements ForwardingRows {
        final R input;
        private final Meter meter;

        Measured(Meter meter, R input) {
            this.meter = meter;
            this.input = input;
        }

        @Override
        public int nextBatch() throws SQLException {
            return meter.add(input.nextBatch());
        }

        @Override
        public Rows input() {
            return input;
        }
    }

    private static final class MeasuredSource extends Measured<SourceRows> implements SourceRows {
        MeasuredSource(Meter meter, SourceRows input) {
            super(meter, input);
        }

        @Override
        public ResultSet row() {
            return input.row();
        }

        @Override
        public ResultSet holder(int column) {
            return input.row();
        }
    }
}
