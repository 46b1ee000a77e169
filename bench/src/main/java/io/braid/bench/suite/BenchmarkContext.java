package io.braid.bench.suite;

import io.braid.bench.data.Dataset;
import io.braid.bench.measure.InterleavedRuns;
import io.braid.bench.report.Report;
import io.braid.bench.report.SpeedChart;
import io.braid.testkit.Engine;
import io.braid.testkit.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What the benchmarks of one run share. A server starts when one of them first needs it. */
public final class BenchmarkContext implements AutoCloseable {
    private static final int WARM_UPS = 2;

    private final List<Engine> engines;
    private final int rows;
    private final int rounds;
    private final Duration loadTime;
    private final Path chart;
    private final Report report = new Report();
    private final SpeedChart farChart = new SpeedChart("From far away, and across databases");
    private final Map<Engine, Server> servers = new EnumMap<>(Engine.class);

    public BenchmarkContext(List<Engine> engines, int rows, int rounds, Duration loadTime, Path chart) {
        this.loadTime = loadTime;
        this.engines = engines;
        this.rows = rows;
        this.rounds = rounds;
        this.chart = chart;
    }

    public Report report() {
        return report;
    }

    /** It is drawn if all of {@link Benchmark#FAR} have run. */
    public SpeedChart farChart() {
        return farChart;
    }

    List<Engine> engines() {
        return engines;
    }

    int rows() {
        return rows;
    }

    Duration loadTime() {
        return loadTime;
    }

    Path chart() {
        return chart;
    }

    InterleavedRuns race() {
        return new InterleavedRuns(WARM_UPS, rounds);
    }

    /** For work that takes seconds at the server, where the JVM has little to warm up. */
    InterleavedRuns longRace() {
        return new InterleavedRuns(1, Math.min(rounds, 3));
    }

    Dataset dataset(Engine engine) throws SQLException, IOException {
        return dataset(engine, rows);
    }

    Dataset dataset(Engine engine, long rows) throws SQLException, IOException {
        return Dataset.on(server(engine), rows);
    }

    Server server(Engine engine) {
        return servers.computeIfAbsent(engine, Engine::server);
    }

    @Override
    public void close() {
        servers.values().forEach(Server::close);
    }
}
