package io.braid.bench.suite;

import io.braid.bench.data.AnyQuery;
import io.braid.bench.data.Dataset;
import io.braid.bench.measure.Measurement;
import io.braid.bench.measure.Times;
import io.braid.bench.report.Table;
import io.braid.testkit.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;

/** Seeded joins over sizes, overlap, skew, indexes, keys and limits. Braid's own choice runs beside the stock driver and beside a forced speed-up. */
final class SweepBenchmark {
    private static final Table MISSES = new Table(
            "The sweep's joins that took over twice the best way's time, plus 20 ms",
            List.of("Server", "Join", "As typed", "Sped up", "Braid's choice"));
    private static final Table SUMMARY =
            new Table("The sweep", List.of("Server", "Joins", "Over the bar", "Median ratio", "Worst ratio", "Result"));
    private static final int DATASETS = 40;
    private static final int DOMAIN = 100_000_000;
    private static final double MOST_MATCHES = 3e6;
    private static final Duration ALLOWANCE = Duration.ofMillis(20);
    private static final Duration LONG = Duration.ofMillis(300);
    private static final String ON = "p.x BETWEEN r.lo AND r.hi";
    private static final List<String> FORMS = List.of(
            "SELECT r.id % 10, COUNT(*) FROM sweep_points p JOIN sweep_ranges r ON " + ON + " GROUP BY 1",
            "SELECT p.id, r.id FROM sweep_points p JOIN sweep_ranges r ON " + ON,
            "SELECT COUNT(r.id) FROM sweep_points p LEFT JOIN sweep_ranges r ON " + ON,
            "SELECT COUNT(*) FROM sweep_points p JOIN sweep_ranges r ON p.k = r.k AND " + ON,
            "SELECT COUNT(*) FROM sweep_points p WHERE EXISTS (SELECT 1 FROM sweep_ranges r WHERE " + ON + ")",
            "SELECT 1 FROM sweep_points p JOIN sweep_ranges r ON " + ON + " LIMIT 100",
            "SELECT COUNT(*) FROM sweep_points p JOIN sweep_ranges r ON " + ON + " WHERE p.id % 500 < 1",
            "SELECT COUNT(*) FROM sweep_points p JOIN sweep_ranges r ON " + ON + " WHERE p.id - p.id = 0");
    private static final int FORMS_PER_DATASET = 5;

    private SweepBenchmark() {}

    /** {@code depth} is how many ranges hold a typical point. */
    private record Shape(
            int points, int ranges, int depth, boolean isSkewed, int keys, String index, boolean isAnalysed) {
        static Shape random(Random random) {
            int points = pick(random, List.of(10, 1_000, 30_000, 200_000));
            int ranges = pick(random, List.of(10, 300, 5_000, 50_000));
            int depth = (int) Math.min(Math.min(ranges, MOST_MATCHES / points), pick(random, List.of(1, 1, 10, 300)));
            return new Shape(
                    points,
                    ranges,
                    depth,
                    random.nextInt(3) == 0,
                    pick(random, List.of(3, 100, 5_000)),
                    pick(random, List.of("", "", "sweep_points (x)", "sweep_ranges (lo, hi)", "sweep_ranges (k)")),
                    random.nextInt(4) > 0);
        }

        void load(Statement statement, Engine engine) throws SQLException {
            long step = DOMAIN / ranges;
            statement.execute("DROP TABLE IF EXISTS sweep_points, sweep_ranges");
            statement.execute("CREATE TABLE sweep_points AS SELECT id, id % " + keys + " AS k, ip % "
                    + (isSkewed ? DOMAIN / 100 : DOMAIN) + " AS x FROM hits WHERE id <= " + points);
            statement.execute("CREATE TABLE sweep_ranges AS SELECT id, id % " + keys + " AS k, (id - " + depth + ") * "
                    + step + " AS lo, id * " + step + " - 1 AS hi FROM hits WHERE id <= " + ranges);
            if (!index.isEmpty()) {
                statement.execute("CREATE INDEX sweep_index ON " + index);
            }
            if (isAnalysed) {
                statement.execute((engine == Engine.POSTGRES ? "VACUUM ANALYZE" : "ANALYZE TABLE")
                        + " sweep_points, sweep_ranges");
            }
        }

        private static <T> T pick(Random random, List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }

    static void run(BenchmarkContext context, Dataset data) throws Exception {
        Random random = new Random(1);
        List<Double> ratios = new ArrayList<>();
        try (Connection stock = data.stock();
                Connection braid = data.braid();
                Statement statement = stock.createStatement()) {
            for (int dataset = 0; dataset < DATASETS; dataset++) {
                Shape shape = Shape.random(random);
                shape.load(statement, data.engine());
                List<String> forms = new ArrayList<>(FORMS);
                Collections.shuffle(forms, random);
                for (String sql : forms.subList(0, FORMS_PER_DATASET)) {
                    Measurement forced = best(() ->
                            new AnyQuery(sql.replaceFirst("SELECT", "SELECT /*+ RANGE_JOIN(r, 1) */")).read(braid));
                    Measurement chosen = best(() -> new AnyQuery(sql).read(braid));
                    Duration patience = Duration.ofSeconds(1 + forced.total().toSeconds());
                    Measurement typed = best(() -> new AnyQuery(sql).readWithin(stock, patience));
                    if (!chosen.checksum().equals(forced.checksum())
                            || (!typed.total().equals(patience)
                                    && !typed.checksum().equals(chosen.checksum()))) {
                        throw new IllegalStateException("The ways disagree on " + sql + " over " + shape);
                    }
                    double ratio = Times.ratio(
                            chosen.total().minus(ALLOWANCE), Collections.min(List.of(typed.total(), forced.total())));
                    ratios.add(Math.max(0, ratio));
                    if (ratio > 2) {
                        context.report()
                                .add(
                                        MISSES,
                                        List.of(
                                                data.serverName(),
                                                sql + " over " + shape,
                                                Times.format(typed.total()),
                                                Times.format(forced.total()),
                                                Times.format(chosen.total())));
                    }
                }
            }
        }
        Collections.sort(ratios);
        long misses = ratios.stream().filter(ratio -> ratio > 2).count();
        context.report()
                .judge(
                        SUMMARY,
                        List.of(
                                data.serverName(),
                                String.valueOf(ratios.size()),
                                String.valueOf(misses),
                                String.format(Locale.ROOT, "%.2f", ratios.get(ratios.size() / 2)),
                                String.format(Locale.ROOT, "%.2f", ratios.get(ratios.size() - 1))),
                        misses == 0);
    }

    /** The quickest of three laps, or one long one. */
    private static Measurement best(Callable<Measurement> lap) throws Exception {
        Measurement best = lap.call();
        for (int more = 0; more < 2 && best.total().compareTo(LONG) < 0; more++) {
            Measurement next = lap.call();
            best = next.total().compareTo(best.total()) < 0 ? next : best;
        }
        return best;
    }
}
