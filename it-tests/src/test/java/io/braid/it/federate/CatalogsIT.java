package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.Jars;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.LogRecord;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a connection with other catalogs behaves as JDBC. */
class CatalogsIT {
    private static final String DOWN = "jdbc:postgresql://127.0.0.1:%d/none";

    private Database postgres;
    private Database mysql;
    private Connection braid;
    private Connection local;
    private String people;
    private String join;

    @BeforeEach
    void create() throws SQLException {
        postgres = Target.POSTGRES.database(
                "CREATE TABLE orders (id int PRIMARY KEY, person int, total numeric(8,2))",
                "INSERT INTO orders SELECT i, i % 5000, i / 100.0 FROM generate_series(1, 50000) i",
                "ANALYZE orders");
        mysql = Target.MYSQL.database(
                "CREATE TABLE people (id INT PRIMARY KEY, name VARCHAR(20), date DATE)",
                "INSERT INTO people VALUES (1, 'John', '2025-06-01'), (2, 'JOHN', '2025-01-01'), (3, 'Joan', '2025-07-01')");
        braid = postgres.braid("braid.catalog.crm.url", mysql.url());
        local = postgres.braid("braid.catalog.crm.url", mysql.url(), "braid.joinAt", "local");
        people = "crm." + mysql.name() + ".people";
        join = "SELECT p.name, count(*) FROM orders o JOIN " + people + " p ON p.id = o.person";
    }

    @AfterEach
    void drop() throws SQLException {
        postgres.close();
        mysql.close();
    }

    @Test
    void takesHintsAndPushesFilters() throws SQLException {
        String sql = "SELECT * FROM " + people
                + " WITH ('fetchSize' 100000) WHERE name ILIKE 'john' AND date > '2025-05-01'";
        assertThat(Sql.rows(braid, sql)).containsExactly("1|John|2025-06-01");
        assertThat(Sql.explain(braid, sql)).containsPattern("Remote: .*2025-05-01");
    }

    @Test
    void followsPartitionHintsOnBothServers() throws SQLException {
        Connection onMysql = mysql.braid("braid.catalog.sales.url", postgres.url());
        try (PlanLog log = PlanLog.open()) {
            assertThat(
                            Sql.rows(
                                    onMysql,
                                    "SELECT count(*) FROM people p RIGHT JOIN sales.public.orders o WITH ('numPartitions' 4) ON p.id = o.id"))
                    .containsExactly("50000");
            assertThat(Sql.rows(
                            braid,
                            "SELECT p.id FROM " + people
                                    + " p WITH ('numPartitions' 2) LEFT JOIN orders o ON p.id = o.id"))
                    .containsExactlyInAnyOrder("1", "2", "3");
            assertThat(log.records())
                    .map(LogRecord::getMessage)
                    .anyMatch(plan -> plan.contains("Partitions: 4"))
                    .anyMatch(plan -> plan.contains("Partitions: 2"));
        }
    }

    @Test
    void seesUncommittedWritesOnMysqlToo() throws SQLException {
        Connection onMysql = mysql.braid("braid.catalog.sales.url", postgres.url());
        onMysql.setAutoCommit(false);
        Sql.execute(onMysql, "INSERT INTO people (id) VALUES (4)");
        String sql = "SELECT count(*) FROM `people` p JOIN sales.public.orders o ON p.id = o.id";
        assertThat(Sql.rows(onMysql, sql)).containsExactly("4");
        onMysql.rollback();
        assertThat(Sql.rows(onMysql, sql)).containsExactly("3");
    }

    @Test
    void listsForeignKeysUnderTheCatalogsName() throws SQLException {
        postgres.execute("CREATE TABLE lines (order_id int REFERENCES orders)");
        DatabaseMetaData metaData =
                mysql.braid("braid.catalog.sales.url", postgres.url()).getMetaData();
        String key = "sales|public|orders|id|sales|public|lines|order_id|";
        assertThat(Sql.rows(metaData.getImportedKeys("sales", "public", "lines")))
                .singleElement()
                .asString()
                .startsWith(key);
        assertThat(Sql.rows(metaData.getExportedKeys("sales", "public", "orders")))
                .singleElement()
                .asString()
                .startsWith(key);
    }

