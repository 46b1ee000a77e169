package io.braid.it.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Outcome;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.DialectCheck;
import io.braid.testkit.ImpersonatingDriver;
import io.braid.testkit.JdbcUrl;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The warehouse dialects, on H2 in disguise, and on a real warehouse if {@code BRAID_TEST_WAREHOUSE_URL} names one. */
class DialectsIT {
    private static final Path GOLDEN = Path.of("src/test/resources/dialects");
    private static final String RANGE_JOIN =
            "SELECT %s a.id, b.id FROM braid_people a JOIN braid_people b ON a.id BETWEEN b.boss AND b.id WHERE b.id = 3";

    /** {@code -Dgolden=write} rewrites the files, to be read in the diff. */
    @ParameterizedTest
    @EnumSource
    void givesTheRowsWithTheGoldenSql(StandIn standIn) throws Exception {
        try (ImpersonatingDriver warehouse = standIn.start()) {
            String sql = verifyAll(warehouse.url(), standIn.product, "PUBLIC");
            Path golden = GOLDEN.resolve(standIn.name().toLowerCase(Locale.ROOT) + ".sql");
            if ("write".equals(System.getProperty("golden"))) {
                Files.writeString(golden, sql);
            }
            assertThat(sql).isEqualTo(Files.readString(golden));
        }
    }

