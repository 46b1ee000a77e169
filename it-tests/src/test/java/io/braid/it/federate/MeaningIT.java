package io.braid.it.federate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A statement across databases gives PostgreSQL's answer, whoever computes it: on a PostgreSQL connection to the letter, and on H2's by value. */
class MeaningIT {
    private static final String ROWS = """
            INSERT INTO t VALUES
              (1, 7, 2, 9007199254740993, 12.50, 1.5, 'abc', 'ab', DATE '2024-02-29', TIMESTAMP '2024-02-29 23:59:59.123456', true),
              (2, -7, 2, -5, -0.05, -2.5, 'ABC', 'AB', DATE '2023-01-31', TIMESTAMP '2023-01-01 00:00:00', false),
              (3, 0, 5, 0, 0.00, 0, 'abc ', 'a', DATE '2021-01-03', TIMESTAMP '2021-01-03 12:30:00.5', true),
              (4, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
              (5, 100, -3, 7, 999.99, 2.5, 'Straße É', 'é', DATE '1999-12-31', TIMESTAMP '1999-12-31 01:02:03', false),
              (6, 7, 7, 7, 7.00, 1e20, '', '', DATE '2024-02-29', TIMESTAMP '2024-02-29 00:00:00', NULL),
              (7, 12, 1, 2147483648, 2.50, 0.1, '50%_x''😀', 'z z', DATE '1970-01-01', TIMESTAMP '1969-12-31 23:59:59', true)""";
    private static final String TABLE =
            "CREATE TABLE t (id int PRIMARY KEY, i int, j smallint, b bigint, n decimal(8,2), f double precision, s varchar(20), c char(4), d date, ts %s(6), yes %s)";

    private static Database postgres;
    private static Database mysql;
    private static Connection stock;
    private static Database h2;
    private static Connection atServer;
    private static Connection locally;
    private static Connection onH2;

    @BeforeAll
    static void load() throws SQLException {
        String[] one = {"CREATE TABLE one (zero int)", "INSERT INTO one VALUES (0)"};
        postgres = Target.POSTGRES.database(TABLE.formatted("timestamp", "boolean"), ROWS, one[0], one[1]);
        mysql = Target.MYSQL.database(TABLE.formatted("datetime", "bit(1)") + " CHARSET utf8mb4", ROWS, one[0], one[1]);
        stock = postgres.stock();
        h2 = Target.H2.database();
        atServer = postgres.braid("braid.catalog.my.url", mysql.url(), "braid.joinAt", "server");
        locally = postgres.braid("braid.catalog.my.url", mysql.url(), "braid.joinAt", "local");
        onH2 = h2.braid("braid.catalog.my.url", mysql.url(), "braid.catalog.pg.url", postgres.url());
    }

    @AfterAll
    static void drop() throws SQLException {
        postgres.close();
        mysql.close();
        h2.close();
    }

    @ParameterizedTest
    @MethodSource("values")
    void value(String value) {
        // On H2 it has the meaning that it has had since version 14: a numeric, labelled extract.
        if (value.startsWith("extract(second") || value.startsWith("extract(epoch")) {
            Target.assumePostgres(14);
        }
        checkEverywhere("SELECT id, " + value + " FROM {t}, {one} ORDER BY id");
        // An aggregate takes its argument to the source.
        checkEverywhere(
                "SELECT q.* FROM (SELECT " + value + " AS v, count(*) FROM {t} GROUP BY 1) q, {one} ORDER BY 1");
    }

    @ParameterizedTest
    @MethodSource("conditions")
    void condition(String condition) {
        checkEverywhere("SELECT id, " + condition + " FROM {t}, {one} ORDER BY id");
        checkEverywhere("SELECT id FROM {t}, {one} WHERE " + condition + " ORDER BY id");
        checkEverywhere("SELECT id FROM {t}, {one} WHERE NOT (" + condition + ") ORDER BY id");
    }

    @ParameterizedTest
    @MethodSource("statements")
    void statement(String statement) {
        checkEverywhere(statement);
    }

    static Stream<String> values() throws IOException {
        return lines("values");
    }

    static Stream<String> conditions() throws IOException {
        return lines("conditions");
    }

    static Stream<String> statements() throws IOException {
        return lines("statements");
    }

    private static Stream<String> lines(String name) throws IOException {
        try (InputStream file = MeaningIT.class.getResourceAsStream("/federate/" + name + ".txt")) {
            return new String(file.readAllBytes(), UTF_8).lines();
        }
    }

    /** {@code {t}} is in one database, and {@code {u}}, which has the same rows, and {@code {one}} are in the other. */
    private static void checkEverywhere(String template) {
        String other = "my." + mysql.name() + ".";
        Object exact = answer(stock, place(template, "", ""), false);
        for (String sql : List.of(place(template, other, ""), place(template, "", other))) {
            check(atServer, sql, exact, false);
        }
        Object byValue = answer(stock, place(template, "", ""), true);
        try {
            check(locally, place(template, other, ""), exact, false);
        } catch (AssertionError e) {
            if (!(e.getCause() instanceof SQLFeatureNotSupportedException)) {
                throw e;
            }
            check(onH2, place(template, other, "pg.public."), byValue, true);
        }
        check(onH2, place(template, "pg.public.", other), byValue, true);
    }

    private static void check(Connection braid, String sql, Object expected, boolean byValue) {
        assertThat(answer(braid, sql, byValue))
                .as(() -> sql + "\n" + answer(braid, "EXPLAIN FORMATTED " + sql, false))
                .isEqualTo(expected);
    }

    private static String place(String template, String here, String there) {
        return template.replace("{t}", here + "t").replace("{u}", there + "t").replace("{one}", there + "one");
    }

    /** The labels and rows, or else the SQLState of an error in the data. */
    private static Object answer(Connection connection, String sql, boolean byValue) {
        try {
            return Sql.query(connection, sql, result -> {
                List<String> lines = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    lines.add(result.getMetaData().getColumnLabel(column).toLowerCase(Locale.ROOT));
                }
                while (result.next()) {
                    lines.add(byValue ? row(result) : Sql.row(result));
                }
                return lines;
            });
        } catch (SQLException e) {
            if (!String.valueOf(e.getSQLState()).matches("2[12]...")) {
                throw new AssertionError(e.getMessage() + " in " + sql, e);
            }
            return e.getSQLState();
        }
    }

    /** Decimals are compared by value, since a column has one scale in DuckDB. */
    private static String row(ResultSet result) throws SQLException {
        StringJoiner row = new StringJoiner("|");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            Object value = result.getObject(column);
            row.add(
                    value instanceof BigDecimal number
                            ? number.round(new MathContext(number.scale() > 6 ? 12 : 0))
                                    .stripTrailingZeros()
                                    .toPlainString()
                            : result.getString(column));
        }
        return row.toString();
    }
}
