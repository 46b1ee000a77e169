package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Array;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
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
    private static Connection local;

    @BeforeAll
    static void create() throws SQLException {
        String[] one = {"CREATE TABLE one (zero int)", "INSERT INTO one VALUES (0)"};
        postgres = Target.POSTGRES.database(one[0], one[1], "CREATE TYPE mood AS ENUM ('sad', 'glad')");
        mysql = Target.MYSQL.database(one);
        braid = postgres.braid("braid.catalog.my.url", mysql.url());
        local = postgres.braid("braid.catalog.my.url", mysql.url(), "braid.joinAt", "local");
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
            float8         | 2e23
            int[]          | {1,NULL}
            text[]         | {"a,b","c\\"d"}
            interval       | -1 day +02:00:00.5
            money          | 234.50
            inet           | 192.0.2.1
            int4range      | [1,5)
            box            | (1,2),(0,0)
            bit(3)         | 101
            """)
    void fromPostgres(String type, String value) throws SQLException {
        postgres.execute(
                "DROP TABLE IF EXISTS t",
                "CREATE TABLE t (v " + type + ")",
                "INSERT INTO t VALUES ('" + value + "'), (NULL)");
        String sql = "SELECT v FROM %s, my." + mysql.name() + ".one";
        try (Connection stock = postgres.stock();
                Connection shipping =
                        postgres.braid("braid.catalog.my.url", mysql.url(), "braid.catalog.self.url", postgres.url())) {
            for (Connection way : type.equals("numeric") ? List.of(shipping) : List.of(shipping, local)) {
                String across = sql.formatted(way == local ? "t" : "self.public.t");
                assertThat(Sql.rows(way, across))
                        .containsExactlyInAnyOrderElementsOf(Sql.rows(stock, "SELECT v FROM t"));
                assertThat(Sql.query(way, across + " WHERE v IS NOT NULL", TypesIT::object))
                        .isEqualTo(Sql.query(stock, "SELECT v FROM t WHERE v IS NOT NULL", TypesIT::object));
            }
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
            BOOLEAN | 2 | 2
            BIT(1)               | 1                            | t
            DECIMAL(65,30)       | 123456789012345678901234567890.000000000000000000000000000001 | 123456789012345678901234567890.000000000000000000000000000001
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

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        TINYINT(1)                          | 2
        INT(5) UNSIGNED ZEROFILL            | 42
        BIGINT UNSIGNED                     | 18446744073709551615
        DECIMAL(65,30)                      | -1.000000000000000000000000000001
        FLOAT                               | 1.2345678
        DOUBLE                              | 5e-324
        YEAR                                | 0
        DATE                                | '0000-00-00'
        DATETIME(3)                         | '2024-02-00 10:00:00.5'
        TIMESTAMP(2) NULL                   | '2024-11-03 01:30:00.25'
        TIMESTAMP NULL                      | '0000-00-00 00:00:00'
        TIME(1)                             | '-100:00:00.5'
        CHAR(3) CHARSET latin1              | 'é '
        TEXT CHARSET utf8mb4                | CONCAT('😀 "\\\\ ', CHAR(0), CHAR(10))
        VARCHAR(9)                          | 'null'
        BINARY(3)                           | X'00FF'
        BLOB                                | X'5C22'
        JSON                                | '{"a": [1, "é"]}'
        ENUM('b', 'a')                      | 'a'
        SET('b', 'a')                       | 'a,b'
        """)
    void betweenMysqlDatabases(String type, String literal) throws SQLException {
        mysql.execute(
                "SET sql_mode = ''",
                "DROP TABLE IF EXISTS t",
                "CREATE TABLE t (v " + type + ")",
                "INSERT INTO t VALUES (" + literal + "), (NULL)");
        String sql = "SELECT HEX(v), CONCAT(v), v = (SELECT v FROM t WHERE v IS NOT NULL) FROM one, %st";
        for (String threshold : List.of("0", "50000")) {
            try (Connection stock = mysql.stock();
                    Connection shipping =
                            mysql.braid("braid.catalog.my.url", mysql.url(), "braid.threshold", threshold)) {
                Sql.execute(stock, "SET time_zone = '-03:00'");
                Sql.execute(shipping, "SET time_zone = '-03:00'");
                assertThat(Sql.rows(shipping, sql.formatted("my." + mysql.name() + ".")))
                        .containsExactlyInAnyOrderElementsOf(Sql.rows(stock, sql.formatted("")));
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
        flag                                    ; 1,2
        NOT flag                                ; 0
        flag = 2 OR flag + 1 = 1                ; 0,2
        flag AND to_hex(flag::int) <> '1'       ; 2
        flag IS NOT TRUE AND zero IS NOT NULL   ; 0
        (flag = true) <> (zero = 1)             ; 1,2
        CASE WHEN flag THEN zero END = 0        ; 1,2
        flag::boolean AND zero = 0              ; 1,2
        flag < 2 AND coalesce(other, zero = 1)  ; 1
        """)
    void aTinyintOfOneDigitIsANumberAndACondition(String condition, String expected) throws SQLException {
        mysql.execute(
                "DROP TABLE IF EXISTS t",
                "CREATE TABLE t (flag TINYINT(1), other BOOLEAN)",
                "INSERT INTO t VALUES (0, 0), (1, 1), (2, 0)");
        assertThat(Sql.rows(braid, "SELECT flag FROM one, my." + mysql.name() + ".t WHERE " + condition))
                .containsExactlyInAnyOrder(expected.split(",", -1));
    }

    @Test
    void aZeroDateCanBeFilteredOrGuardedAndFollowsTheDriversSetting() throws SQLException {
        mysql.execute(
                "SET sql_mode = ''",
                "DROP TABLE IF EXISTS t",
                "CREATE TABLE t (d DATE NOT NULL, note VARCHAR(10))",
                "INSERT INTO t VALUES ('0000-00-00', '0000-00-00'), ('2025-01-02', '')");
        String from = " FROM one, my." + mysql.name() + ".t";
        assertThat(Sql.rows(braid, "SELECT d" + from + " WHERE d > '1900-01-01'"))
                .containsExactly("2025-01-02");
        assertThat(Sql.rows(braid, "SELECT nullif(d, '0000-00-00'), zero, zero, note = '0000-00-00'" + from))
                .containsExactlyInAnyOrder("\\N|0|0|t", "2025-01-02|0|0|f");
        assertThat(Sql.rows(braid, "SELECT CASE WHEN d = '0000-00-00' THEN NULL ELSE d END" + from))
                .containsExactlyInAnyOrder("\\N", "2025-01-02");
        Connection converting = postgres.braid(
                "braid.catalog.my.url", mysql.url(), "braid.catalog.my.zeroDateTimeBehavior", "CONVERT_TO_NULL");
        assertThat(Sql.rows(converting, "SELECT d" + from)).containsExactlyInAnyOrder("\\N", "2025-01-02");
        assertThat(Sql.rows(converting, "SELECT count(*), count(d)" + from + " WHERE d IS NULL OR d < '2026-01-01'"))
                .containsExactly("2|1");
        assertThat(Sql.explain(converting, "SELECT d" + from + " WHERE d > '2025-01-01'"))
                .contains("t1.`d` > DATE '2024-12-29'");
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
            mysql    | TEXT           | CONCAT('a', CHAR(0))
            postgres | numeric        | 'NaN'
            postgres | numeric        | 1e70
            postgres | numeric        | 1e-50
            postgres | float8         | 'Infinity'
            postgres | date           | '0044-03-15 BC'
            postgres | timestamptz    | 'infinity'
            """)
    void refusesWhatCannotCross(String server, String type, String literal) throws SQLException {
        boolean inMysql = server.equals("mysql");
        (inMysql ? mysql : postgres)
                .execute(
                        inMysql ? "SET sql_mode = ''" : "SELECT 1",
                        "DROP TABLE IF EXISTS t",
                        "CREATE TABLE t (odd_one " + type + ")",
                        "INSERT INTO t VALUES (" + literal + ")");
        String sql = "SELECT odd_one FROM one, " + (inMysql ? "my." + mysql.name() : "pg.public") + ".t";
        assertThatThrownBy(() -> Sql.rows(inMysql ? braid : mysql.braid("braid.catalog.pg.url", postgres.url()), sql))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("odd_one");
    }

    private static List<Object> object(ResultSet result) throws SQLException {
        assertThat(result.next()).isTrue();
        Object value = result.getObject(1);
        return List.of(
                value.getClass(),
                result.getMetaData().getColumnTypeName(1),
                value instanceof Array array
                        ? Arrays.asList((Object[]) array.getArray())
                        : value instanceof byte[] bytes ? Arrays.toString(bytes) : value);
    }
}
