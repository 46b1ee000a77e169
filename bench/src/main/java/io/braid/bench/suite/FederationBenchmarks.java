package io.braid.bench.suite;

import io.braid.bench.data.AnyQuery;
import io.braid.bench.data.Dataset;
import io.braid.bench.data.Inserts;
import io.braid.bench.data.Query;
import io.braid.bench.measure.Checksum;
import io.braid.bench.measure.ChildJvm;
import io.braid.bench.measure.Measurement;
import io.braid.bench.measure.Measurements;
import io.braid.bench.measure.Subject;
import io.braid.bench.measure.Times;
import io.braid.bench.report.Bar;
import io.braid.bench.report.Table;
import io.braid.testkit.Engine;
import io.braid.testkit.JdbcUrl;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Properties;

/** Joins of the hits in PostgreSQL to tables in MySQL. */
final class FederationBenchmarks {
    private static final Table TIMES = Table.judged("Across two servers", "Reading the inputs", "Braid");
    private static final Table BYTES =
            new Table("Keys sent to the large side", List.of("Work", "Read from PostgreSQL", "Bar", "Result"));
    private static final Table LANDING = Table.judged("Landing a catalog's rows", "The stock driver's read", "Braid");
    private static final int GROWTH = 10;
    private static final int KEYS = 300;
    private static final int MOST_BYTES = 1_000_000;
    private static final Table PREVIEWS =
            Table.judged("The first rows of a join across two servers", "The stock driver's scan of one side", "Braid");

    private FederationBenchmarks() {}

    static List<Benchmark> all() {
        List<Engine> postgres = List.of(Engine.POSTGRES);
        return List.of(
                Benchmark.on(postgres, "cross-country", FederationBenchmarks::perCountry),
                Benchmark.on(postgres, "cross-keys", FederationBenchmarks::byKey),
                Benchmark.onEachServer("cross-limit", FederationBenchmarks::preview),
                Benchmark.on(postgres, "cross-land", FederationBenchmarks::land),
                Benchmark.on(postgres, "cross-heap", FederationBenchmarks::inSmallHeap));
    }

