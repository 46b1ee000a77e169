package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** SQLite and DuckDB files as catalogs, and a database that Braid does not know. */
class FileCatalogsIT {
    @TempDir
    private Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb"})
    void valuesCrossWhole(String scheme) throws SQLException {
        String url = file(
                scheme,
                "CREATE TABLE t (id BIGINT, price DECIMAL(9, 2), ratio DOUBLE, seen DATETIME, since DATE, name VARCHAR(9), open BOOLEAN)",
                "CREATE VIEW v AS SELECT sum(id) AS total FROM t",
                "INSERT INTO t VALUES (1, NULL, NULL, NULL, NULL, NULL, NULL)",
                "INSERT INTO t VALUES (9007199254740993, 1234567.89, 0.30000000000000004, '2025-03-30 02:30:15.123456', '1500-03-01', 'Zoë ', true)");
        try (Database own =
                Target.POSTGRES.database("CREATE TABLE ids AS SELECT unnest(ARRAY[1, 2, 9007199254740993]) AS id")) {
            Connection braid = own.braid("braid.catalog.file.url", url);
            String join = "SELECT t.* FROM ids JOIN file.main.t USING (id) ORDER BY id";

            assertThat(Sql.rows(braid, join))
                    .containsExactly(
                            "1" + "|\\N".repeat(6),
                            "9007199254740993|1234567.89|0.30000000000000004|2025-03-30 02:30:15.123456|1500-03-01|Zoë |t");
            assertThat(Sql.rows(braid, "SELECT count(*) FROM file.main.t a, file.main.t b WHERE a.id <= b.id"))
                    .containsExactly("3");
            assertThatThrownBy(() -> Sql.rows(braid, "SELECT * FROM file.main.nope"))
                    .hasMessageContaining("nope");
            assertThat(Sql.rows(braid.getMetaData().getTables("file", null, "t", null)))
                    .singleElement()
                    .asString()
                    .startsWith("file|main|t|");
            assertThat(Sql.rows(braid.getMetaData().getSchemas("file", "m%"))).contains("main|file");
            assertThat(Sql.rows(braid, "SELECT total + 1 FROM file.main.v")).containsExactly("9007199254740995");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            INTEGER; 1.5
            INTEGER; 'twelve'
            DECIMAL(9, 2); 0.125
            REAL; 'n/a'
            BOOLEAN; 2
            DATE; '2025-03-01 10:00:00'
            DATETIME; 1740823200
            DATETIME; '2025-03-01 10:00:00.1234567'
            TEXT; x'ff00'
            """)
    void aValueThatItsColumnsTypeCannotHoldIsAnError(String type, String value) throws SQLException {
        String url = file("sqlite", "CREATE TABLE t (odd " + type + ")", "INSERT INTO t VALUES (" + value + ")");
        try (Database own = Target.POSTGRES.database()) {
            assertThatThrownBy(() -> Sql.rows(own.braid("braid.catalog.file.url", url), "SELECT odd FROM file.main.t"))
                    .hasMessageContaining(".odd cannot cross");
        }
    }

    @ParameterizedTest
    @CsvSource({"sqlite, open_mode, 1", "duckdb, duckdb.read_only, true"})
    void aFileMayBeOpenedReadOnly(String scheme, String option, String value) throws SQLException {
        String url = file(scheme, "CREATE TABLE t AS SELECT 7 AS id");
        try (Database own = Target.POSTGRES.database()) {
            Connection braid = own.braid("braid.catalog.file.url", url, "braid.catalog.file." + option, value);

            assertThat(Sql.rows(braid, "SELECT id FROM file.main.t")).containsExactly("7");
        }
    }

    @Test
    void aColumnWithNoDeclaredTypeGoesByAllItsValues() throws SQLException {
        String url = file(
                "sqlite",
                "CREATE TABLE t (id INT, mixed, amount NUMERIC)",
                "INSERT INTO t VALUES (1, 7, 2), (2, 'seven', 1234567.89)",
                "CREATE VIEW v AS SELECT id, id * 1.5 AS more FROM t");
        try (Database own = Target.MYSQL.database()) {
            Connection braid = own.braid("braid.catalog.file.url", url);

            assertThat(Sql.rows(
                            braid,
                            "SELECT mixed, amount, more FROM file.main.t JOIN file.main.v USING (id) ORDER BY id"))
                    .containsExactly("7|2.0|1.5", "seven|1234567.89|3.0");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb"})
    void aFileCanBeTheOwnSource(String scheme) throws SQLException {
        String url = file(
                scheme, "CREATE TABLE t (id INT, price DECIMAL(9, 2))", "INSERT INTO t VALUES (1, 1234567.89), (2, 5)");
        try (Database other = Target.POSTGRES.database("CREATE TABLE names AS SELECT 1 AS id, 'one' AS name")) {
            Properties properties = new Properties();
            properties.setProperty("braid.catalog.pg.url", other.url());
            try (Connection braid = DriverManager.getConnection(JdbcUrl.throughBraid(url), properties)) {
                assertThat(Sql.rows(braid, "SELECT name, price FROM t JOIN pg.public.names USING (id)"))
                        .containsExactly("one|1234567.89");
            }
        }
    }

    @Test
    void aRangeJoinOnSqliteComparesRealsInAColumnOfIntegers() throws SQLException {
        String url = file(
                "sqlite",
                "CREATE TABLE r (lo INT, hi INT)",
                "INSERT INTO r VALUES (1, 10), (0.1, 0.3)",
                "CREATE TABLE p (id INT, x INT)",
                "INSERT INTO p VALUES (1, 10), (2, 10.5), (3, 0.1 + 0.2), (4, 0.3), (5, NULL)");
        String join = "SELECT p.id, r.hi FROM p JOIN r ON p.x BETWEEN r.lo AND r.hi";
        try (Connection stock = DriverManager.getConnection(url);
                Connection braid = DriverManager.getConnection(JdbcUrl.throughBraid(url) + "?braid.snapshot=none")) {
            assertThat(Sql.rows(braid, join)).hasSize(2).containsExactlyInAnyOrderElementsOf(Sql.rows(stock, join));
            assertThat(Sql.explain(braid, join)).contains("\nRangeJoin");
        }
    }

    @Test
    void anUnknownDatabaseLosesNoDigits() throws SQLException {
        try (Database own = Target.POSTGRES.database();
                Database other = Target.H2.database(
                        "CREATE TABLE t (ratio REAL, fine TIMESTAMP(9))",
                        "INSERT INTO t VALUES (0.1, '2025-03-01 10:00:00.123456789')")) {
            Connection braid = own.braid("braid.catalog.other.url", other.url());

            assertThat(Sql.rows(braid, "SELECT ratio FROM other.public.t")).containsExactly("0.1");
            assertThatThrownBy(() -> Sql.rows(braid, "SELECT fine FROM other.public.t"))
                    .hasMessageContaining("cannot cross");
        }
    }

    private String file(String scheme, String... setup) throws SQLException {
        String url = "jdbc:" + scheme + ":" + directory.resolve("shop");
        try (Connection stock = DriverManager.getConnection(url)) {
            Sql.execute(stock, setup);
        }
        return url;
    }
}