    @Test
    @EnabledIfEnvironmentVariable(named = "BRAID_TEST_WAREHOUSE_URL", matches = ".+")
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void givesTheRowsOnARealWarehouse() throws Exception {
        String url = System.getenv("BRAID_TEST_WAREHOUSE_URL");
        try (Connection stock = DriverManager.getConnection(url)) {
            String product = stock.getMetaData().getDatabaseProductName();
            boolean makesTable = !stock.getMetaData().isReadOnly();
            if (makesTable) {
                Sql.execute(stock, setup(product).toArray(String[]::new));
            }
            try {
                String schema = System.getenv().getOrDefault("BRAID_TEST_WAREHOUSE_SCHEMA", stock.getSchema());
                assertThat(verifyAll(url, product, schema)).contains(DialectCheck.TABLE);
            } finally {
                if (makesTable) {
                    Sql.execute(stock, "DROP TABLE " + DialectCheck.TABLE);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SYNAPSE", "REDSHIFT", "SNOWFLAKE", "BIGQUERY", "DATABRICKS", "DATA_360"})
    void aSourceThatBillsGetsNothingButTheStatementUnlessHinted(StandIn standIn) throws SQLException {
        List<String> statements = List.of("SELECT * FROM braid_people", RANGE_JOIN.formatted(""));
        try (ImpersonatingDriver warehouse = standIn.start();
                Connection braid = connect(warehouse.url(), "braid.snapshot", "none")) {
            for (String sql : statements) {
                assertThat(Sql.rows(braid, sql)).isNotEmpty();
            }
            assertThat(warehouse.received()).isEqualTo(statements);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aHintedRangeJoinRunsInMemoryExceptOnDatabricks(StandIn standIn) throws SQLException {
        try (ImpersonatingDriver warehouse = standIn.start();
                Connection braid = connect(warehouse.url(), "braid.snapshot", "none")) {
            Outcome outcome = Outcome.of(braid, RANGE_JOIN.formatted("/*+ RANGE_JOIN(b, 1) */"));
            assertThat(outcome.sortedRows()).containsExactly("1|3", "2|3", "3|3");
            outcome.assertRan(standIn == StandIn.DATABRICKS ? "has a range join of its own" : "RangeJoin inner");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SQL_SERVER", "SYNAPSE", "REDSHIFT", "TERADATA", "DATA_360"})
    void withNoSharedSnapshotItReadsAloneByDefault(StandIn standIn) throws SQLException {
        assertAlone(
                standIn,
                "SELECT 1",
                "braid_people WITH ('numPartitions' 2, 'partitionColumn' 'id')",
                "cannot share a snapshot");
    }

    /** Its driver says that autocommit is off, whatever it is told. */
    @Test
    void data360HasNoTransactionToKeepReadersOut() throws SQLException {
        try (ImpersonatingDriver warehouse = StandIn.DATA_360.start();
                Connection braid = connect(warehouse.url(), "braid.snapshot", "none")) {
            braid.setAutoCommit(false);
            Outcome outcome =
                    Outcome.of(braid, "SELECT id FROM braid_people WITH ('numPartitions' 2, 'partitionColumn' 'id')");
            assertThat(outcome.rows()).hasSize(6);
            outcome.assertRan("Partitions: 2");
        }
    }

    @Test
    void timeTravelCoversOneTableOnly() throws SQLException {
        assertAlone(
                StandIn.ORACLE,
                "SELECT 1",
                "braid_people WITH ('numPartitions' 2, 'partitionColumn' 'id') WHERE id IN (SELECT id FROM braid_people)",
                "one table only");
    }

    @Test
    void aSessionWithSettingsOfItsOwnReadsAlone() throws SQLException {
        assertAlone(
                StandIn.ORACLE,
                "SET TIME ZONE '+05:00'",
                "braid_people WITH ('numPartitions' 2, 'partitionColumn' 'id')",
                "a role or a setting");
    }

    @ParameterizedTest
    @EnumSource(names = {"SQL_SERVER", "ORACLE", "REDSHIFT", "TERADATA"})
    void theTablesSizeSetsTheCount(StandIn standIn) throws SQLException {
        try (ImpersonatingDriver warehouse = standIn.start();
                Connection braid = connect(warehouse.url(), "braid.snapshot", "none")) {
            Outcome outcome = Outcome.of(
                    braid, "SELECT id FROM braid_people WITH ('partition_size_in_mb' 1, 'partitionColumn' 'id')");
            assertThat(outcome.rows()).hasSize(6);
            outcome.assertRan("Partitions: 3 by ID");
        }
    }

    @ParameterizedTest
    @CsvSource({"SNOWFLAKE, CLIENT_RESULT_CHUNK_SIZE", "DATABRICKS, RowsFetchedPerBlock", "DATA_360, ignores it"})
    void aFetchSizeThatTheDriverIgnoresLeavesAWarning(StandIn standIn, String remedy) throws SQLException {
        try (ImpersonatingDriver warehouse = standIn.start();
                Connection braid = connect(warehouse.url())) {
            Outcome outcome = Outcome.of(braid, "SELECT id FROM braid_people WITH ('fetchSize' 2)");
            assertThat(outcome.rows()).hasSize(6);
            assertThat(outcome.warnings()).singleElement().asString().contains("not followed", remedy);
        }
    }

    @Test
    void oracleReadsFetchMoreThanTenRowsAtATime() throws SQLException {
        try (ImpersonatingDriver warehouse = StandIn.ORACLE.start();
                Connection braid = connect(warehouse.url())) {
            Outcome.of(braid, "SELECT id FROM braid_people WHERE name ILIKE 'ann'")
                    .assertRan("FetchSize: 1000");
        }
    }

    @Test
    void bracketsQuoteNamesOnSqlServer() throws SQLException {
        try (ImpersonatingDriver warehouse = StandIn.SQL_SERVER.start();
                Connection braid = connect(warehouse.url())) {
            Outcome outcome = Outcome.of(
                    braid,
                    "SELECT TOP (1) [ID] AS [it's ?] FROM [BRAID_PEOPLE] [p] WHERE [p].[NAME] ILIKE ? ORDER BY [ID]",
                    "jo%");
            assertThat(outcome.rows()).containsExactly("1");
            outcome.assertRan("Limit: 1", "Filter: ");
        }
    }

    private static void assertAlone(StandIn standIn, String before, String from, String reason) throws SQLException {
        try (ImpersonatingDriver warehouse = standIn.start();
                Connection braid = connect(warehouse.url())) {
            Sql.execute(braid, before);
            Outcome outcome = Outcome.of(braid, "SELECT id FROM " + from);
            assertThat(outcome.rows()).hasSize(6);
            outcome.assertReadAloneBecause(reason);
        }
    }

    /** Returns the SQL that the warehouse is sent for each check. */
    private static String verifyAll(String url, String product, String schema) throws SQLException {
        StringBuilder sent = new StringBuilder();
        try (Database own = Target.POSTGRES.database(DialectCheck.OWN_SETUP, "ANALYZE chosen");
                Connection direct = connect(url)) {
            Connection federated = own.braid("braid.catalog.wh.url", url);
            for (DialectCheck check : DialectCheck.all()) {
                sent.append("-- ").append(check.name()).append('\n');
                check.verify(check.federated() ? federated : direct, product, schema)
                        .lines()
                        .map(String::strip)
                        .filter(line ->
                                line.startsWith("Remote: ") && !line.contains("chosen") && !line.contains(" shipped_"))
                        .forEach(line ->
                                sent.append(line.substring("Remote: ".length())).append('\n'));
            }
        }
        return sent.toString();
    }

    private static List<String> setup(String product) {
        return switch (product) {
            case "Microsoft SQL Server" -> DialectCheck.setup("VARCHAR(20)", "DATETIME2");
            case "Google BigQuery" -> DialectCheck.setup("STRING", "DATETIME");
            case "SparkSQL" -> DialectCheck.setup("STRING", "TIMESTAMP");
            case "Oracle" ->
                DialectCheck.setup("VARCHAR(20)", "TIMESTAMP").stream()
                        .map(sql -> sql.replaceAll("CAST\\(('[^']*') AS (\\w+)\\)", "$2 $1"))
                        .toList();
            default -> DialectCheck.setup("VARCHAR(20)", "TIMESTAMP");
        };
    }

    private static Connection connect(String url, String... property) throws SQLException {
        Properties properties = new Properties();
        if (property.length > 0) {
            properties.setProperty(property[0], property[1]);
        }
        return DriverManager.getConnection(JdbcUrl.throughBraid(url), properties);
    }
}
