package io.braid.bench.suite;

import static io.braid.bench.data.Query.POINTS;
import static io.braid.bench.data.Query.RANGES;
import static io.braid.bench.data.Query.RANGE_JOIN;

import io.braid.bench.data.Dataset;
import io.braid.bench.data.ExpectedRows;
import io.braid.bench.measure.ChildJvm;
import io.braid.bench.report.Bar;
import io.braid.bench.report.Table;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The range join in the driver's memory, whole and its search alone. */
final class RangeJoinBenchmarks {
    private static final Table SEARCH = Table.judged("The search alone (JMH)", "`Arrays.binarySearch`", "Braid");

    private RangeJoinBenchmarks() {}

    static List<Benchmark> all() {
        return List.of(
                Benchmark.onEachServer("range-join", RangeJoinBenchmarks::join),
                new Benchmark("search", RangeJoinBenchmarks::search));
    }

    /** The join would take the server hours, so the stock driver only reads its inputs. */
    private static void join(BenchmarkContext context, Dataset data) throws Exception {
        StockAndBraid duel = StockAndBraid.run(
                context.race(), data, stock -> POINTS.read(stock).then(RANGES.read(stock)), RANGE_JOIN::read);
        duel.stock().requireRows(ExpectedRows.of(POINTS, data).plus(ExpectedRows.of(RANGES, data)));
        duel.braid().requireRows(ExpectedRows.of(RANGE_JOIN, data));
        duel.judge(context.report(), "range join, against only reading its inputs", Bar.atMostAsLong(1.5));
    }

    private static void search(BenchmarkContext context) throws RunnerException {
        context.report()
                .judge(
                        SEARCH,
                        String.format(Locale.ROOT, "%,d random points in the range starts", context.rows()),
                        jmh(context, "binarySearch"),
                        jmh(context, "batchSearch"),
                        Bar.atLeastAsFast(2));
    }

    private static Duration jmh(BenchmarkContext context, String method) throws RunnerException {
        Options options = new OptionsBuilder()
                .include(SearchMicrobenchmark.class.getName() + "." + method)
                .param("pointCount", Integer.toString(context.rows()))
                .measurementIterations(context.race().rounds())
                .jvmArgs(ChildJvm.inheritedOptions().toArray(String[]::new))
                .shouldFailOnError(true)
                .build();
        double medianNanos = new Runner(
                        options, OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL))
                .runSingle()
                .getPrimaryResult()
                .getStatistics()
                .getPercentile(50);
        return Duration.ofNanos(Math.round(medianNanos));
    }
}
