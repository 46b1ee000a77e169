package io.braid.bench.suite;

import io.braid.bench.data.AnyQuery;
import io.braid.bench.data.Dataset;
import io.braid.bench.data.ExtraTables;
import io.braid.bench.data.GeoRanges;
import io.braid.bench.data.Query;
import io.braid.bench.measure.Checksum;
import io.braid.bench.measure.InterleavedRuns;
import io.braid.bench.measure.Measurements;
import io.braid.bench.measure.Subject;
import io.braid.bench.measure.Times;
import io.braid.bench.report.Bar;
import io.braid.bench.report.Table;
import io.braid.testkit.Engine;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.postgresql.PGConnection;

/** Range joins that the source runs with a bucket equality. */
final class RewriteBenchmarks {
    private static final Table ADDRESSES = Table.judged("A range join on addresses", "Reading the inputs", "Braid");
    private static final Table PER_COUNTRY = Table.judged("Hits per country", "Baseline", "Braid");
    private static final Table FEW =
            new Table("Few points", List.of("Server", "Points", "Index", "As typed", "Braid", "Result"));
    private static final Table LIMIT =
            new Table("Hits per country in DuckDB, on data that it already holds", List.of("Query", "Time"));
    private static final int SAMPLE_POINTS = 100;
    // As typed is stopped after this, which then counts as its time.
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private RewriteBenchmarks() {}

    static List<Benchmark> all() {
        List<Engine> postgres = List.of(Engine.POSTGRES);
        return List.of(
                Benchmark.on(postgres, "ipv6", RewriteBenchmarks::ipv6),
                Benchmark.on(postgres, "country-expert", RewriteBenchmarks::againstExpert),
                Benchmark.onEachServer("country", RewriteBenchmarks::againstAsTyped),
                Benchmark.on(List.of(Engine.MYSQL), "country-read", RewriteBenchmarks::againstRead),
                Benchmark.onEachServer("few-points", RewriteBenchmarks::fewPoints),
                Benchmark.onEachServer("keyed-join", RewriteBenchmarks::keyedJoin),
                Benchmark.on(postgres, "country-duckdb", RewriteBenchmarks::duckDb));
    }

    static AnyQuery perCountry(String points, String ranges) {
        return new AnyQuery("SELECT g.country, COUNT(*) FROM " + points + " h JOIN " + ranges
                + " g ON h.ip BETWEEN g.ipstart AND g.ipend GROUP BY g.country");
    }

    /** A server that hashes the key is quick as typed. MariaDB does not, and takes minutes. */
    private static void keyedJoin(BenchmarkContext context, Dataset data) throws Exception {
        if (data.serverName().startsWith("MariaDB")) {
            return;
        }
        AnyQuery query = new AnyQuery("SELECT p.lo, COUNT(*) FROM " + ExtraTables.keyedPoints(data) + " e JOIN "
                + ExtraTables.keyedRanges(data)
                + " p ON e.account = p.account AND e.day BETWEEN p.lo AND p.hi GROUP BY p.lo");
        StockAndBraid.overSameRows(new InterleavedRuns(10, 3 * context.race().rounds()), data, query::read, query::read)
                .judge(context.report(), "range join on a selective key", Bar.atMostAsLong(1.25));
    }

    private static void againstRead(BenchmarkContext context, Dataset data) throws Exception {
        StockAndBraid duel = StockAndBraid.run(
                context.race(),
                data,
                stock -> Query.POINTS.read(stock).then(Query.RANGES.read(stock)),
                perCountry("hits", "geo")::read);
        try (Connection stock = data.stock()) {
            duel.braid().requireRows(expectedPerCountry(stock));
        }
        context.report()
                .judge(
                        PER_COUNTRY,
                        data.serverName() + ": against reading its inputs",
                        duel.stock().median(),
                        duel.braid().median(),
                        Bar.atMostAsLong(1.2).withGoal(0.7));
    }

    private static void ipv6(BenchmarkContext context, Dataset data) throws Exception {
        ExtraTables.ipv6(data);
        StockAndBraid duel = StockAndBraid.run(
                context.longRace(),
                data,
                stock -> new AnyQuery("SELECT id, ip FROM hits6")
                        .read(stock)
                        .then(new AnyQuery("SELECT ipstart, ipend, country FROM geo6").read(stock)),
                perCountry("hits6", "geo6")::read);
        context.report()
                .judge(
                        ADDRESSES,
                        "hits per country on the real IPv6 ranges, as `inet`",
                        duel.stock().median(),
                        duel.braid().median(),
                        Bar.atMostAsLong(10));
    }

    private static void againstExpert(BenchmarkContext context, Dataset data) throws Exception {
        AnyQuery lateral = new AnyQuery(
                "SELECT g.country, COUNT(*) FROM hits h JOIN LATERAL (SELECT * FROM " + ExtraTables.coveredRanges(data)
                        + " WHERE ipstart <= h.ip ORDER BY ipstart DESC LIMIT 1) g ON h.ip <= g.ipend GROUP BY g.country");
        AnyQuery gist = new AnyQuery("SELECT g.country, COUNT(*) FROM hits h JOIN " + ExtraTables.gistRanges(data)
                + " g ON g.span @> h.ip GROUP BY g.country");
        try (Connection stock = data.stock();
                Connection braid = data.braid()) {
            List<Measurements> laps = context.longRace()
                    .overSameRows(
                            new Subject("B-tree", () -> lateral.read(stock)),
                            new Subject("GiST", () -> gist.read(stock)),
                            new Subject("Braid", () -> perCountry("hits", "geo").read(braid)));
            Duration time = laps.get(2).median();
            context.report()
                    .judge(
                            PER_COUNTRY,
                            data.serverName() + ": against a covering B-tree with `LATERAL … LIMIT 1`",
                            laps.get(0).median(),
                            time,
                            Bar.atLeastAsFast(4));
            context.report()
                    .judge(
                            PER_COUNTRY,
                            data.serverName() + ": against a GiST index",
                            laps.get(1).median(),
                            time,
                            Bar.atLeastAsFast(1));
        }
    }