    /** A connection on which the other server is the catalog {@code my}. */
    static Connection connect(JdbcUrl own, JdbcUrl other) throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("braid.catalog.my.url", other.text());
        return DriverManager.getConnection(JdbcUrl.throughBraid(own.text()), properties);
    }

    private static void perCountry(BenchmarkContext context, Dataset hits) throws Exception {
        Dataset ranges = context.dataset(Engine.MYSQL);
        AnyQuery query =
                RewriteBenchmarks.perCountry("hits", "my." + ranges.url().database() + ".geo");
        try (Connection postgres = hits.stock();
                Connection mysql = ranges.stock();
                Connection braid = connect(hits.url(), ranges.url())) {
            List<Measurements> laps = context.race()
                    .run(
                            new Subject("inputs", () -> points(postgres).then(Query.RANGES.read(mysql))),
                            new Subject("Braid", () -> query.read(braid)));
            laps.get(1).requireRows(RewriteBenchmarks.expectedPerCountry(postgres));
            context.report()
                    .judge(
                            TIMES,
                            "Hits in " + hits.serverName() + " per country in " + ranges.serverName(),
                            laps.get(0).median(),
                            laps.get(1).median(),
                            Bar.atMostAsLong(2).withGoal(1));
        }
    }

    private static Measurement points(Connection postgres) throws SQLException {
        try (Statement statement = postgres.createStatement()) {
            return Measurement.reading(() -> statement.executeQuery("SELECT ip FROM hits"), row -> row.getLong(1));
        }
    }

    private static void byKey(BenchmarkContext context, Dataset hits) throws Exception {
        Dataset other = context.dataset(Engine.MYSQL);
        long step = hits.rows() / KEYS;
        try (Connection mysql = other.stock();
                Statement statement = mysql.createStatement();
                RemoteDataset counted = RemoteDataset.to(hits);
                Connection stock = hits.stock();
                Connection braid = connect(counted.data().url(), other.url())) {
            statement.execute("DROP TABLE IF EXISTS flagged");
            statement.execute("CREATE TABLE flagged (hit_id BIGINT PRIMARY KEY)");
            Inserts.insert(mysql, "flagged", KEYS, i -> List.of((i + 1) * step));
            Measurement lap = new AnyQuery("SELECT h.* FROM my." + other.url().database()
                            + ".flagged f JOIN hits h ON h.id = f.hit_id")
                    .read(braid);
            new Measurements("Braid", List.of(lap))
                    .requireRows(new AnyQuery("SELECT * FROM hits WHERE id % " + step + " = 0 AND id <= " + KEYS * step)
                            .read(stock)
                            .checksum());
            long bytes = counted.relay().bytesFromServer();
            context.report()
                    .judge(
                            BYTES,
                            List.of(KEYS + " MySQL rows joined by key to the hits", bytes / 1000 + " kB", "under 1 MB"),
                            bytes < MOST_BYTES);
        }
    }

    private static void preview(BenchmarkContext context, Dataset own) throws Exception {
        boolean isOnPostgres = own.engine() == Engine.POSTGRES;
        Dataset other = context.dataset(isOnPostgres ? Engine.MYSQL : Engine.POSTGRES);
        String table = "my." + (isOnPostgres ? other.url().database() : "public") + ".hits";
        try (Connection stock = own.stock();
                Connection braid = connect(own.url(), other.url())) {
            Duration scan = context.longRace()
                    .run(new Subject("scan", () -> Query.SCAN.read(stock)))
                    .get(0)
                    .median();
            for (String join : List.of("JOIN", "LEFT JOIN")) {
                AnyQuery query =
                        new AnyQuery("SELECT * FROM hits h " + join + " " + table + " o ON o.id = h.id LIMIT 200");
                Measurements laps = context.race()
                        .run(new Subject("Braid", () -> query.read(braid)))
                        .get(0);
                if (laps.laps().get(0).checksum().rows() != 200) {
                    throw new IllegalStateException(
                            "The preview gave " + laps.laps().get(0).checksum());
                }
                context.report()
                        .judge(
                                PREVIEWS,
                                own.serverName() + ": `" + join + " … LIMIT 200`",
                                scan,
                                laps.median(),
                                Bar.atMostAsLong(0.1).withGoal(0.02));
            }
        }
    }

    private static void land(BenchmarkContext context, Dataset own) throws Exception {
        Dataset other = context.dataset(Engine.MYSQL);
        try (Connection mysql = other.stock();
                Connection postgres = own.stock();
                Statement cleaner = postgres.createStatement();
                Connection braid = connect(own.url(), other.url());
                Statement statement = braid.createStatement()) {
            List<Measurements> laps = context.longRace()
                    .run(new Subject("stock", () -> Query.SCAN.read(mysql)), new Subject("Braid", () -> {
                        cleaner.execute("DROP TABLE IF EXISTS landed");
                        return Measurement.timing(() -> new Checksum(
                                statement.executeUpdate("CREATE TABLE landed AS "
                                        + Query.SCAN
                                                .sql()
                                                .replace(
                                                        "hits",
                                                        "my." + other.url().database() + ".hits")),
                                0));
                    }));
            try (Statement check = postgres.createStatement()) {
                laps.get(0)
                        .requireRows(Measurement.reading(
                                        () -> check.executeQuery(
                                                Query.SCAN.sql().replace("hits", "landed")),
                                        Query.SCAN)
                                .checksum());
            }
            cleaner.execute("DROP TABLE landed");
            context.report()
                    .judge(
                            LANDING,
                            "CREATE TABLE AS of the hits in " + other.serverName(),
                            laps.get(0).median(),
                            laps.get(1).median(),
                            Bar.atMostAsLong(2));
        }
    }

    /** DuckDB computes the sum. Only the own server has the other aggregates, so for those all the rows go there. */
    private static void inSmallHeap(BenchmarkContext context, Dataset own) throws Exception {
        Dataset large = context.dataset(Engine.MYSQL, GROWTH * own.rows());
        Table table = new Table("A catalog's large table in a 256 MB heap", List.of("Work", "Time", "Bar", "Result"));
        for (String aggregate : List.of("sum(l.bytes)", "bit_or(l.bytes), stddev(l.bytes) > 0")) {
            String sql = "SELECT count(*), " + aggregate + " FROM %s l LEFT JOIN hits h ON h.id = l.id + 0";
            try (ChildJvm child = ChildJvm.start(
                            List.of(own.url(), large.url()),
                            List.of(
                                    "-Xmx256m",
                                    "-XX:+ExitOnOutOfMemoryError",
                                    "-cp",
                                    System.getProperty("java.class.path"),
                                    Child.class.getName(),
                                    sql.formatted("my." + large.url().database() + ".hits")));
                    Connection mysql = large.stock()) {
                Measurement lap = child.lap();
                Checksum expected = new AnyQuery(
                                "SELECT count(*), " + aggregate.replace("stddev(l.bytes) > 0", "'t'") + " FROM hits l")
                        .read(mysql)
                        .checksum();
                context.report()
                        .judge(
                                table,
                                List.of(
                                        String.format(
                                                Locale.ROOT,
                                                "%,d rows joined, for %s",
                                                large.rows(),
                                                aggregate.split("\\(", -1)[0]),
                                        Times.format(lap.total()),
                                        "the right rows"),
                                lap.checksum().equals(expected));
            }
        }
    }

    static final class Child {
        private Child() {}

        public static void main(String[] arguments) throws Exception {
            try (Connection braid = connect(ChildJvm.url(), ChildJvm.urls().get(1))) {
                ChildJvm.serve(() -> new AnyQuery(arguments[0]).read(braid));
            }
        }
    }
}
