package io.braid.bench.suite;

import io.braid.bench.data.Dataset;
import io.braid.bench.data.Tuning;
import io.braid.bench.measure.ChildJvm;
import io.braid.bench.measure.InterleavedRuns;
import io.braid.bench.measure.Measurements;
import io.braid.bench.measure.Subject;
import io.braid.bench.measure.Times;
import io.braid.bench.report.Bar;
import io.braid.bench.report.Table;
import io.braid.testkit.Engine;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Braid inside Spark, against Spark alone. */
final class SparkBenchmarks {
    private static final Table TABLE = Table.judged("On Spark", "Spark alone", "With Braid");
    // Spark alone takes minutes for these.
    private static final int SAMPLE = 100_000;

    private SparkBenchmarks() {}

    static List<Benchmark> all() {
        return List.of(
                Benchmark.onEachServer("spark-scan", SparkBenchmarks::scan),
                Benchmark.on(List.of(Engine.POSTGRES), "spark-range-join", SparkBenchmarks::rangeJoin));
    }

    /** Spark's own source gets exact bounds, a tuned fetch size, and the better of two numbers of partitions. */
    private static void scan(BenchmarkContext context, Dataset data) throws Exception {
        int cores = Runtime.getRuntime().availableProcessors();
        Tuning tuning = Tuning.of(data.engine(), data.url());
        try (ChildJvm few = PeerBenchmarks.startSpark(tuning, data.rows(), cores);
                ChildJvm many = PeerBenchmarks.startSpark(tuning, data.rows(), 4 * cores);
                ChildJvm braid = ChildJvm.start(data.url(), SparkJvm.arguments("SparkScan", List.of()))) {
            List<Measurements> laps = context.race()
                    .overSameRows(
                            new Subject(cores + " partitions", few::lap),
                            new Subject(4 * cores + " partitions", many::lap),
                            new Subject("Braid", braid::lap));
            Duration best =
                    Collections.min(List.of(laps.get(0).median(), laps.get(1).median()));
            context.report()
                    .judge(
                            TABLE,
                            data.serverName() + ": scan",
                            best,
                            laps.get(2).median(),
                            Bar.atLeastAsFast(1));
        }
    }

    private static void rangeJoin(BenchmarkContext context, Dataset data) throws Exception {
        long sample = Math.min(SAMPLE, data.rows());
        Measurements own = join(new InterleavedRuns(0, 1), data, sample, false);
        Measurements braid = join(context.race(), data, sample, true);
        braid.requireRows(own.laps().get(0).checksum());
        String work = String.format(Locale.ROOT, "Range join of %,d hits", sample);
        context.report().judge(TABLE, work, own.median(), braid.median(), Bar.atLeastAsFast(100));
        context.report()
                .add(
                        TABLE,
                        List.of(
                                "The same, of all hits",
                                "not run",
                                Times.format(join(context.race(), data, data.rows(), true)
                                        .median()),
                                "",
                                "",
                                ""));
    }

    private static Measurements join(InterleavedRuns race, Dataset data, long hits, boolean withBraid)
            throws Exception {
        try (ChildJvm spark =
                ChildJvm.start(data.url(), SparkJvm.arguments("SparkRangeJoin", List.of("" + hits, "" + withBraid)))) {
            return race.run(new Subject(withBraid ? "Braid" : "Spark", spark::lap))
                    .get(0);
        }
    }
}
