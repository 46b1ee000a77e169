package io.braid.it.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.Outcome;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.DialectCheck;
import io.braid.testkit.ImpersonatingDriver;
import io.braid.testkit.JdbcUrl;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import java.util.UUID;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the warehouses' real drivers and engines lack or misreport, played by H2. {@link EnginesIT} has the real ones that run here. */
class DriverGapsIT {
    private static final String SPLIT =
            "SELECT id FROM braid_people WITH ('numPartitions' 3, 'snapshot' 'none', 'partitionColumn' '%s')";
    private static final String[] SELDOM_THERE = {
        "getResultSetConcurrency",
        "getResultSetType",
        "getDatabaseProductVersion",
        "storesUpperCaseIdentifiers",
        "storesLowerCaseIdentifiers",
        "getPrimaryKeys",
        "getNetworkTimeout",
        "setNetworkTimeout",
        "getHoldability",
        "isSigned",
        "getCatalog",
        "getSchema"
    };

    @ParameterizedTest
    @ValueSource(strings = {"Unknown", "Spark SQL", "salesforce-datacloud-queryservice"})
    void splitsAndServesAsACatalogWithoutTheMethodsThatSomeDriversLack(String product) throws SQLException {
        try (ImpersonatingDriver vendor = source(product, sql -> sql).lacking(SELDOM_THERE);
                Connection braid = connect(vendor);
                Database own = Target.POSTGRES.database()) {
            Sql.execute(braid, "CREATE TABLE T AS SELECT CAST(X AS BIGINT) AS N FROM SYSTEM_RANGE(1, 3)");
            String split = "SELECT N FROM T WITH ('numPartitions' 2, 'snapshot' 'none', 'partitionColumn' 'N')";

            assertThat(Sql.rows(braid, split)).containsExactlyInAnyOrder("1", "2", "3");
            assertThat(Sql.explain(braid, split)).contains("Partitions: 2");
            assertThat(Sql.rows(own.braid("braid.catalog.wh.url", vendor.url()), "SELECT max(n) FROM wh.public.t"))
                    .containsExactly("3");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "born; \\{d; DATE '",
                "born; DATE '; {d '",
                "seen; \\{ts; TIMESTAMP '",
                "seen; TIMESTAMP '; {ts '",
                "amount; \\d{19}|\\.\\d{3}; 32.67"
            })
    void cutsAreWrittenInAFormThatAnUnknownSourceTakes(String column, String refused, String sent) throws SQLException {
        try (ImpersonatingDriver vendor = source("Unknown", refusing(refused));
                Connection braid = connect(vendor)) {
            Outcome outcome = Outcome.of(braid, SPLIT.formatted(column));

            assertThat(outcome.sortedRows()).containsExactly("1", "2", "3", "4", "5", "6");
            outcome.assertRan("Partitions: 3", sent);
        }
    }

    @Test
    void aSourceThatTakesNeitherFormSaysWhy() throws SQLException {
        try (ImpersonatingDriver vendor = source("Unknown", refusing("\\d{4}-\\d\\d-"));
                Connection braid = connect(vendor)) {
            Outcome outcome =
                    Outcome.of(braid, SPLIT.formatted("born', 'lowerBound' '1970-01-01', 'upperBound' '2000-01-01"));

            assertThat(outcome.rows()).hasSize(6);
            outcome.assertReadAloneBecause("it said: Token unknown");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "getScale, 9",
        "getColumnTypeName, timestamp(6)",
        "getColumnTypeName, TIMESTAMP(3) WITH TIME ZONE",
        "getColumnTypeName, datetime2"
    })
    void aTimestampSplitsHoweverItIsReported(String method, String answer) throws SQLException {
        try (ImpersonatingDriver vendor =
                        source("Unknown", sql -> sql).answering(method, answer.equals("9") ? (Object) 9 : answer);
                Connection braid = connect(vendor)) {
            Outcome outcome = Outcome.of(braid, SPLIT.formatted("seen"));

            assertThat(outcome.sortedRows()).containsExactly("1", "2", "3", "4", "5", "6");
            outcome.assertRan("Partitions: 3");
        }
    }

    @Test
    void partsDoNotMergeOnATimeWhoseNameHasItsDecimals() throws SQLException {
        try (ImpersonatingDriver vendor = source("H2", sql -> sql).answering("getColumnTypeName", "timestamp(12)");
                Connection braid = connect(vendor)) {
            Outcome.of(braid, SPLIT.formatted("seen") + " ORDER BY seen NULLS LAST")
                    .assertReadAloneBecause("does not give seen exactly");
        }
    }

