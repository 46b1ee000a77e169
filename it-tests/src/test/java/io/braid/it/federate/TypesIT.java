package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A value crosses whole, or the error names its column. */
class TypesIT {
    private static Database postgres;
    private static Database mysql;
    private static Connection braid;

    @BeforeAll
    static void create() throws SQLException {
        String[] one = {"CREATE TABLE one (zero int)", "INSERT INTO one VALUES (0)"};
        postgres = Target.POSTGRES.database(one[0], one[1], "CREATE TYPE mood AS ENUM ('sad', 'glad')");
        mysql = Target.MYSQL.database(one);
        braid = postgres.braid("braid.catalog.my.url", mysql.url());
    }

    @AfterAll
    static void drop() throws SQLException {
        postgres.close();
        mysql.close();
    }

    @Test
    void aReadThatConvertsATimestampIsStillSplit() throws SQLException {
        mysql.execute(
                "CREATE TABLE stamps (id INT PRIMARY KEY, seen TIMESTAMP NULL)",
                "INSERT INTO stamps VALUES (1, FROM_UNIXTIME(1000)), (50, FROM_UNIXTIME(2000)), (100, NULL)");
        String query = "SELECT extract(epoch FROM seen)::int FROM one, my." + mysql.name()
                + ".stamps WITH ('numPartitions' 2)";
        try (PlanLog log = PlanLog.open()) {
            assertThat(Sql.rows(braid, query)).containsExactlyInAnyOrder("1000", "2000", "\\N");
            assertThat(log.records()).anyMatch(plan -> plan.getMessage().contains("Partitions: 2"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            int2 | -32768
            int8 | -9223372036854775808
            numeric(38,10) | 9999999999999999999999999999.9999999999
            numeric | 0.000000000000000000000123
            float4 | 0.1
            float8 | 1.7976931348623157e308
            float8 | NaN
            float8 | -Infinity
            text | a\\b "é" 😀
            char(5) | ab
            bool | true
            date | 0001-01-01
            date | 1582-10-10
            date | 0044-03-15 BC
            date | infinity
            timestamp | 2024-03-10 02:30:00.000001
            timestamp | -infinity
            timestamptz | 2024-11-03 01:30:00.25-04
            time | 23:59:59.999999
            timetz | 10:00:00+05:30
            bytea | \\x00ff5c
            uuid | f81d4fae-7dec-11d0-a765-00a0c91e6bf6
            json | {"a":  [1, 2.50]}
            jsonb | {"a": null}
            mood | glad
            """)
    void fromPostgres(String type, String value) throws SQLException {
        postgres.execute(
                "DROP TABLE IF EXISTS t",
                "CREATE TABLE t (v " + type + ")",
                "INSERT INTO t VALUES ('" + value + "'), (NULL)");
        String sql = "SELECT v FROM t, my." + mysql.name() + ".one";
        try (Connection stock = postgres.stock()) {
            assertThat(Sql.rows(braid, sql)).containsExactlyInAnyOrderElementsOf(Sql.rows(stock, "SELECT v FROM t"));
            assertThat(Sql.query(braid, sql + " WHERE v IS NOT NULL", TypesIT::object))
                    .isEqualTo(Sql.query(stock, "SELECT v FROM t WHERE v IS NOT NULL", TypesIT::object));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            TINYINT UNSIGNED | 255 | 255
            INT UNSIGNED | 4294967295 | 4294967295
            BIGINT UNSIGNED | 18446744073709551615 | 18446744073709551615
            DECIMAL(65,2) | 12345678901234567890.25 | 12345678901234567890.25
            FLOAT | 16777216 | 1.6777216e+07
            FLOAT | 1.2345678 | 1.2345678
            DOUBLE | 0.1 | 0.1
            BOOLEAN | 1 | t
            BIT(8) | 255 | 255
            YEAR | 2024 | 2024
            TEXT CHARSET utf8mb4 | 'é 😀 ' | ~é 😀 ~
            DATETIME(6) | '1000-01-01 00:00:00.000001' | 1000-01-01 00:00:00.000001
            TIME(6) | '23:59:59.5' | 23:59:59.5
            VARBINARY(4) | X'00FF' | \\x00ff
            JSON | '{"a": 1}' | {"a": 1}
            ENUM('b', 'a') | 'a' | a
            """)
    void fromMysql(String type, String literal, String expected) throws SQLException {
        mysql.execute(
                "DROP TABLE IF EXISTS t",
                "CREATE TABLE t (v " + type + ")",
                "INSERT INTO t VALUES (" + literal + "), (NULL)");
        assertThat(Sql.rows(braid, "SELECT v FROM one, my." + mysql.name() + ".t"))
                .containsExactlyInAnyOrder(expected, "\\N");
    }

    @Test
    void anInstantFromMysqlKeepsItsMoment() throws SQLException {
        mysql.execute(
                "DROP TABLE IF EXISTS t",
                "CREATE TABLE t (v TIMESTAMP(6) NULL)",
                "SET time_zone = '+05:30'",
                "INSERT INTO t VALUES ('2024-01-01 05:30:00.5')");
        assertThat(Sql.rows(
                        braid, "SELECT v = TIMESTAMPTZ '2024-01-01 00:00:00.5+00' FROM one, my." + mysql.name() + ".t"))
                .containsExactly("t");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            mysql | DATE | '0000-00-00'
            mysql | DATETIME | '2024-00-10 00:00:00'
            mysql | TIME | '100:00:00'
            mysql | TIME | '-01:00:00'
            mysql | BOOLEAN | 2
            mysql | DECIMAL(65,0) | 1234567890123456789012345678901234567890
            mysql | DECIMAL(60,30) | 0.000000000000000000000000000001
            postgres | numeric | 'NaN'
            postgres | numeric | 1e50
            postgres | numeric | 1e-50
            """)
    void refusesWhatCannotCross(String server, String type, String literal) throws SQLException {
        boolean inMysql = server.equals("mysql");
        (inMysql ? mysql : postgres)
                .execute(
                        inMysql ? "SET sql_mode = ''" : "SELECT 1",
                        "DROP TABLE IF EXISTS t",
                        "CREATE TABLE t (odd_one " + type + ")",
                        "INSERT INTO t VALUES (" + literal + ")");
        String sql =
                "SELECT odd_one FROM " + (inMysql ? "one" : "t") + ", my." + mysql.name() + (inMysql ? ".t" : ".one");
        assertThatThrownBy(() -> Sql.rows(braid, sql))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("odd_one");
    }

    /** A vendor's own class comes as its text. */
    private static Object object(ResultSet result) throws SQLException {
        assertThat(result.next()).isTrue();
        Object value = result.getObject(1);
        return value.getClass().getName().startsWith("org.postgresql")
                        || result.getMetaData().getColumnTypeName(1).equals("timetz")
                ? result.getString(1)
                : value;
    }
}
