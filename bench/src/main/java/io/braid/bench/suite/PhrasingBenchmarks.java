package io.braid.bench.suite;

import io.braid.bench.data.AnyQuery;
import io.braid.bench.data.Dataset;
import io.braid.bench.data.ExtraTables;
import io.braid.bench.data.Query;
import io.braid.bench.measure.Checksum;
import io.braid.bench.measure.InterleavedRuns;
import io.braid.bench.measure.Measurement;
import io.braid.bench.measure.Subject;
import io.braid.bench.measure.Times;
import io.braid.bench.report.Bar;
import io.braid.bench.report.Table;
import io.braid.testkit.Engine;
import io.braid.testkit.RangeQuery;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Range joins as tools and people write them. The tests check their rows on a sample. */
final class PhrasingBenchmarks {
    private static final Table FAST = new Table(
            "Range joins that are fast as typed", List.of("Work", "Stock driver", "Braid", "Ratio", "Result"));
    private static final Duration ALLOWANCE = Duration.ofMillis(20);
    // The stock driver is stopped after this, which then counts as its time.
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private PhrasingBenchmarks() {}

    static List<Benchmark> all() {
        return List.of(
                Benchmark.onEachServer(
                        "shapes",
                        (context, data) -> slow(
                                context, data, RangeQuery.Suite.BI_SHAPES, "as BI tools write them", usualBar(data))),
                Benchmark.onEachServer(
                        "slow-as-typed",
                        (context, data) -> slow(
                                context, data, RangeQuery.Suite.SLOW_AS_TYPED, "as people write them", usualBar(data))),
                Benchmark.onEachServer(
                        "roundabout",
                        (context, data) -> slow(
                                context,
                                data,
                                RangeQuery.Suite.ROUNDABOUT,
                                "that are written as something else",
                                Bar.atMostAsLong(10).withGoal(3))),
                Benchmark.onEachServer("fast-as-typed", PhrasingBenchmarks::fast));
    }

    private static Bar usualBar(Dataset data) {
        return data.engine() == Engine.POSTGRES
                ? Bar.atMostAsLong(10).withGoal(3)
                : Bar.atMostAsLong(15).withGoal(5);
    }

    /** The baseline reads only the plain join's own columns, though most of these use more. */
    private static void slow(BenchmarkContext context, Dataset data, RangeQuery.Suite suite, String title, Bar bar)
            throws Exception {
        ExtraTables.forPhrasings(data);
        Table table = Table.judged("Range joins " + title + ", on " + data.serverName(), "Reading the inputs", "Braid");
        try (Connection stock = data.stock();
                Connection braid = data.braid()) {
            Duration inputs = context.race()
                    .run(new Subject("inputs", () -> Query.POINTS.read(stock).then(Query.RANGES.read(stock))))
                    .get(0)
                    .median();
            for (RangeQuery query : RangeQuery.all(suite, data.engine())) {
                Duration time = new InterleavedRuns(0, context.longRace().rounds())
                        .run(new Subject(query.name(), () -> run(query, braid)))
                        .get(0)
                        .median();
                context.report().judge(table, query.name(), inputs, time, bar);
            }
        }
    }

    private static void fast(BenchmarkContext context, Dataset data) throws Exception {
        ExtraTables.forPhrasings(data);
        for (RangeQuery each : RangeQuery.all(RangeQuery.Suite.FAST_AS_TYPED, data.engine())) {
            AnyQuery query = new AnyQuery(each.sql());
            StockAndBraid duel = StockAndBraid.run(
                    new InterleavedRuns(0, 1), data, stock -> query.readWithin(stock, PATIENCE), query::read);
            if (duel.stock().median().compareTo(PATIENCE) < 0) {
                duel = StockAndBraid.overSameRows(context.race(), data, query::read, query::read);
            }
            Duration stock = duel.stock().median();
            Duration braid = duel.braid().median();
            context.report()
                    .judge(
                            FAST,
                            List.of(
                                    data.serverName() + ": " + each.name(),
                                    (stock.equals(PATIENCE) ? "over " : "") + Times.format(stock),
                                    Times.format(braid),
                                    String.format(Locale.ROOT, "%.2f", Times.ratio(braid, stock))),
                            braid.compareTo(stock.multipliedBy(3).dividedBy(2).plus(ALLOWANCE)) <= 0);
        }
    }

    private static Measurement run(RangeQuery query, Connection connection) throws Exception {
        if (!query.writes()) {
            return new AnyQuery(query.sql()).read(connection);
        }
        try (Statement statement = connection.createStatement()) {
            Measurement lap = Measurement.timing(() -> new Checksum(statement.executeLargeUpdate(query.sql()), 0));
            statement.execute("DROP TABLE result");
            return lap;
        }
    }
}