    private static void againstAsTyped(BenchmarkContext context, Dataset data) throws Exception {
        AnyQuery sample = perCountry(ExtraTables.fewPoints(data, SAMPLE_POINTS), "geo");
        AnyQuery catchAll = perCountry("hits", ExtraTables.rangesWithCatchAll(data));
        AnyQuery nested = perCountry("hits", ExtraTables.nestedRanges(data));
        try (Connection stock = data.stock();
                Connection braid = data.braid()) {
            List<Measurements> laps = context.longRace()
                    .run(
                            new Subject("sample as typed", () -> sample.read(stock)),
                            new Subject("Braid", () -> perCountry("hits", "geo").read(braid)),
                            new Subject("catch-all", () -> catchAll.read(braid)),
                            new Subject("nested", () -> nested.read(braid)));
            laps.get(1).requireRows(expectedPerCountry(stock));
            Duration time = laps.get(1).median();
            String server = data.serverName();
            context.report()
                    .judge(
                            PER_COUNTRY,
                            server + ": against as typed, extrapolated from " + SAMPLE_POINTS + " points",
                            laps.get(0).median().multipliedBy(data.rows() / SAMPLE_POINTS),
                            time,
                            Bar.atLeastAsFast(1000));
            context.report()
                    .judge(
                            PER_COUNTRY,
                            server + ": with a catch-all range, against without",
                            time,
                            laps.get(2).median(),
                            Bar.atMostAsLong(3));
            context.report()
                    .judge(
                            PER_COUNTRY,
                            server + ": with every /8 and /16 added, against without",
                            time,
                            laps.get(3).median(),
                            Bar.atMostAsLong(3));
        }
    }

    static Checksum expectedPerCountry(Connection stock) throws SQLException, IOException {
        GeoRanges ranges = GeoRanges.read();
        Map<String, Long> counts = new HashMap<>();
        try (Statement statement = stock.createStatement();
                ResultSet points = statement.executeQuery("SELECT ip FROM hits")) {
            while (points.next()) {
                Optional.ofNullable(ranges.countryOf(points.getLong(1)))
                        .ifPresent(country -> counts.merge(country, 1L, Long::sum));
            }
        }
        return new Checksum(
                counts.size(),
                counts.entrySet().stream()
                        .mapToLong(count -> Checksum.mix(
                                Checksum.mix(0, count.getKey().hashCode()),
                                count.getValue().toString().hashCode()))
                        .sum());
    }

    private static void fewPoints(BenchmarkContext context, Dataset data) throws Exception {
        for (String ranges : List.of("geo", ExtraTables.indexedRanges(data))) {
            for (int points : List.of(1, 100, 10_000)) {
                AnyQuery query = perCountry(ExtraTables.fewPoints(data, points), ranges);
                InterleavedRuns race = points == 1
                        ? new InterleavedRuns(20, 40)
                        : points == 100 ? context.longRace() : new InterleavedRuns(0, 1);
                StockAndBraid duel =
                        StockAndBraid.run(race, data, stock -> query.readWithin(stock, PATIENCE), query::read);
                Duration asTyped = duel.stock().median();
                boolean finished = asTyped.compareTo(PATIENCE) < 0;
                if (finished) {
                    duel.braid().requireRowsOf(duel.stock());
                }
                boolean met = duel.braid()
                                .median()
                                .compareTo(asTyped.multipliedBy(6).dividedBy(5).plusMillis(5))
                        <= 0;
                context.report()
                        .judge(
                                FEW,
                                List.of(
                                        data.serverName(),
                                        String.format(Locale.ROOT, "%,d", points),
                                        ranges.equals("geo") ? "none" : "`(ipstart, ipend)`",
                                        (finished ? "" : "over ") + Times.format(asTyped),
                                        Times.format(duel.braid().median())),
                                met);
            }
        }
    }

    private static void duckDb(BenchmarkContext context, Dataset data) throws Exception {
        AnyQuery asOf = new AnyQuery(
                "SELECT g.country, COUNT(*) FROM hits h ASOF JOIN geo g ON h.ip >= g.ipstart WHERE h.ip <= g.ipend GROUP BY g.country");
        try (Connection stock = data.stock();
                Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
            copy(stock, duck, "hits", "ip", "ip BIGINT");
            copy(stock, duck, "geo", "ipstart, ipend, country", "ipstart BIGINT, ipend BIGINT, country VARCHAR");
            List<Measurements> laps = context.longRace()
                    .overSameRows(
                            new Subject(
                                    "As typed", () -> perCountry("hits", "geo").read(duck)),
                            new Subject("As an `ASOF` join", () -> asOf.read(duck)));
            laps.get(0).requireRows(expectedPerCountry(stock));
            laps.forEach(each -> context.report().add(LIMIT, List.of(each.name(), Times.format(each.median()))));
        }
    }

    private static void copy(Connection stock, Connection duck, String table, String columns, String definition)
            throws SQLException, IOException {
        Path file = Files.createTempFile("braid-bench-", ".csv");
        try (Statement statement = duck.createStatement()) {
            try (Writer out = Files.newBufferedWriter(file)) {
                stock.unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyOut("COPY (SELECT " + columns + " FROM " + table + ") TO STDOUT (FORMAT csv)", out);
            }
            statement.execute("CREATE TABLE " + table + " (" + definition + "); COPY " + table + " FROM '" + file
                    + "' (HEADER false)");
        } finally {
            Files.delete(file);
        }
    }
}
