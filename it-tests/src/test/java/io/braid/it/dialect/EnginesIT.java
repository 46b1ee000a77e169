package io.braid.it.dialect;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.braid.it.Database;
import io.braid.it.Outcome;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.DialectCheck;
import io.braid.testkit.JdbcUrl;
import io.braid.testkit.LocalWarehouse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Braid on a real engine, through its own driver, as the own connection and as a catalog. {@code ./test matrix} names the engine. */
@EnabledIfSystemProperty(named = "warehouse", matches = ".+")
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class EnginesIT {
    private static final String ENGINE = System.getProperty("warehouse", "");
    private static final int ROWS = 40;
    private static final String PARTS = " WITH ('numPartitions' 4, 'snapshot' 'none', 'partitionColumn' '%s'%s)";

    private static final Deque<AutoCloseable> RESOURCES = new ArrayDeque<>();
    private static String url;
    private static Connection stock;
    private static Connection braid;
    private static Database postgres;
    private static Connection across;

    /** A column of the table {@code kinds}, with its value in each row but the last, which is NULL. */
    private record Kind(String name, String type, String postgresType, IntFunction<String> value) {
        String literal(int row, String as) {
            String text = row == ROWS && !name.equals("id") ? "NULL" : "'" + value.apply(row) + "'";
            return "CAST(" + text + " AS " + as + ")";
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** The times cross the hour that New York skips. */
    static List<Kind> keys() {
        LocalDateTime start = LocalDateTime.of(2025, 3, 9, 0, 0, 0, 123_400_000);
        IntFunction<String> time = row -> start.plusMinutes(10L * (row * 7 % ROWS))
                .toString()
                .replace('T', ' ')
                .substring(0, 24);
        int digits = is("firebird") ? 18 : 38;
        List<Kind> kinds = new ArrayList<>(List.of(
                new Kind("id", "INT", "int", String::valueOf),
                new Kind("big", "BIGINT", "bigint", row -> String.valueOf(Long.MAX_VALUE / ROWS * (2 * row - ROWS))),
                new Kind("price", "DECIMAL(9, 2)", "numeric(9, 2)", row -> row * 7 % ROWS + ".25"),
                new Kind(
                        "wide",
                        "DECIMAL(" + digits + ", 2)",
                        "numeric(38, 2)",
                        row -> (10 + row) + "7".repeat(digits - 4) + ".01"),
                new Kind(
                        "born",
                        "DATE",
                        "date",
                        row -> LocalDate.of(1900, 1, 1)
                                .plusDays(row * 7 % ROWS * 999L)
                                .toString()),
                new Kind(
                        "seen",
                        is("spark") ? "TIMESTAMP_NTZ" : is("trino") ? "TIMESTAMP(6)" : "TIMESTAMP",
                        "timestamp",
                        time)));
        if (!is("firebird")) {
            String type = is("spark") ? "TIMESTAMP" : "TIMESTAMP(6) WITH TIME ZONE";
            kinds.add(new Kind(
                    "sent", type, "timestamptz", row -> time.apply(row) + (row % 2 == 0 ? "+05:30" : "-03:00")));
        }
        return kinds;
    }

    static List<Kind> kinds() {
        List<Kind> kinds = new ArrayList<>(keys());
        kinds.addAll(List.of(
                new Kind(
                        "name",
                        is("spark") ? "STRING" : is("trino") ? "VARCHAR" : "VARCHAR(20)",
                        "text",
                        row -> (row % 2 == 0 ? "Zoë " : "ann ") + row),
                new Kind("code", "CHAR(4)", "char(4)", row -> "c" + row),
                new Kind("flag", "BOOLEAN", "boolean", row -> String.valueOf(row % 3 == 0)),
                new Kind("small", "SMALLINT", "smallint", row -> String.valueOf(-row)),
                new Kind("single", is("firebird") ? "FLOAT" : "REAL", "real", row -> row + ".1"),
                new Kind(
                        "ratio",
                        is("spark") ? "DOUBLE" : "DOUBLE PRECISION",
                        "float8",
                        row -> row + ".123456789012E20"),
                new Kind(
                        "bytes",
                        switch (ENGINE) {
                            case "spark" -> "BINARY";
                            case "trino" -> "VARBINARY";
                            case "firebird" -> "VARCHAR(9) CHARACTER SET OCTETS";
                            default -> "bytea";
                        },
                        "bytea",
                        row -> "b" + row)));
        if (!is("spark")) {
            kinds.add(new Kind(
                    "clock", is("trino") ? "TIME(6)" : "TIME", "time", row -> "02:" + (10 + row) + ":00.1234"));
        }
        return kinds;
    }

    @BeforeAll
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    static void start() throws Exception {
        TimeZone before = TimeZone.getDefault();
        RESOURCES.push(() -> TimeZone.setDefault(before));
        TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
        url = System.getenv("BRAID_TEST_WAREHOUSE_URL");
        if (url == null) {
            url = own(new LocalWarehouse(ENGINE, Path.of(System.getenv("BRAID_TEST_WAREHOUSE_BIN"))))
                    .url()
                    .text();
        }
        stock = own(DriverManager.getConnection(url));
        List<String> people = DialectCheck.setup("VARCHAR(20)", "TIMESTAMP");
        create(DialectCheck.TABLE, people);
        create("kinds", setup(Kind::type, is("firebird")));
        postgres = own(Target.POSTGRES.database(DialectCheck.OWN_SETUP, "ANALYZE chosen"));
        Sql.execute(postgres.stock(), setup(Kind::postgresType, false).toArray(String[]::new));
        Properties properties = new Properties();
        properties.setProperty("braid.catalog.pg.url", postgres.url());
        braid = own(DriverManager.getConnection(JdbcUrl.throughBraid(url), properties));
        across = postgres.braid("braid.catalog.wh.url", url);
    }

    @AfterAll
    static void stop() throws Exception {
        while (!RESOURCES.isEmpty()) {
            RESOURCES.pop().close();
        }
    }

    static List<DialectCheck> checks() {
        // An unknown source is asked only for columns.
        return DialectCheck.all().stream()
                .map(check -> is("firebird") && check.federated()
                        ? new DialectCheck(check.name(), true, check.sql(), "Remote: ", check.rows())
                        : check)
                .toList();
    }

    @ParameterizedTest
    @MethodSource("checks")
    void passesTheChecksOfEveryDialect(DialectCheck check) throws SQLException {
        String plan = check.verify(
                check.federated() ? across : braid, stock.getMetaData().getDatabaseProductName(), schema());

        assertThat(plan).contains("Remote: ");
    }

    @Test
    void forwardsByEveryWayOfRunningAQuery() throws SQLException {
        String query = "SELECT * FROM kinds WHERE id = ";
        List<String> expected = Sql.rows(stock, query + 3);

        assertThat(Sql.rows(braid, query + 3)).isEqualTo(expected);
        assertThat(Sql.rows(braid, query + "?", 3)).isEqualTo(expected);
        try (Statement statement = braid.createStatement()) {
            assertThat(statement.execute(query + 3)).isTrue();
            assertThat(Sql.rows(statement.getResultSet())).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @MethodSource("keys")
    void splitsEvenlyByEachKindOfKey(Kind key) throws SQLException {
        String sql = "SELECT * FROM kinds" + PARTS.formatted(key, "");

        assertSame(sql, "Partitions: 4 by");
        String first = Sql.explain(braid, sql)
                .lines()
                .filter(line -> line.contains("Remote: "))
                .findFirst()
                .orElseThrow();
        assertThat(Sql.rows(stock, first.replaceFirst(".*Remote: ", ""))).hasSizeBetween(ROWS / 4 - 2, ROWS / 4 + 2);
    }

    @ParameterizedTest
    @CsvSource({"born, 1950-01-01, 9999-01-01", "seen, 2025-03-09, 2025-03-10", "price, -1e30, 1e30", "big, 0, 1e19"})
    void splitsBetweenTheGivenBounds(String key, String lower, String upper) throws SQLException {
        assertSame(
                "SELECT id FROM kinds"
                        + PARTS.formatted(key, ", 'lowerBound' '%s', 'upperBound' '%s'".formatted(lower, upper)),
                "Partitions: ");
    }

    @ParameterizedTest
    @MethodSource("keys")
    void mergesOnEachKindOfKey(Kind key) throws SQLException {
        String order = " ORDER BY " + key + " DESC" + (is("firebird") ? " NULLS LAST" : "");
        String sql = "SELECT * FROM kinds" + PARTS.formatted("price", "") + order;

        if (is("trino") && key.name.equals("sent")) {
            assertAlone(sql, "does not give sent exactly");
        } else {
            assertSame(sql, "Merge");
        }
    }

    @Test
    void splitsAPreparedQuery() throws SQLException {
        assertSame(
                "SELECT id, name FROM kinds k" + PARTS.formatted("seen", "") + " WHERE k.id > ?",
                "Partitions: 4 by",
                5);
    }

    @Test
    void aWarningHasTheSourcesOwnWords() throws SQLException {
        String sql = "SELECT id FROM no_such_table" + PARTS.formatted("id", "");

        assertThat(Sql.explain(braid, sql)).containsPattern("(?i)it said: .*no_such_table");
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "price", "born", "seen"})
    void joinsRangesInMemory(String key) throws SQLException {
        String sql = "SELECT /*+ RANGE_JOIN(b, 1) */ %s FROM kinds a JOIN kinds b ON a.%s >= b.%<s AND a.%<s <= b.%<s";
        Properties properties = new Properties();
        properties.setProperty("braid.snapshot", "none");
        try (Connection joining = DriverManager.getConnection(JdbcUrl.throughBraid(url), properties);
                PlanLog log = PlanLog.open()) {
            String query = sql.formatted("a.*, b.name", key);

            assertThat(Sql.rows(joining, query)).containsExactlyInAnyOrderElementsOf(Sql.rows(stock, query));
            assertThat(log.last()).contains(is("spark") ? "has a range join of its own" : "RangeJoin inner");
        }
    }

    @Test
    void questionsLeaveTheProgramsTransactionAlive() throws SQLException {
        assumeFalse(is("spark"), "It has no transactions");
        try (Connection connection = DriverManager.getConnection(JdbcUrl.throughBraid(url))) {
            connection.setAutoCommit(false);

            for (int run = 0; run < 2; run++) {
                assertThat(Sql.rows(
                                connection,
                                "SELECT id FROM kinds" + PARTS.formatted("id", "") + " WHERE name ILIKE 'ANN%'"))
                        .hasSize(ROWS / 2);
            }
            connection.commit();
        }
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void eachKindOfValueCrossesUnchanged(Kind kind) throws SQLException {
        String sql = "SELECT id, " + kind
                + (kind.name.equals("code") ? "::char(4)" : kind.name.equals("single") ? "::float8" : "")
                + " FROM %s ORDER BY 1";

        assertThat(Sql.rows(across, sql.formatted("wh.kinds")))
                .isEqualTo(Sql.rows(postgres.stock(), sql.formatted("kinds")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*), sum(price), min(born), max(wide) FROM %s WHERE price > 3.3 AND big < 0",
                "SELECT a.id, b.name FROM %s a JOIN %<s b ON b.id = a.id + 1 JOIN chosen c ON c.id = a.id ORDER BY 1",
                "SELECT id FROM %s WHERE wide > 1277777777777777.005 AND born >= '1950-01-01' AND name IN ('ann 3', 'ann 21') ORDER BY 1",
                "SELECT id FROM %s WHERE seen BETWEEN '2025-03-09 02:00' AND '2025-03-09 03:00' ORDER BY 1",
                "SELECT k.id FROM %s k JOIN kinds o USING (wide, born) ORDER BY 1",
                "SELECT id FROM %s ORDER BY born DESC, id LIMIT 3",
                "SELECT flag, count(DISTINCT small), avg(price) FROM %s GROUP BY 1 ORDER BY 1"
            })
    void answersAsPostgresWouldWithTheTable(String sql) throws SQLException {
        List<String> expected = Sql.rows(postgres.stock(), sql.formatted("kinds"));

        assertThat(expected).isNotEmpty();
        for (String table : List.of("wh.kinds", "wh." + schema() + ".KINDS")) {
            assertThat(Sql.rows(across, sql.formatted(table))).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"wh.missing", "wh.missing.kinds"})
    void aMissingTableIsNamed(String table) {
        assertThatThrownBy(() -> Sql.rows(across, "SELECT * FROM " + table))
                .hasMessageContainingAll("There is no table", "missing");
    }

    @Test
    void listsTheCatalogsTables() throws SQLException {
        try (ResultSet tables = across.getMetaData().getTables("wh", schema(), "%", null)) {
            assertThat(Sql.rows(tables))
                    .anyMatch(row -> row.toLowerCase(Locale.ROOT).startsWith("wh|" + schema() + "|kinds|"));
        }
    }

    @Test
    void joinsItsOwnTablesToACatalog() throws SQLException {
        String sql = "SELECT k.id, p.name, k.born FROM kinds k JOIN pg.public.chosen c ON c.id = k.id"
                + " JOIN braid_people p ON p.name <> k.name AND p.id = k.id + 1 WHERE k.id < ? ORDER BY 1";

        assertThat(Sql.rows(braid, sql, 9)).containsExactly("1|JOHN|1919-02-24", "3|joan|1957-06-10");
    }

    @Test
    void isItsOwnCatalog() throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("braid.catalog.wh.url", url);
        try (Connection connection = DriverManager.getConnection(JdbcUrl.throughBraid(url), properties)) {
            assertThat(Sql.rows(connection, "SELECT name FROM wh.kinds WHERE id = ?", 3))
                    .containsExactly("ann 3");
        }
    }

    @Test
    void aTimeFinerThanAMicrosecondSplitsButNeitherMergesNorCrosses() throws SQLException {
        assumeTrue(is("trino"), "The others have none");
        create(
                "fine",
                List.of(
                        "CREATE TABLE fine AS SELECT n, CAST(format('2025-01-0%d 00:00:00.00000000000%d', n % 5 + 1, n) AS TIMESTAMP(12)) AS t"
                                + " FROM UNNEST(sequence(0, 9)) AS s (n)"));
        String sql = "SELECT * FROM fine" + PARTS.formatted("t", "");

        assertSame(sql, "Partitions: 4 by");
        assertAlone(sql + " ORDER BY t", "does not give t exactly");
        assertThat(Sql.rows(across, "SELECT t FROM wh.fine WHERE n = 0")).containsExactly("2025-01-01 00:00:00");
        assertThatThrownBy(() -> Sql.rows(across, "SELECT t FROM wh.fine")).hasMessageContaining("without loss");
    }

    private static void assertSame(String sql, String plan, Object... parameters) throws SQLException {
        run(sql, parameters).assertRan(plan);
    }

    private static void assertAlone(String sql, String reason) throws SQLException {
        assertThat(run(sql).warnings()).singleElement().asString().contains("not followed", reason);
    }

    /** Checks the rows against the stock driver's. Hive's has too little metadata for {@link Outcome#sameAs}. */
    private static Outcome run(String sql, Object... parameters) throws SQLException {
        List<String> expected = Sql.rows(stock, sql.replaceFirst(" WITH \\('[^)]*\\)", ""), parameters);
        try (PlanLog log = PlanLog.open()) {
            Outcome outcome = Sql.query(
                    braid,
                    sql,
                    result -> {
                        SQLWarning warning = result.getStatement().getWarnings();
                        return new Outcome(
                                Sql.rows(result),
                                "",
                                warning == null ? List.of() : List.of(warning.getMessage()),
                                log.last());
                    },
                    parameters);
            assertThat(sql.contains("ORDER BY") ? outcome.rows() : outcome.sortedRows())
                    .as(outcome.plan())
                    .isNotEmpty()
                    .isEqualTo(
                            sql.contains("ORDER BY")
                                    ? expected
                                    : expected.stream().sorted().toList());
            return outcome;
        }
    }

    private static List<String> setup(Function<Kind, String> type, boolean lacksValues) {
        String columns =
                kinds().stream().map(kind -> kind + " " + type.apply(kind)).collect(joining(", "));
        String rows = IntStream.rangeClosed(1, ROWS)
                .mapToObj(row -> kinds().stream()
                        .map(kind -> kind.literal(row, type.apply(kind)))
                        .collect(joining(", ")))
                .map(row -> lacksValues ? "SELECT " + row + " FROM rdb$database" : "(" + row + ")")
                .collect(joining(lacksValues ? " UNION ALL " : ", ", lacksValues ? "" : "VALUES ", ""));
        return List.of("CREATE TABLE kinds (" + columns + ")", "INSERT INTO kinds " + rows);
    }

    private static void create(String table, List<String> statements) throws SQLException {
        for (String sql : statements) {
            boolean creates = sql.startsWith("CREATE");
            Sql.execute(stock, creates && is("spark") ? sql + " USING parquet" : sql);
            if (creates) {
                RESOURCES.push(() -> Sql.execute(stock, "DROP TABLE " + table));
            }
        }
    }

    private static String schema() {
        return switch (ENGINE) {
            case "redshift" -> "public";
            case "firebird" -> "main";
            default -> "default";
        };
    }

    private static boolean is(String engine) {
        return ENGINE.equals(engine);
    }

    private static <T extends AutoCloseable> T own(T resource) {
        RESOURCES.push(resource);
        return resource;
    }
}