    @Test
    void partsDoNotMergeOnNanoseconds() throws SQLException {
        try (ImpersonatingDriver vendor = source("H2", sql -> sql);
                Connection braid = connect(vendor)) {
            Sql.execute(braid, "ALTER TABLE braid_people ALTER COLUMN seen TIMESTAMP(9)");

            Outcome.of(braid, SPLIT.formatted("seen") + " ORDER BY seen NULLS LAST")
                    .assertReadAloneBecause("does not give seen exactly");
        }
    }

    @Test
    void aWarehousesTimeIsNeverRoundedOnItsWayAcross() throws SQLException {
        try (ImpersonatingDriver vendor = source("Microsoft SQL Server", sql -> sql.replaceAll("[\\[\\]]", "\""));
                Connection braid = connect(vendor);
                Database own = Target.POSTGRES.database()) {
            Sql.execute(
                    braid,
                    "CREATE TABLE t (n INT, seen TIMESTAMP(7))",
                    "INSERT INTO t VALUES (1, '2025-05-01 12:00:00.1234560'), (2, '2025-05-01 12:00:00.1234561')");
            Connection across = own.braid("braid.catalog.wh.url", vendor.url());

            assertThat(Sql.rows(across, "SELECT seen FROM wh.public.t WHERE n = 1"))
                    .containsExactly("2025-05-01 12:00:00.123456");
            assertThatThrownBy(() -> Sql.rows(across, "SELECT seen FROM wh.public.t"))
                    .hasMessageContaining("without loss");
        }
    }

    @Test
    void aStarGetsItsTablesNameBesideAHiddenColumn() throws SQLException {
        try (ImpersonatingDriver vendor = source("Unknown", refusing("SELECT \\*,"));
                Connection braid = connect(vendor)) {
            assertThat(Sql.rows(braid, "SELECT * FROM braid_people WHERE name ILIKE 'ANN'"))
                    .hasSize(1);
        }
    }

    @Test
    void aStatementAcrossDatabasesIsPreparedWhereEveryQueryNeedsATable() throws SQLException {
        try (ImpersonatingDriver vendor = source("Unknown", refusing("^(?!.* FROM )SELECT"));
                Database other = Target.POSTGRES.database(DialectCheck.OWN_SETUP);
                Connection braid = connect(vendor, "braid.catalog.pg.url", other.url())) {
            assertThat(Sql.rows(
                            braid,
                            "SELECT p.name FROM braid_people p JOIN pg.public.chosen c ON c.id = p.id WHERE p.id > ?",
                            1))
                    .containsExactly("Ann");
        }
    }

    @Test
    void aSourceWithNoSchemasHasItsTablesInMain() throws SQLException {
        try (ImpersonatingDriver vendor = source("Unknown", sql -> sql)
                        .answering("supportsSchemasInDataManipulation", false)
                        .answering("supportsCatalogsInDataManipulation", false);
                Database own = Target.POSTGRES.database()) {
            Connection across = own.braid("braid.catalog.wh.url", vendor.url());

            assertThat(Sql.rows(
                            across,
                            "SELECT count(*) FROM wh.main.braid_people a JOIN wh.braid_people b ON a.id = b.boss"))
                    .containsExactly("5");
        }
    }

    private static ImpersonatingDriver.Translation refusing(String pattern) {
        return sql -> {
            if (Pattern.compile(pattern).matcher(sql).find()) {
                throw new SQLException("Token unknown", "42000");
            }
            return sql;
        };
    }

    private static ImpersonatingDriver source(String product, ImpersonatingDriver.Translation translation)
            throws SQLException {
        String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";
        try (Connection connection = DriverManager.getConnection(url)) {
            Sql.execute(
                    connection, DialectCheck.setup("VARCHAR(20)", "TIMESTAMP").toArray(String[]::new));
        }
        return new ImpersonatingDriver(product, "host.invalid", url, translation);
    }

    private static Connection connect(ImpersonatingDriver vendor, String... property) throws SQLException {
        Properties properties = new Properties();
        if (property.length > 0) {
            properties.setProperty(property[0], property[1]);
        }
        return DriverManager.getConnection(JdbcUrl.throughBraid(vendor.url()), properties);
    }
}