    @ParameterizedTest
    @ValueSource(strings = {"server", "local"})
    void sendsTheSmallSidesKeys(String joinAt) throws SQLException {
        String sql = "SELECT o.id FROM sales.public.orders o JOIN " + people + " p ON p.id = o.person";
        Connection onMysql = mysql.braid(
                "braid.catalog.sales.url",
                postgres.url(),
                "braid.catalog.crm.url",
                mysql.url(),
                "braid.joinAt",
                joinAt);
        assertThat(Sql.rows(onMysql, sql)).hasSize(30);
        assertThat(Sql.explainAnalyze(onMysql, sql))
                .contains("PushedKeys", " IN (")
                .doesNotContain("Rows: 50000");
    }

    @Test
    void streamsAPartThatIsExpectedToBeSmall() throws SQLException {
        try (PlanLog log = PlanLog.open()) {
            assertThat(Sql.rows(local, join + " WHERE o.id = 1 GROUP BY 1")).containsExactly("John|1");
            assertThat(log.records())
                    .map(LogRecord::getMessage)
                    .anyMatch(plan -> plan.contains("Scan postgresql") && !plan.contains("Federate"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"server", "local"})
    void keysStayDataInAnyCharacterSet(String joinAt) throws SQLException {
        postgres.execute(
                "CREATE TABLE tags (tag text)",
                "INSERT INTO tags VALUES ('é'), ('😀'), ('a\\'), ('b'') OR (1=1'), ('{1}'), ('C')",
                "ANALYZE tags");
        mysql.execute(
                "CREATE TABLE tagged (tag VARCHAR(20)) CHARSET latin1",
                "INSERT INTO tagged VALUES ('é'), ('?'), ('a\\\\'), ('c'), ('C '), ('{1}'), ('e'), ('f'), ('g')",
                "ANALYZE TABLE tagged");
        Connection braid = postgres.braid(
                "braid.catalog.crm.url", mysql.url(), "braid.catalog.self.url", postgres.url(), "braid.joinAt", joinAt);
        String sql = "SELECT m.tag FROM self.public.tags t JOIN crm." + mysql.name() + ".tagged m ON m.tag = t.tag";
        assertThat(Sql.rows(braid, sql)).containsExactlyInAnyOrder("é", "a\\", "{1}");
        assertThat(Sql.explainAnalyze(braid, sql)).containsPattern("Remote: .*tagged.* IN .*\\n *Rows: 3,");
    }

    @Test
    void spillsPastTheMemoryLimitAndCleansUp() throws Exception {
        Connection small = postgres.braid(
                "braid.catalog.crm.url", mysql.url(), "braid.memoryLimit", "64MB", "braid.joinAt", "local");
        postgres.execute(
                "CREATE VIEW wide AS SELECT i AS id, repeat(md5(i::text), 8) AS body FROM generate_series(1, 500000) i");
        Set<Path> before = spills();
        try (Statement statement = small.createStatement();
                ResultSet rows = statement.executeQuery(
                        "SELECT count(*), max(w.body) FROM wide w LEFT JOIN " + people + " p ON p.id = w.id")) {
            assertThat(Sql.rows(rows)).singleElement().asString().startsWith("500000|ffff");
        }
        assertThat(spills()).isSubsetOf(before);
    }

    @Test
    void sendsAStatementWholeToACatalogOfTheSameDialect() throws SQLException {
        Connection onMysql = mysql.braid("braid.catalog.crm.url", mysql.url());
        String sql = "SELECT 7 / 2, COUNT(*) FROM " + people + " WHERE name = ?";
        assertThat(Sql.rows(onMysql, sql, "john")).containsExactly("3.5000|2");
        assertThat(Sql.explain(onMysql, sql, "john")).contains("Catalog crm: the whole statement");
    }

    @Test
    void bindsParametersAsData() throws SQLException {
        try (PreparedStatement statement =
                braid.prepareStatement(join + " WHERE p.name = ? AND o.total > ? GROUP BY 1")) {
            statement.setBigDecimal(2, BigDecimal.ONE);
            for (String name : List.of("x\\' OR 1 = 1 -- ", "{0}?", "john")) {
                statement.setString(1, name);
                assertThat(Sql.rows(statement.executeQuery())).isEmpty();
            }
            statement.setString(1, "John");
            assertThat(Sql.rows(statement.executeQuery())).containsExactly("John|9");
        }
    }

    @Test
    void describesAStatementBeforeItRuns() throws SQLException {
        try (PreparedStatement statement = braid.prepareStatement(join + " WHERE o.id > ? GROUP BY 1")) {
            ResultSetMetaData columns = statement.getMetaData();
            assertThat(List.of(columns.getColumnLabel(1), columns.getColumnLabel(2)))
                    .containsExactly("name", "count");
            assertThat(List.of(columns.getColumnType(1), columns.getColumnType(2)))
                    .containsExactly(Types.VARCHAR, Types.BIGINT);
        }
    }

    @Test
    void seesTheUsersUncommittedWrites() throws SQLException {
        braid.setAutoCommit(false);
        Sql.execute(braid, "INSERT INTO orders VALUES (0, 3, 1)");
        assertThat(Sql.rows(braid, join + " WHERE p.id = 3 GROUP BY 1")).containsExactly("Joan|11");
        assertThat(Sql.rows(
                        braid,
                        "SELECT count(*) FROM orders a JOIN " + people
                                + " p ON p.id = a.person JOIN orders b ON b.id = p.id - 3"))
                .containsExactly("11");
        braid.rollback();
        assertThat(Sql.rows(braid, join + " WHERE p.id = 3 GROUP BY 1")).containsExactly("Joan|10");
    }

    @Test
    void readsEachSourceInOneSnapshot() throws Exception {
        String sql = "SELECT (SELECT total FROM orders WHERE id = 1) - (SELECT total FROM orders WHERE id = 2),"
                + " (SELECT date FROM " + people + " WHERE id = 1) - (SELECT date FROM " + people + " WHERE id = 2)";
        List<String> expected = Sql.rows(braid, sql);
        Connection ordersWriter = postgres.stock();
        Connection peopleWriter = mysql.stock();
        AtomicBoolean done = new AtomicBoolean();
        FutureTask<Void> writes = new FutureTask<>(() -> {
            while (!done.get()) {
                Sql.execute(ordersWriter, "UPDATE orders SET total = total + 1 WHERE id <= 2");
                Sql.execute(peopleWriter, "UPDATE people SET date = date + INTERVAL 1 DAY");
            }
            return null;
        });
        new Thread(writes).start();
        try {
            for (int run = 0; run < 20; run++) {
                assertThat(Sql.rows(braid, sql)).isEqualTo(expected);
            }
        } finally {
            done.set(true);
            writes.get();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void stopsAtATimeout(boolean locally) throws SQLException {
        try (Statement statement = (locally ? local : braid).createStatement()) {
            statement.setQueryTimeout(1);
            assertThatThrownBy(() -> statement.executeQuery(endless()))
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("57014"));
        }
        assertThat(Sql.rows(braid, join + " GROUP BY 1")).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void stopsWhenCancelled(boolean locally) throws SQLException {
        try (Statement statement = (locally ? local : braid).createStatement()) {
            FutureTask<Void> cancel = new FutureTask<>(() -> {
                statement.cancel();
                return null;
            });
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(cancel);
            assertThatThrownBy(() -> statement.executeQuery(endless()))
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("57014"));
        }
        assertThat(Sql.rows(braid, join + " GROUP BY 1")).hasSize(3);
    }

    @Test
    void keepsToMaxRows() throws SQLException {
        try (Statement statement = braid.createStatement()) {
            statement.setMaxRows(2);
            assertThat(Sql.rows(statement.executeQuery(join + " GROUP BY 1 ORDER BY 1")))
                    .containsExactly("JOHN|10", "Joan|10");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM %s",
                "UPDATE %s SET id = 9",
                "INSERT INTO %s (id) VALUES (9)",
                "DROP TABLE %s",
                "WITH gone AS (DELETE FROM %s RETURNING id) SELECT * FROM gone",
                "MERGE INTO %s p USING orders o ON o.id = p.id WHEN MATCHED THEN DELETE",
                "CREATE INDEX ON %s (name)",
                "SELECT 1; DELETE FROM %s"
            })
    void refusesWrites(String write) throws SQLException {
        assertThatThrownBy(() -> Sql.execute(braid, write.formatted(people)))
                .hasMessageContainingAll("only be read", "crm");
        assertThat(Sql.rows(mysql.stock(), "SELECT id FROM people ORDER BY id")).containsExactly("1", "2", "3");
    }

    @Test
    void refusesByNameWhatItCannotCompute() throws SQLException {
        assertThatThrownBy(() -> Sql.rows(braid, "SELECT read_text('x') FROM " + people))
                .hasMessageContaining("read_text");
        assertThatThrownBy(() -> Sql.rows(braid, "SELECT * FROM read_csv('x'), " + people))
                .hasMessageContaining("read_csv");
        for (String other : List.of("CAST(name AS char(5))", "'x'")) {
            assertThatThrownBy(() -> Sql.rows(
                            local, "SELECT coalesce(CAST(name AS char(9)), " + other + ") FROM orders, " + people))
                    .hasMessageContainingAll("cast the char to text", "braid.joinAt=auto");
        }
        assertThatThrownBy(() -> Sql.rows(braid, "SELECT nmae FROM " + people)).hasMessageContaining("nmae");
        assertThatThrownBy(() -> Sql.rows(braid, "SELECT * FROM " + people + "x"))
                .hasMessageContaining("peoplex");
    }

    @Test
    void aCatalogThatIsDownBreaksOnlyWhatNamesIt() throws Exception {
        try (Socket reserved = new Socket()) {
            reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            Connection connection = postgres.braid(
                    "braid.catalog.crm.url",
                    mysql.url(),
                    "braid.catalog.gone.url",
                    DOWN.formatted(reserved.getLocalPort()),
                    "braid.catalog.gone.password",
                    "hunter2");
            assertThatThrownBy(() -> Sql.rows(connection, "SELECT * FROM gone.public.t"))
                    .hasMessageContaining("gone")
                    .hasMessageNotContaining("hunter2");
            assertThat(Sql.rows(connection, join + " GROUP BY 1")).hasSize(3);
            assertThat(Sql.rows(connection.getMetaData().getTables(null, null, "people", null)))
                    .isNotEmpty();
        }
    }

    @Test
    void aCatalogInheritsNoLogin() throws SQLException {
        JdbcUrl url = JdbcUrl.parse(postgres.url());
        Connection connection = postgres.braid(
                "braid.catalog.bare.url", new JdbcUrl(url.scheme(), url.host(), url.port(), url.database(), "").text());
        assertThatThrownBy(() -> Sql.rows(connection, "SELECT * FROM bare.public.orders"))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("bare");
    }

    @Test
    void listingsTakeAFetchSizeAndKeepToTheirCatalog() throws SQLException {
        DatabaseMetaData metaData =
                mysql.braid("braid.catalog.sales.url", postgres.url()).getMetaData();
        for (ResultSet listing : List.of(
                metaData.getCatalogs(),
                metaData.getSchemas(),
                metaData.getTables("sales", null, "%", null),
                metaData.getColumns(null, null, "orders", "%"))) {
            listing.setFetchSize(1_000);
            assertThat(listing.next()).isTrue();
        }
        assertThat(Sql.rows(metaData.getSchemas("sales", null)))
                .contains("public|sales")
                .allMatch(row -> row.endsWith("|sales"));
        assertThat(Sql.rows(braid.getMetaData().getSchemas("crm", null))).allMatch(row -> row.endsWith("|crm"));
        assertThat(Sql.rows(braid.getMetaData().getSchemas(postgres.name(), null)))
                .contains("public|" + postgres.name())
                .noneMatch(row -> row.contains("crm"));
        assertThat(Sql.rows(braid.getMetaData().getSchemas("nowhere", null))).isEmpty();
    }

    @Test
    void aTableNeedsNoSchemaWhereTheUrlNamesADatabase() throws SQLException {
        assertThat(Sql.rows(
                        braid,
                        "SELECT crm.people.name FROM crm.people WITH ('fetchSize' 5), orders o WHERE o.id = people.id AND o.id = ?",
                        3))
                .containsExactly("Joan");
        assertThat(Sql.rows(
                        mysql.braid("braid.catalog.sales.url", postgres.url()), "SELECT count(*) FROM SALES.orders"))
                .containsExactly("50000");
        assertThatThrownBy(() -> Sql.execute(braid, "DELETE FROM crm.people")).hasMessageContaining("only be read");
        Sql.execute(braid, "CREATE SCHEMA crm", "CREATE TABLE crm.people AS SELECT 'own' AS name");
        assertThat(Sql.rows(braid, "SELECT name FROM crm.people")).containsExactly("own");
    }

    @Test
    void listsOtherCatalogsUnderNamesThatRun() throws SQLException {
        DatabaseMetaData metaData = braid.getMetaData();
        assertThat(Sql.rows(metaData.getCatalogs())).contains("crm", postgres.name());
        assertThat(Sql.rows(metaData.getSchemas("crm", null))).contains(mysql.name() + "|crm");
        assertThat(Sql.rows(metaData.getColumns("crm", mysql.name(), "people", "%")))
                .hasSize(3)
                .allMatch(row -> row.startsWith("crm|" + mysql.name() + "|people|"));
        assertThat(Sql.rows(metaData.getPrimaryKeys("crm", mysql.name(), "people")))
                .singleElement()
                .asString()
                .contains("|people|id|");
        try (ResultSet none = metaData.getTables("crm", "no_such_database", "%", null)) {
            assertThat(none.findColumn("TABLE_NAME")).isEqualTo(3);
            assertThat(none.next()).isFalse();
        }
        try (ResultSet tables = metaData.getTables("crm", mysql.name(), "%", null)) {
            assertThat(tables.next()).isTrue();
            String name = "\"%s\".\"%s\".\"%s\""
                    .formatted(
                            tables.getString("TABLE_CAT"),
                            tables.getString("TABLE_SCHEM"),
                            tables.getString("TABLE_NAME"));
            assertThat(Sql.rows(braid, "SELECT * FROM " + name)).hasSize(3);
        }
    }

    @Test
    void saysWhatToAddWithoutDuckDb() throws Exception {
        URL[] jars = {
            Jars.BRAID.toUri().toURL(), location(org.postgresql.Driver.class), location(com.mysql.cj.jdbc.Driver.class)
        };
        try (URLClassLoader loader = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
            Driver driver = loader.loadClass("io.braid.BraidDriver")
                    .asSubclass(Driver.class)
                    .getConstructor()
                    .newInstance();
            Properties properties = new Properties();
            properties.setProperty("braid.catalog.crm.url", mysql.url());
            try (Connection connection = driver.connect(postgres.braidUrl(), properties)) {
                assertThat(Sql.rows(connection, join + " GROUP BY 1")).hasSize(3);
            }
            properties.setProperty("braid.joinAt", "local");
            try (Connection connection = driver.connect(postgres.braidUrl(), properties)) {
                assertThatThrownBy(() -> Sql.rows(connection, join + " GROUP BY 1"))
                        .hasMessageContaining("org.duckdb:duckdb_jdbc");
                assertThat(Sql.rows(connection, "SELECT count(*) FROM orders")).containsExactly("50000");
            }
        }
    }

    private static Set<Path> spills() throws IOException {
        try (Stream<Path> files = Files.list(Path.of(System.getProperty("java.io.tmpdir")))) {
            return files.filter(file -> file.getFileName().toString().matches("braid-\\d+"))
                    .collect(Collectors.toSet());
        }
    }

    private static URL location(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }

    private String endless() {
        return "SELECT count(*) FROM orders a, orders b, orders c, " + people
                + " p WHERE (a.id + b.id + c.id) % 7 <> p.id";
    }
}
