package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The connection's own PostgreSQL finishes a statement, on rows that are sent to it. */
class ShippedIT {
    private static final String PEOPLE =
            "INSERT INTO people VALUES (1, 'Zoë \"Z\", {x}', 1.50, '2025-03-01 10:00:00.25', '{\"tier\": 2}', true), (2, 'NULL', NULL, NULL, NULL, false), (3, '', 7.00, '1999-12-31 23:59:59', '[]', NULL), (4, NULL, 0.00, NULL, NULL, true)";
    private static Database postgres;
    private static Database mysql;

    @BeforeAll
    static void create() throws SQLException {
        mysql = Target.MYSQL.database(
                "CREATE TABLE people (id INT PRIMARY KEY, Name VARCHAR(20), credit DECIMAL(6, 2), seen DATETIME(2), extra JSON, active BOOLEAN)",
                PEOPLE,
                "CREATE TABLE odd (id INT, size ENUM('small', 'large'), bytes BLOB, path TEXT, zero DATE)",
                "SET sql_mode = 'NO_BACKSLASH_ESCAPES'",
                "INSERT INTO odd VALUES (1, 'large', x'005c22', 'C:\\a\\', '0000-00-00')");
        postgres = Target.POSTGRES.database(
                "CREATE TABLE people (id int, name varchar(20), credit numeric, seen timestamp, extra jsonb, active boolean)",
                PEOPLE,
                "CREATE TABLE orders AS SELECT i AS id, i % 5 AS person, i * 1.5 AS total, date '2025-01-01' + i * 9 AS day, jsonb_build_object('k' || i % 2, i) AS tags FROM generate_series(1, 40) i",
                "CREATE TABLE wide AS SELECT i, repeat('x', 1000) AS note, ARRAY[i, NULL] AS pair FROM generate_series(1, 3000) i");
    }

