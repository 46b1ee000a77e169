package io.braid.it.partition;

import static io.braid.it.Outcome.sameAs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.braid.it.Database;
import io.braid.it.OnMysql;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.ScratchRole;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Readers see what the user's connection sees. */
class SharedSessionIT {
    private static final int ROWS = 500;
    private static final String HINTED = "orders WITH ('numPartitions' 3, 'partitionColumn' 'id')";
    private static final String SPLIT = "Partitions: 3 by";

    @OnServers
    void settingsReachTheReadersAndDoNotStayWithThem(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS)) {
            Connection stock = database.stock();
            Connection braid = database.braid();
            String settings = target.choose(
                    "SET TIME ZONE 'Asia/Kathmandu'; SET IntervalStyle = iso_8601; SET bytea_output = escape;"
                            + " SET standard_conforming_strings = off",
                    "SET time_zone = '+05:45', div_precision_increment = 9, lc_time_names = 'de_DE',"
                            + " sql_mode = 'PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES'");
            String sql = "SELECT shipped, 'a\\tb' AS tabbed, %s FROM %s WHERE shipped > '2025-03-01 02:00:00'"
                    .formatted(target.choose("paid - placed, note::bytea", "id / 7, MONTHNAME(paid), id || 1"), HINTED);
            Sql.execute(stock, settings);
            Sql.execute(braid, settings);

            Outcome changed = sameAs(stock, braid, sql);
            Outcome fresh = sameAs(database.stock(), database.braid(), sql);

            assertThat(changed.plan()).contains(SPLIT);
            assertThat(fresh.plan()).contains(SPLIT);
            assertThat(changed.rows()).doesNotContainAnyElementsOf(fresh.rows());
        }
    }

    /** Until its library is loaded, the server does not list an extension's setting; one's own it never does. */
    @Test
    void anOperatorThatMayReadASettingRunsOnTheUsersConnection() throws SQLException {
        try (Database database = Orders.in(
                Target.POSTGRES,
                ROWS,
                "CREATE EXTENSION pg_trgm",
                "CREATE FUNCTION near(int, int) RETURNS boolean STABLE LANGUAGE sql"
                        + " AS 'SELECT abs($1 - $2) <= coalesce(current_setting(''app.reach'', true)::int, 0)'",
                "CREATE OPERATOR <@ (FUNCTION = near, LEFTARG = int, RIGHTARG = int)",
                "CREATE VIEW near_fifty AS SELECT * FROM orders WHERE id::int <@ 50")) {
            for (String sql : List.of(
                    "SELECT id FROM " + HINTED + " WHERE id::int <@ 50",
                    "SELECT id FROM " + HINTED + " WHERE note % 'Note 12'",
                    "SELECT id FROM near_fifty WITH ('numPartitions' 3, 'partitionColumn' 'id')")) {
                Connection stock = database.stock();
                Connection braid = database.braid();
                for (Connection each : List.of(stock, braid)) {
                    Sql.execute(each, "SET app.reach = 5", "SET pg_trgm.similarity_threshold = 0.9");
                }

                sameAs(stock, braid, sql).assertReadAloneBecause("the operator");
            }
            sameAs(database.stock(), database.braid(), "SELECT id FROM " + HINTED + " WHERE note LIKE 'Note 1%'")
                    .assertRan(SPLIT);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE FUNCTION abs(text) RETURNS int STABLE LANGUAGE sql AS $$SELECT reach(0)$$ | abs(note)        | the function abs
            CREATE AGGREGATE concat(text) (SFUNC = textcat, STYPE = text) | length(concat(chr(65 + 0 * id::int))) | the function concat
            CREATE CAST (int AS point) WITH FUNCTION spot(int)            | id::int::point   | a cast
            CREATE CAST (int AS point) WITH FUNCTION spot(int) AS IMPLICIT | 1 * point '(1,0)' | a cast
            """)
    void soDoesAnOverloadOrACast(String definition, String expression, String reason) throws SQLException {
        try (Database database = Orders.in(
                Target.POSTGRES,
                ROWS,
                "CREATE FUNCTION reach(int) RETURNS int STABLE LANGUAGE sql AS $$SELECT current_setting('app.reach', true)::int$$",
                "CREATE FUNCTION spot(int) RETURNS point STABLE LANGUAGE sql AS $$SELECT point($1, reach(0))$$",
                definition)) {
            Connection stock = database.stock();
            Connection braid = database.braid();
            Sql.execute(stock, "SET app.reach = 5");
            Sql.execute(braid, "SET app.reach = 5");

            sameAs(stock, braid, "SELECT " + expression + " FROM " + HINTED).assertReadAloneBecause(reason);
        }
    }

    /** At this limit MariaDB ends a recursion without an error, and MySQL with one. */
    @OnMysql
    void theLimitOnRecursionReachesTheReaders(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS)) {
            Connection stock = database.stock();
            Connection braid = database.braid();
            boolean mariadb = Sql.rows(stock, "SELECT VERSION()").get(0).contains("MariaDB");
            String limit = mariadb ? "SET max_recursive_iterations = 9" : "SET cte_max_recursion_depth = 2000";
            Sql.execute(stock, limit);
            Sql.execute(braid, limit);

            sameAs(
                            stock,
                            braid,
                            "SELECT id FROM " + HINTED + " WHERE id IN (WITH RECURSIVE n AS (SELECT 1 AS i"
                                    + " UNION ALL SELECT i + 1 FROM n WHERE i < 1500) SELECT i FROM n)")
                    .assertRan(SPLIT);
        }
    }

    @Test
    void postgresReadersTakeTheRole() throws SQLException {
        try (Database database = Orders.in(Target.POSTGRES, ROWS);
                ScratchRole role = ScratchRole.create(Target.POSTGRES, database)) {
            database.execute(
                    "CREATE SCHEMA AUTHORIZATION " + role.name(),
                    "SET ROLE " + role.name(),
                    "CREATE TABLE orders AS SELECT -i AS id FROM " + Orders.numbers(9));
            Connection stock = database.stock();
            Connection braid = database.braid();
            Sql.execute(stock, "SET ROLE " + role.name());
            Sql.execute(braid, "SET ROLE " + role.name());

            Outcome outcome = sameAs(stock, braid, "SELECT id FROM " + HINTED);

            assertThat(outcome.rows()).hasSize(9);
            outcome.assertRan(SPLIT);
            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(() -> Sql.rows(braid, "SELECT id FROM public." + HINTED))
                    .returns("42501", SQLException::getSQLState);
        }
    }

    @OnMysql
    void mysqlReadersTakeTheRole(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS);
                ScratchRole role = ScratchRole.create(target, database)) {
            String user = database.name();
            JdbcUrl server = JdbcUrl.parse(database.url());
            String login = "user=%s&password=%s&allowPublicKeyRetrieval=true".formatted(user, user);
            String url = new JdbcUrl(server.scheme(), server.host(), server.port(), "", login).text();
            database.execute(
                    "CREATE USER %s IDENTIFIED BY '%s'".formatted(user, user),
                    "GRANT SELECT, LOCK TABLES ON %s.* TO %s".formatted(database.name(), role.name()),
                    "GRANT %s TO %s".formatted(role.name(), user));
            try (Connection braid = DriverManager.getConnection(JdbcUrl.throughBraid(url))) {
                String sql = "SELECT id FROM " + database.name() + "." + HINTED;

                Sql.execute(braid, "SET ROLE " + role.name());
                sameAs(database.stock(), braid, sql).assertRan(SPLIT);

                Sql.execute(braid, "SET ROLE NONE");
                assertThatExceptionOfType(SQLException.class)
                        .isThrownBy(() -> Sql.rows(braid, sql))
                        .returns("42000", SQLException::getSQLState);
            } finally {
                database.execute("DROP USER " + user);
            }
        }
    }

    @Test
    void readersJoinARepeatableReadTransaction() throws SQLException {
        try (Database database = Orders.in(Target.POSTGRES, ROWS)) {
            Connection braid = database.braid();
            braid.setAutoCommit(false);
            braid.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            Outcome first = Outcome.of(braid, "SELECT id FROM " + HINTED);
            database.execute("DELETE FROM orders WHERE id > 100");

            Outcome again = Outcome.of(braid, "SELECT id FROM " + HINTED);
            braid.commit();
            Outcome afterCommit = Outcome.of(braid, "SELECT id FROM " + HINTED);

            assertThat(again.sortedRows()).hasSize(ROWS).isEqualTo(first.sortedRows());
            assertThat(afterCommit.rows()).hasSize(100);
            again.assertRan(SPLIT, "one snapshot");
        }
    }

    @Test
    void readersOfAReadCommittedTransactionSeeItsLocalSettingsAndEachNewCommit() throws SQLException {
        try (Database database = Orders.in(Target.POSTGRES, ROWS)) {
            Connection stock = database.stock();
            Connection braid = database.braid();
            for (Connection connection : new Connection[] {stock, braid}) {
                connection.setAutoCommit(false);
                Sql.execute(connection, "SET LOCAL TIME ZONE 'Asia/Tokyo'", "SELECT COUNT(*) FROM orders");
            }
            database.execute("DELETE FROM orders WHERE id > 100");

            sameAs(stock, braid, "SELECT id, shipped FROM " + HINTED).assertRan(SPLIT);
        }
    }

    @Test
    void h2ReadersTakeTheSchema() throws SQLException {
        try (Database database = Orders.in(
                Target.H2, ROWS, "CREATE SCHEMA other", "CREATE TABLE other.orders AS SELECT -id AS id FROM orders")) {
            Connection stock = database.stock();
            Connection braid = database.braid("braid.snapshot", "none");

            for (String schema : new String[] {"OTHER", "PUBLIC"}) {
                stock.setSchema(schema);
                braid.setSchema(schema);
                sameAs(stock, braid, "SELECT id FROM " + HINTED).assertRan(SPLIT, "no shared snapshot");
            }
        }
    }
}
