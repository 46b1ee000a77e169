package io.braid.spark;

import static io.braid.spark.Cluster.SPARK;
import static io.braid.spark.Cluster.sortedRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.testkit.Engine;
import io.braid.testkit.JdbcUrl;
import io.braid.testkit.Server;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 3, unit = TimeUnit.MINUTES)
class ScanIT {
    private static final int ROWS = 100_000;
    private static final String DATABASE =
            "braid_" + UUID.randomUUID().toString().substring(0, 8);
    private static final Map<Engine, Server> SERVERS = new EnumMap<>(Engine.class);

    @BeforeAll
    static void makeTables() throws SQLException {
        for (Engine engine : Engine.values()) {
            SERVERS.put(engine, engine.server());
            SERVERS.get(engine).createDatabase(DATABASE);
            makeTable(engine, "sales");
        }
    }

    @AfterAll
    static void dropTables() throws SQLException {
        for (Server server : SERVERS.values()) {
            try (server) {
                server.dropDatabase(DATABASE);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, auto, true", "MYSQL, auto, false", "MYSQL, none, true"})
    void givesTheRowsAndTypesOfSparksOwnSource(Engine engine, String snapshot, boolean divided) {
        Dataset<Row> braid =
                read("braid", engine, "sales").option("snapshot", snapshot).load();
        Dataset<Row> jdbc = read("jdbc", engine, "sales").load();
        assertThat(braid.schema()).isEqualTo(jdbc.schema());
        assertThat(braid.rdd().getNumPartitions() > 1).isEqualTo(divided);
        assertThat(digest(braid)).isEqualTo(digest(jdbc));
        assertThat(braid.count()).isEqualTo(ROWS);
    }

    /** The first columns take Braid's own conversion, and with the last ones Spark's. */
    @Test
    void oddValuesAndTypesAreThoseOfSparksOwnSource() throws SQLException {
        execute(
                Engine.POSTGRES,
                "CREATE TABLE odd (i int, l bigint, f float8, n numeric(18, 3), wide numeric, s text, d date, t timestamp, z timestamptz, a int[], b bytea)",
                """
                INSERT INTO odd VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
                  (-1, -9223372036854775808, 'NaN', -999999999999999.999, 1.5, '😀', '1500-02-28', '1500-02-28 01:02:03.000004', 'infinity', '{1,NULL}', 'x'),
                  (0, 0, '-0', 0, 1e19, '', '1969-12-31', '1969-12-31 23:59:59.999999', '2025-03-30 02:30:00.1234+02', '{}', '')""");
        for (String columns : List.of("i, l, f, n, wide, s, d, t, z", "*")) {
            String[] list = columns.split(", ", -1);
            assertThat(read("braid", Engine.POSTGRES, "odd")
                            .load()
                            .selectExpr(list)
                            .toJSON()
                            .collectAsList())
                    .hasSize(3)
                    .isEqualTo(read("jdbc", Engine.POSTGRES, "odd")
                            .load()
                            .selectExpr(list)
                            .toJSON()
                            .collectAsList());
        }
    }

    /** MySQL's collation ignores case, so a source that was trusted with these would give other rows. */
    @ParameterizedTest
    @EnumSource
    void filtersKeepSparksMeaning(Engine engine) {
        Dataset<Row> unfiltered = read("jdbc", engine, "sales").load().localCheckpoint();
        for (String filter : List.of(
                "name = 'ann' OR name IS NULL",
                "name <> 'ann' AND name > 'B'",
                "name LIKE 'A%' OR name IN ('it\\'s', 'é')",
                "NOT (amount IN (1.25, 2.5) OR id > 500) AND day >= DATE '2025-01-05'",
                "seen < TIMESTAMP '2025-01-03 12:00:00' OR seen = TIMESTAMP '2025-01-09 12:00:00'")) {
            assertThat(digest(read("braid", engine, "sales").load().where(filter)))
                    .as(filter)
                    .isEqualTo(digest(unfiltered.where(filter)))
                    .noneMatch(digest -> digest.startsWith("0|"));
        }
    }

    /** Any other column or row of this view is an error. */
    @Test
    void filtersAndColumnsReachTheServer() throws SQLException {
        execute(
                Engine.POSTGRES,
                "CREATE VIEW fragile AS SELECT id, 1 / (id - id) AS never, 1 / sign(greatest(0, 4 - id)) AS early FROM sales");
        assertThat(sortedRows(read("braid", Engine.POSTGRES, "fragile")
                        .load()
                        .where("id < 3")
                        .select("id", "early")))
                .containsExactly("1|1.0", "2|1.0");
    }

    @Test
    void aTaskThatIsRetriedOnAnotherExecutorSeesTheSameSnapshot(@TempDir Path directory) throws SQLException {
        makeTable(Engine.POSTGRES, "changing");
        String url = url(Engine.POSTGRES);
        String marker = directory.resolve("died").toString();
        long self = ProcessHandle.current().pid();
        MapPartitionsFunction<Row, Long> deleteAndDie = rows -> {
            if (TaskContext.getPartitionId() == 0 && new File(marker).createNewFile()) {
                try (Connection connection = DriverManager.getConnection(url)) {
                    connection.createStatement().execute("DELETE FROM changing WHERE id % 2 = 0");
                }
                assertThat(ProcessHandle.current().pid()).isNotEqualTo(self);
                Runtime.getRuntime().halt(1);
            }
            long count = 0;
            for (; rows.hasNext(); rows.next()) {
                count++;
            }
            return List.of(count).iterator();
        };
        Dataset<Row> table = read("braid", Engine.POSTGRES, "changing").load();
        List<Long> counts = table.mapPartitions(deleteAndDie, Encoders.LONG()).collectAsList();

        assertThat(Path.of(marker)).exists();
        assertThat(counts).hasSizeGreaterThan(1);
        assertThat(counts.stream().mapToLong(count -> count).sum()).isEqualTo(ROWS);
        assertThat(table.count()).as("a new query").isEqualTo(ROWS / 2);
    }

    @Test
    void aPlanThatCannotSeeItsSnapshotAnyMoreFails() throws Exception {
        makeTable(Engine.POSTGRES, "brief");
        Dataset<Row> rewritten = read("braid", Engine.POSTGRES, "brief")
                .option("numPartitions", 2)
                .load()
                .select("id");
        assertThat(rewritten.collectAsList()).hasSize(ROWS);
        // That this does not wait shows that the snapshot holds no lock.
        execute(Engine.POSTGRES, "VACUUM FULL brief");
        assertThatThrownBy(rewritten::collectAsList).hasMessageContaining("brief was altered");

        var expiring = read("braid", Engine.POSTGRES, "brief")
                .option("numPartitions", 2)
                .option("snapshotTimeout", 3)
                .load()
                .rdd();
        assertThat(expiring.count()).isEqualTo(ROWS);
        TimeUnit.SECONDS.sleep(4);
        assertThatThrownBy(expiring::count).hasMessageContaining("snapshotTimeout");
    }

    @Test
    void aPartitionAttachedAfterTheSnapshotIsLeftOutOrFailsTheTask() throws SQLException {
        execute(
                Engine.POSTGRES,
                "CREATE TABLE parted (id int) PARTITION BY RANGE (id)",
                "CREATE TABLE early PARTITION OF parted FOR VALUES FROM (1) TO (11)",
                "INSERT INTO parted SELECT generate_series(1, 10)",
                "CREATE TABLE late AS SELECT 11 AS id",
                "CREATE VIEW over_parted AS SELECT * FROM parted");
        var scans = Stream.of("parted", "over_parted")
                .map(table -> read("braid", Engine.POSTGRES, table)
                        .option("numPartitions", 2)
                        .option("partitionColumn", "id")
                        .load()
                        .rdd())
                .toList();
        scans.forEach(scan -> assertThat(scan.count()).isEqualTo(10));

        execute(Engine.POSTGRES, "ALTER TABLE parted ATTACH PARTITION late DEFAULT");

        assertThat(scans.get(0).count()).isEqualTo(10);
        assertThatThrownBy(scans.get(1)::count).hasMessageContaining("late was attached");
    }

    @Test
    void takesAQueryAndNamesBadOptions() {
        DataFrameReader reader = SPARK.read().format("braid").option("url", JdbcUrl.throughBraid(url(Engine.MYSQL)));
        assertThatThrownBy(reader::load).hasMessageContaining("dbtable or query");
        Dataset<Row> rows = reader.option("query", "SELECT count(*) AS n FROM sales WHERE name ILIKE 'ANN' -- both\n;")
                .load();
        assertThat(sortedRows(rows)).containsExactly("40000");
        assertThat(rows.queryExecution().toString()).doesNotContain("password");
        assertThatThrownBy(reader.option("numPartitions", "many")::load).hasMessageContaining("numPartitions", "many");
    }

    private static List<String> digest(Dataset<Row> rows) {
        return sortedRows(rows.agg(functions.count("id"), functions.expr("bit_xor(xxhash64(*))")));
    }

    private static DataFrameReader read(String format, Engine engine, String table) {
        return SPARK.read().format(format).option("url", url(engine)).option("dbtable", table);
    }

    private static String url(Engine engine) {
        return SERVERS.get(engine).url().withDatabase(DATABASE).text();
    }

    private static void makeTable(Engine engine, String name) throws SQLException {
        boolean postgres = engine == Engine.POSTGRES;
        String digits = "(SELECT 0 AS d"
                + IntStream.range(1, 10).mapToObj(d -> " UNION ALL SELECT " + d).collect(Collectors.joining()) + ")";
        String days = postgres ? " + MOD(i, 30) * INTERVAL '1' DAY" : " + INTERVAL MOD(i, 30) DAY";
        execute(
                engine,
                "CREATE TABLE " + name + " (id INT PRIMARY KEY, name VARCHAR(9), amount DECIMAL(9, 2), day DATE, seen "
                        + (postgres ? "TIMESTAMP" : "DATETIME") + ", note VARCHAR(99))",
                """
                INSERT INTO %1$s
                SELECT i, CASE MOD(i, 5) WHEN 0 THEN 'ann' WHEN 1 THEN 'Ann' WHEN 2 THEN 'it''s' WHEN 3 THEN 'é' END,
                       NULLIF(MOD(i, 9), 0) * 1.25, DATE '2025-01-01'%2$s, TIMESTAMP '2025-01-01 12:00:00'%2$s, REPEAT('x', 99)
                FROM (SELECT 1 + a.d + 10 * b.d + 100 * c.d + 1000 * e.d + 10000 * f.d AS i
                      FROM %3$s a, %3$s b, %3$s c, %3$s e, %3$s f) numbers""".formatted(name, days, digits),
                (postgres ? "ANALYZE " : "ANALYZE TABLE ") + name);
    }

    private static void execute(Engine engine, String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url(engine));
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }
}
