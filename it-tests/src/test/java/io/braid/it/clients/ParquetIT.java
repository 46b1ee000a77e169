package io.braid.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Jars;
import io.braid.it.Program;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The command line's {@code -o x.parquet}, as DuckDB reads it back. */
class ParquetIT {
    @TempDir
    private Path directory;

    @Test
    void postgresTypesAreKept() throws Exception {
        try (Database database = Target.POSTGRES.database()) {
            export(database, """
                SET TIME ZONE 'Asia/Kolkata';
                SELECT * FROM (VALUES (1::int2, 2, 9007199254740993, 1.50::numeric(9, 2), 1 / 3.0, 'NaN'::numeric, 0.1::real, 0.1::float8, true, 'Zoë', DATE '1500-03-01', TIME '12:00:01.5',
                    TIMESTAMP '2025-03-30 02:30:00.123456', TIMESTAMPTZ '2025-01-01 00:00+00', '\\x00ff'::bytea, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid, ARRAY[1], B'101')) t
                UNION ALL SELECT NULL%s
                """.formatted(", NULL".repeat(17))).assertSucceeded();
            assertThat(types())
                    .containsExactly(
                            "SMALLINT",
                            "INTEGER",
                            "BIGINT",
                            "DECIMAL(38,2)",
                            "DECIMAL(38,20)",
                            "VARCHAR",
                            "FLOAT",
                            "DOUBLE",
                            "BOOLEAN",
                            "VARCHAR",
                            "DATE",
                            "TIME",
                            "TIMESTAMP",
                            "TIMESTAMP WITH TIME ZONE",
                            "BLOB",
                            "UUID",
                            "VARCHAR",
                            "VARCHAR");
            assertThat(rows())
                    .containsExactly(
                            "1|2|9007199254740993|1.50|0.33333333333333333333|NaN|0.1|0.1|true|Zoë|1500-03-01|12:00:01.5|2025-03-30 02:30:00.123456|2025-01-01 00:00:00+00|\\x00\\xFF|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|{1}|101",
                            "\\N" + "|\\N".repeat(17));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void mysqlTypesAreKept(Target target) throws Exception {
        try (Database database = target.database(
                "CREATE TABLE t (a BIGINT UNSIGNED, b INT UNSIGNED, c BOOLEAN, d BIT(1), e BIT(9), f YEAR, g DECIMAL(9, 2), h DATETIME(3), i ENUM('x'), j TINYINT UNSIGNED, k TIME, l DECIMAL(60, 1))",
                "INSERT INTO t VALUES (18446744073709551615, 4294967295, 1, 0, 257, 2025, 1.5, '2025-03-30 02:30:00.125', 'x', 255, '01:02:03', 7)")) {
            export(database, "SELECT * FROM t").assertSucceeded();
            assertThat(types())
                    .containsExactly(
                            "DECIMAL(20,0)",
                            "BIGINT",
                            "BOOLEAN",
                            "BOOLEAN",
                            "BLOB",
                            "SMALLINT",
                            "DECIMAL(9,2)",
                            "TIMESTAMP",
                            "VARCHAR",
                            "SMALLINT",
                            "TIME",
                            "DECIMAL(38,1)");
            List<String> rows = List.of(
                    "18446744073709551615|4294967295|true|false|\\x01\\x01|2025|1.50|2025-03-30 02:30:00.125|x|255|01:02:03|7.0");
            assertThat(rows()).isEqualTo(rows);

            database.execute("UPDATE t SET c = 2");
            assertThat(export(database, "SELECT * FROM t").err()).contains("A value of c does not fit");
            assertThat(rows()).isEqualTo(rows);
        }
    }

    @Test
    void streamsMoreThanItsHeapInOrderAndKeepsTheOldFileIfTheQueryFails() throws Exception {
        try (Database database = Target.POSTGRES.database()) {
            String sql =
                    "SELECT i, repeat('x', 200) AS \"it's \"\"wide\"\"\", 1 / (%d - i) AS i FROM generate_series(500000, 1, -1) i";
            export(database, sql.formatted(0)).assertSucceeded();
            assertThat(export(database, sql.formatted(100_000)).err()).contains("division by zero");
            assertThat(export(database, "SELECT 1; SELECT 2").err()).contains("second result");
            assertThat(
                            query(
                                    "SELECT count(*) FROM read_parquet('%s', file_row_number = true) WHERE i + file_row_number = 500000 AND length(\"it's \"\"wide\"\"\") = 200"))
                    .containsExactly("500000");

            export(database, "SELECT 1 AS id WHERE false").assertSucceeded();
            assertThat(types()).containsExactly("INTEGER");
            assertThat(rows()).isEmpty();
        }
    }

    private Program export(Database database, String sql) throws Exception {
        return Program.run(
                Map.of(),
                sql,
                "-Xmx64m",
                "-cp",
                Jars.BRAID_ALL
                        + File.pathSeparator
                        + Path.of(org.mariadb.jdbc.Driver.class
                                .getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .toURI()),
                "io.braid.cli.Main",
                "-o",
                file(),
                database.url(),
                "-");
    }

    private String file() {
        return directory.resolve("out.Parquet").toString();
    }

    private List<String> types() throws SQLException {
        return query("SELECT column_type FROM (DESCRIBE FROM read_parquet('%s'))");
    }

    private List<String> rows() throws SQLException {
        return query("SELECT COLUMNS(*)::VARCHAR FROM read_parquet('%s')");
    }

    private List<String> query(String sql) throws SQLException {
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
            Sql.execute(duckDb, "SET TimeZone = 'UTC'");
            return Sql.rows(duckDb, sql.formatted(file()));
        }
    }
}
