package io.braid.bench.suite;

import static io.braid.bench.data.Query.HINTED_SCAN;
import static io.braid.bench.data.Query.SCAN;

import io.braid.bench.data.Dataset;
import io.braid.bench.data.Query;
import io.braid.bench.data.Tuning;
import io.braid.bench.measure.ChildJvm;
import io.braid.bench.measure.Measurements;
import io.braid.bench.measure.Subject;
import io.braid.bench.measure.Times;
import io.braid.bench.report.SpeedChart;
import io.braid.bench.report.Table;
import io.braid.testkit.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The scans beside what else one could do about a slow read: tune the stock driver, or bring in Spark. */
final class PeerBenchmarks {
    /** As many as Braid has readers by default. */
    private static final int SPARK_PARTITIONS = 8;

    private final BenchmarkContext context;
    private final SpeedChart chart;

    private PeerBenchmarks(BenchmarkContext context) {
        this.context = context;
        this.chart = new SpeedChart(String.format(
                Locale.ROOT, "Reading %,d rows: speed against the stock driver (longer is faster)", context.rows()));
    }

    static List<Benchmark> all() {
        return List.of(new Benchmark("peers", context -> new PeerBenchmarks(context).run()));
    }

    private void run() throws Exception {
        for (Engine engine : context.engines()) {
            Dataset data = context.dataset(engine);
            race(data, "on loopback", SCAN);
            try (RemoteDataset far = RemoteDataset.to(data)) {
                if (engine == Engine.POSTGRES) {
                    race(far.data(), "through the relay", SCAN);
                } else {
                    race(far.data(), "through the relay, with a hint for Braid", HINTED_SCAN);
                }
            }
        }
        Files.writeString(context.chart(), chart.svg());
        System.err.println("  drew " + context.chart());
    }

    private void race(Dataset data, String route, Query forBraid) throws Exception {
        Tuning tuning = Tuning.of(data.engine(), data.url());
        try (Connection stock = data.stock();
                Connection braid = data.braid();
                ChildJvm spark = startSpark(tuning, data.rows(), SPARK_PARTITIONS)) {
            List<Measurements> results = context.race()
                    .overSameRows(
                            new Subject("Stock driver", () -> SCAN.read(stock)),
                            new Subject("Stock driver, tuned", () -> tuning.read(SCAN)),
                            new Subject("Spark, " + SPARK_PARTITIONS + " partitions", spark::lap),
                            new Subject("Braid", () -> forBraid.read(braid)));
            publish(data.serverName() + " " + route, results);
        }
    }

    private void publish(String scan, List<Measurements> results) {
        List<String> columns = new ArrayList<>(List.of("Scan"));
        List<String> cells = new ArrayList<>(List.of(scan));
        for (Measurements laps : results) {
            double speed = Times.ratio(results.get(0).median(), laps.median());
            columns.add(laps.name());
            cells.add(String.format(Locale.ROOT, "%s (%.2f)", Times.format(laps.median()), speed));
        }
        context.report().add(new Table("Peers: time, and speed against the stock driver", columns), cells);
        chart.add(scan, results);
    }

    static ChildJvm startSpark(Tuning tuning, long rows, int partitions) throws IOException {
        return ChildJvm.start(
                tuning.url(),
                SparkJvm.arguments(
                        "SparkScan",
                        List.of(
                                Long.toString(rows),
                                Integer.toString(partitions),
                                Integer.toString(tuning.fetchSize()))));
    }
}