    @AfterAll
    static void drop() throws SQLException {
        postgres.close();
        mysql.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT to_char(o.day, 'YYYY-MM'), percentile_cont(0.5) WITHIN GROUP (ORDER BY o.total) FROM orders o JOIN @ c ON c.id = o.person GROUP BY 1",
                "SELECT DISTINCT ON (c.id) c.name, o.id FROM @ AS c JOIN orders o ON o.person = c.id ORDER BY c.id, o.total DESC",
                "SELECT name, stddev(total), sum(credit) FROM orders LEFT JOIN @ ON people.id = person GROUP BY ROLLUP (name)",
                "WITH RECURSIVE up(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM up JOIN @ p ON p.id = n) SELECT * FROM up",
                "SELECT p.id, x.total FROM @ p, LATERAL (SELECT total FROM orders WHERE person = p.id ORDER BY day LIMIT 1) x",
                "SELECT seen - day::timestamp, age(seen, day) FROM @ JOIN orders USING (id) WHERE active",
                "SELECT o.id, 'why?' FROM orders o JOIN @ p ON p.id = o.person WHERE tags ? 'k1' AND tags ?| ARRAY['k1'] -- ?",
                "SELECT extra::jsonb ->> 'tier' FROM @ p, orders o WHERE o.id = p.id",
                "SELECT a, b, initcap(b) FROM @ AS p(a, b)",
                "SELECT to_jsonb(p) - 'Name' - 'name' - 'extra' - 'active' FROM @ p",
                "SELECT count(*) FILTER (WHERE a.id < b.id), array_agg(DISTINCT b.name) FROM @ a CROSS JOIN @ b",
                "SELECT count(*), reverse('x') FROM @",
                "SELECT id, reverse(name) FROM orders NATURAL JOIN @",
                "select g, name from generate_series(1, 5) g left join @ /* all */ on id = g where name !~ '^N' or name is null",
                "SELECT o.id, o.total, count(p.id), mode() WITHIN GROUP (ORDER BY credit) FROM orders o JOIN @ p ON p.id <= o.person GROUP BY 1, 2 ORDER BY 1 FETCH FIRST 3 ROWS ONLY"
            })
    void givesTheAnswerOfOneDatabase(String template) throws SQLException {
        try (Connection braid = braid();
                Connection stock = postgres.stock()) {
            String sql = template.replace("@", "crm." + mysql.name() + ".people");
            // Nothing is created, so it works where nothing may be.
            Sql.execute(braid, "SET default_transaction_read_only = on");

            assertThat(Sql.rows(braid, sql))
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(Sql.rows(stock, template.replace("@", "people")));
            assertThat(Sql.explainAnalyze(braid, sql)).contains("Ship postgresql");
        }
    }

    @Test
    void parametersMetadataAndLimitsWorkAsOnAnyStatement() throws SQLException {
        try (Connection braid = braid();
                PreparedStatement statement = braid.prepareStatement(
                        "SELECT to_hex(id + ?) AS code FROM crm." + mysql.name() + ".people WHERE id > ? ORDER BY id",
                        ResultSet.TYPE_SCROLL_INSENSITIVE,
                        ResultSet.CONCUR_READ_ONLY)) {
            statement.setInt(1, 10);
            statement.setObject(2, "1", Types.INTEGER);
            statement.setMaxRows(2);
            assertThat(statement.getMetaData().getColumnLabel(1)).isEqualTo("code");
            ResultSet result = statement.executeQuery();

            assertThat(Sql.rows(result)).containsExactly("c", "d");
            assertThat(result.first()).isTrue();
        }
    }

    @Test
    void valuesStayDataAndOutOfTheLog() throws SQLException {
        try (Connection braid = braid();
                PlanLog log = PlanLog.open()) {
            assertThat(Sql.rows(
                            braid,
                            "SELECT encode(bytes, 'hex'), reverse(path), size, current_query() ~ 'C[:]' FROM crm."
                                    + mysql.name() + ".odd"))
                    .containsExactly("005c22|\\a\\:C|large|f");
            assertThat(log.records())
                    .isNotEmpty()
                    .noneMatch(plan -> plan.getMessage().contains("C:"));
            assertThat(
                            Sql.rows(
                                    braid,
                                    "SELECT array_length(pair, 1), pair[1], pair[2] FROM orders, self.public.wide WHERE i = id AND id = 7"))
                    .containsExactly("2|7|\\N");
        }
    }

    @Test
    void whatCannotBeSentIsRefusedByName() throws SQLException {
        try (Connection braid = braid("braid.memoryLimit", "4MB")) {
            String odd = " FROM crm." + mysql.name() + ".odd";

            Sql.execute(braid, "SET default_transaction_read_only = on");
            assertThatThrownBy(() -> Sql.rows(braid, "SELECT to_char(zero, 'YYYY')" + odd))
                    .hasMessageContaining("zero cannot cross");
            assertThatThrownBy(() -> Sql.rows(braid, "SELECT md5(note) FROM orders, self.public.wide"))
                    .hasMessageContainingAll("wide", "braid.memoryLimit");
            assertThat(Sql.rows(braid, "SELECT md5(path) <> ''" + odd)).containsExactly("t");
        }
    }

    @Test
    void itRunsInTheUsersTransaction() throws SQLException {
        try (Connection braid = braid()) {
            String people = "crm." + mysql.name() + ".people";
            braid.setAutoCommit(false);
            Sql.execute(braid, "DELETE FROM orders WHERE id > 2");

            assertThat(Sql.rows(braid, "SELECT to_hex(count(*)) FROM orders JOIN " + people + " USING (id)"))
                    .containsExactly("2");
            assertThatThrownBy(() -> Sql.rows(braid, "SELECT to_hex(1 / (id - 2)) FROM " + people))
                    .hasMessageContaining("division by zero");
            assertThatThrownBy(() -> Sql.rows(braid, "SELECT 1")).hasMessageContaining("aborted");
            braid.rollback();
            assertThat(Sql.rows(braid, "SELECT count(*) FROM orders")).containsExactly("40");
        }
    }

    private static Connection braid(String... more) throws SQLException {
        return postgres.braid(Stream.concat(
                        Stream.of("braid.catalog.crm.url", mysql.url(), "braid.catalog.self.url", postgres.url()),
                        Stream.of(more))
                .toArray(String[]::new));
    }

    @Test
    void aTableTakesWhatParametersCannot() throws SQLException {
        try (Connection braid = braid("braid.memoryLimit", "4MB")) {
            assertThat(Sql.rows(braid, "SELECT count(md5(note)) FROM orders, self.public.wide"))
                    .containsExactly("120000");
        }
    }

    @Test
    void theLocalEngineTakesWhatTheServerCannot() throws SQLException {
        try (Connection braid = braid("braid.memoryLimit", "4MB")) {
            Sql.execute(braid, "SET default_transaction_read_only = on");
            String sql = "SELECT count(*), avg(o.id) FROM orders o JOIN self.public.wide w ON length(w.note) > o.id";
            assertThat(Sql.rows(braid, sql)).containsExactly("120000|20.5000000000000000");
            assertThat(Sql.explainAnalyze(braid, sql)).contains("+- Federate duckdb as shipped_1");
        }
    }
}
