package io.braid.bench.suite;

import io.braid.bench.data.AnyQuery;
import io.braid.bench.data.Dataset;
import io.braid.bench.data.Inserts;
import io.braid.bench.data.Query;
import io.braid.bench.measure.Contender;
import io.braid.bench.measure.Lap;
import io.braid.bench.measure.Laps;
import io.braid.bench.report.Bar;
import io.braid.bench.report.Table;
import io.braid.testkit.Engine;
import io.braid.testkit.JdbcUrl;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;

/** Joins of the hits in PostgreSQL to tables in MySQL. */
final class FederationBenchmarks {
    private static final Table TIMES = Table.judged("Across two servers", "Reading the inputs", "Braid");
    private static final Table BYTES =
            new Table("Keys sent to the large side", List.of("Work", "Read from PostgreSQL", "Bar", "Result"));
    private static final int KEYS = 300;
    private static final int MOST_BYTES = 1_000_000;

    private FederationBenchmarks() {}

    static List<Benchmark> all() {
        List<Engine> postgres = List.of(Engine.POSTGRES);
        return List.of(
                Benchmark.on(postgres, "cross-country", FederationBenchmarks::perCountry),
                Benchmark.on(postgres, "cross-keys", FederationBenchmarks::byKey));
    }

    /** A connection to PostgreSQL on which MySQL is the catalog {@code my}. */
    static Connection connect(JdbcUrl postgres, JdbcUrl mysql) throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("braid.catalog.my.url", mysql.text());
        return DriverManager.getConnection(JdbcUrl.throughBraid(postgres.text()), properties);
    }

    private static void perCountry(Lab lab, Dataset hits) throws Exception {
        Dataset ranges = lab.dataset(Engine.MYSQL);
        AnyQuery query =
                RewriteBenchmarks.perCountry("hits", "my." + ranges.url().database() + ".geo");
        try (Connection postgres = hits.stock();
                Connection mysql = ranges.stock();
                Connection braid = connect(hits.url(), ranges.url())) {
            List<Laps> laps = lab.race()
                    .run(
                            new Contender("inputs", () -> points(postgres).then(Query.RANGES.read(mysql))),
                            new Contender("Braid", () -> query.read(braid)));
            laps.get(1).requireRows(RewriteBenchmarks.expectedPerCountry(postgres));
            lab.report()
                    .judge(
                            TIMES,
                            "Hits in " + hits.serverName() + " per country in " + ranges.serverName(),
                            laps.get(0).median(),
                            laps.get(1).median(),
                            Bar.atMostAsLong(2).withGoal(1));
        }
    }

    private static Lap points(Connection postgres) throws SQLException {
        try (Statement statement = postgres.createStatement()) {
            return Lap.reading(() -> statement.executeQuery("SELECT ip FROM hits"), row -> row.getLong(1));
        }
    }

    private static void byKey(Lab lab, Dataset hits) throws Exception {
        Dataset other = lab.dataset(Engine.MYSQL);
        long step = hits.rows() / KEYS;
        try (Connection mysql = other.stock();
                Statement statement = mysql.createStatement();
                Distance counted = Distance.to(hits);
                Connection stock = hits.stock();
                Connection braid = connect(counted.data().url(), other.url())) {
            statement.execute("DROP TABLE IF EXISTS flagged");
            statement.execute("CREATE TABLE flagged (hit_id BIGINT PRIMARY KEY)");
            Inserts.insert(mysql, "flagged", KEYS, i -> List.of((i + 1) * step));
            Lap lap = new AnyQuery("SELECT h.* FROM my." + other.url().database()
                            + ".flagged f JOIN hits h ON h.id = f.hit_id")
                    .read(braid);
            new Laps("Braid", List.of(lap))
                    .requireRows(new AnyQuery("SELECT * FROM hits WHERE id % " + step + " = 0 AND id <= " + KEYS * step)
                            .read(stock)
                            .checksum());
            long bytes = counted.relay().bytesFromServer();
            lab.report()
                    .judge(
                            BYTES,
                            List.of(KEYS + " MySQL rows joined by key to the hits", bytes / 1000 + " kB", "under 1 MB"),
                            bytes < MOST_BYTES);
        }
    }
}
