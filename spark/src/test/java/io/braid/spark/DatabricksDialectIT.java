package io.braid.spark;

import static io.braid.spark.Cluster.SPARK;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.testkit.DialectCheck;
import io.braid.testkit.ImpersonatingDriver;
import io.braid.testkit.JdbcUrl;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.types.StringType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Spark SQL runs all that Braid would send to Databricks. H2 only carries the results, and lists the table. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class DatabricksDialectIT {
    private static final String PRODUCT = "SparkSQL";
    private static final String CARRIER = "jdbc:h2:mem:databricks;DB_CLOSE_DELAY=-1";
    private static final AtomicInteger RESULTS = new AtomicInteger();

    private static ImpersonatingDriver databricks;

    @BeforeAll
    static void makeTable() throws SQLException {
        List<String> setup = DialectCheck.setup("VARCHAR(20)", "TIMESTAMP");
        try (Connection h2 = DriverManager.getConnection(CARRIER)) {
            h2.createStatement().execute(setup.get(0));
        }
        SPARK.sql(setup.get(0).replace(" NOT NULL", "") + " USING parquet");
        SPARK.sql(setup.get(1)
                + setup.stream()
                        .skip(2)
                        .map(insert -> insert.replaceFirst(".* VALUES", ","))
                        .collect(Collectors.joining()));
        databricks = new ImpersonatingDriver(PRODUCT, "host.invalid", CARRIER, DatabricksDialectIT::runOnSpark);
    }

    @AfterAll
    static void deregister() throws SQLException {
        databricks.close();
    }

    static List<DialectCheck> checks() {
        return DialectCheck.all();
    }

    @ParameterizedTest
    @MethodSource("checks")
    void sparkGivesTheRows(DialectCheck check) throws SQLException {
        String url = check.federated()
                ? "jdbc:braid:h2:mem:;braid.catalog.wh.url=" + databricks.url()
                : JdbcUrl.throughBraid(databricks.url());
        try (Connection braid = DriverManager.getConnection(url)) {
            if (check.federated()) {
                braid.createStatement().execute(DialectCheck.OWN_SETUP);
            }
            assertThat(check.verify(braid, PRODUCT, "default")).contains("databricks");
        }
    }

    /** Like the real driver, the carrier calls both kinds a {@code TIMESTAMP}. */
    @Test
    void aTimeWithNoZoneIsNotTakenForAnInstant() throws SQLException {
        SPARK.sql(
                "CREATE TABLE braid_times USING parquet AS SELECT 1 AS id, TIMESTAMP_NTZ '2025-03-30 02:30:00' AS wall");
        try (Connection braid =
                DriverManager.getConnection("jdbc:braid:h2:mem:;braid.catalog.wh.url=" + databricks.url())) {
            braid.createStatement().execute("CREATE TABLE ids AS SELECT 1 AS id");
            ResultSet result = braid.createStatement()
                    .executeQuery("SELECT t.wall FROM ids JOIN wh.default.braid_times t ON t.id = ids.id");
            assertThat(result.next()).isTrue();
            assertThat(result.getString(1)).isEqualTo("2025-03-30 02:30:00");
            assertThat(result.getMetaData().getColumnTypeName(1)).isEqualTo("timestamp");
        }
    }

    /** Versions belong to Delta Lake, so Spark only parses that clause. */
    private static String runOnSpark(String sql) throws SQLException {
        if (sql.startsWith("DESCRIBE HISTORY ")) {
            return "SELECT 42";
        }
        try {
            SPARK.sessionState().sqlParser().parsePlan(sql);
        } catch (ParseException e) {
            throw new SQLException(e);
        }
        Dataset<Row> result = SPARK.sql(sql.replace(" VERSION AS OF 42", ""));
        String table = "result_" + RESULTS.incrementAndGet();
        int width = result.columns().length;
        try (Connection h2 = DriverManager.getConnection(CARRIER)) {
            h2.createStatement()
                    .execute(IntStream.range(0, width)
                            .mapToObj(i -> "c" + i + " "
                                    + (result.schema().apply(i).dataType() instanceof StringType
                                            ? "VARCHAR"
                                            : result.schema()
                                                    .apply(i)
                                                    .dataType()
                                                    .sql()
                                                    .replace("_NTZ", "")))
                            .collect(Collectors.joining(", ", "CREATE TABLE " + table + " (", ")")));
            PreparedStatement insert =
                    h2.prepareStatement("INSERT INTO " + table + " VALUES (?" + ", ?".repeat(width - 1) + ")");
            for (Row row : result.collectAsList()) {
                for (int i = 0; i < width; i++) {
                    insert.setObject(i + 1, row.get(i));
                }
                insert.execute();
            }
        }
        return IntStream.range(0, width)
                .mapToObj(i -> "c" + i + " AS \"" + result.columns()[i] + "\"")
                .collect(Collectors.joining(", ", "SELECT ", " FROM " + table + " ORDER BY _ROWID_"));
    }
}
