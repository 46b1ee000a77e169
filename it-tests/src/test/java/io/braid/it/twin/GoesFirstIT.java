package io.braid.it.twin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.OnMysql;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** On MySQL, a statement that Braid will not change is all that its connection carries. */
class GoesFirstIT {
    private static final List<String> WORK = List.of(
            "SELECT note FROM orders WHERE id = 7",
            "SELECT o.note, s.id FROM orders o JOIN seats s ON s.id = o.id WHERE o.id = 2",
            "SELECT s.id, COUNT(b.id) FROM seats s LEFT JOIN bookings b ON b.seat = s.id GROUP BY s.id",
            "SELECT id FROM seats WHERE id = 1 FOR UPDATE",
            "SELECT COUNT(*), MAX(BIT_COUNT(id)) FROM bookings",
            "INSERT INTO bookings VALUES (1, 1)",
            "INSERT INTO bookings SELECT id + 10, id FROM seats",
            "UPDATE bookings b JOIN seats s ON s.id = b.seat SET b.seat = s.id + 1 WHERE b.id = 1",
            "DELETE FROM bookings WHERE seat IN (SELECT id FROM seats WHERE id > 2)");
    private static final String[] TABLES = {
        "CREATE TABLE seats (id INT PRIMARY KEY)",
        "INSERT INTO seats VALUES (1), (2), (3)",
        "CREATE TABLE bookings (id INT PRIMARY KEY, seat INT)",
        "CREATE TABLE bands AS SELECT id, id * 3 AS lo, id * 3 + 1 AS hi FROM orders WHERE id <= 10000",
        "CREATE VIEW located AS SELECT o.id, b.id AS band FROM orders o JOIN bands b ON o.id + 0 BETWEEN b.lo AND b.hi",
        "ANALYZE TABLE bands"
    };

    @OnMysql
    void aOneTimeSettingThatJdbcHasOverriddenIsNotSetAgain(Target target) throws Exception {
        try (Database database = Orders.in(target, 2_000, TABLES)) {
            database.execute("INSERT INTO bookings VALUES (0, 0)");
            Connection other = database.stock();
            other.setAutoCommit(false);
            Sql.execute(other, "DELETE FROM bookings");
            for (Connection connection : List.of(database.stock(), database.braid())) {
                Sql.execute(connection, "SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED");
                connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
                assertThat(
                                Sql.rows(
                                        connection,
                                        "SELECT (SELECT COUNT(*) FROM bookings), COUNT(*) > 0 FROM orders o JOIN bands b ON o.id + 0 BETWEEN b.lo AND b.hi"))
                        .containsExactly("1|1");
            }
            other.rollback();
        }
    }

    @OnMysql
    void aTransactionSendsTheStockDriversStatementsTheFirstTimeToo(Target target) throws Exception {
        try (Database database = Orders.in(LoggingServer.database(target), target, 60_000, TABLES)) {
            for (String[] options : List.of(
                    new String[0], new String[] {"useServerPrepStmts", "true"}, new String[] {"defaultFetchSize", "100"
                    })) {
                List<String> expected = sent(database, database.stock(options));
                assertThat(sent(database, database.braid(options)))
                        .as("%s", List.of(options))
                        .isEqualTo(expected)
                        .containsAll(WORK);
            }
        }
    }

    @OnMysql
    void aRangeJoinInAViewIsFoundOnceItHasProvedSlow(Target target) throws Exception {
        try (Database database = Orders.in(target, 30_000, TABLES);
                Database elsewhere = target.database()) {
            Connection braid = elsewhere.braid();
            Sql.execute(braid, "USE " + database.name());
            Outcome first = Outcome.of(braid, "SELECT COUNT(*) FROM located");
            assertThat(first.rows()).containsExactly("19999");
            first.assertRan("Rewrite ", "as typed, it was stopped after");

            Outcome later = Outcome.of(braid, "SELECT MAX(band) FROM located");
            assertThat(later.rows()).containsExactly("10000");
            assertThat(later.plan()).contains("Rewrite ").doesNotContain("stopped after");
        }
    }

    @OnMysql
    void aWriteThatReadsSuchAViewIsRewrittenAndStartsNoSnapshot(Target target) throws Exception {
        try (Database database = Orders.in(target, 30_000, TABLES);
                PlanLog log = PlanLog.open()) {
            Connection braid = database.braid();
            braid.setAutoCommit(false);
            Sql.execute(braid, "INSERT INTO bookings SELECT 1, COUNT(*) FROM located");
            assertThat(log.last()).contains("Rewrite ");
            assertThat(Sql.rows(braid, "SELECT ROW_COUNT()")).containsExactly("1");

            database.execute("INSERT INTO seats VALUES (4)");
            assertThat(Sql.rows(braid, "SELECT COUNT(*), (SELECT seat FROM bookings) FROM seats"))
                    .containsExactly("4|19999");
        }
    }

    @OnMysql
    void foundRowsFollowsAResultThatIsStillOpenOrSaysThatItCannot(Target target) throws SQLException {
        try (Database database = Orders.in(target, 200_000)) {
            Connection braid = database.braid();
            String split = "SELECT id, note FROM orders WITH ('numPartitions' 3)";
            try (ResultSet open = braid.createStatement().executeQuery(split)) {
                assertThat(Sql.rows(braid, "SELECT FOUND_ROWS() FROM DUAL")).containsExactly("200000");
                assertThat(Sql.rows(open)).hasSize(200_000);
            }
            braid.createStatement().executeQuery(split).close();
            assertThatThrownBy(() -> Sql.rows(braid, "SELECT FOUND_ROWS()"))
                    .hasMessageContaining("read its result to the end");
        }
    }

    @OnMysql
    void aLockingRangeJoinCanBeDescribed(Target target) throws SQLException {
        try (Database database = Orders.in(target, 10, TABLES)) {
            for (String lock : List.of("FOR UPDATE", "LOCK IN SHARE MODE", "LIMIT 1 FOR UPDATE NOWAIT")) {
                String sql = "SELECT o.id FROM orders o JOIN bands b ON o.id < b.hi " + lock;
                assertThat(Sql.metadata(database.braid().prepareStatement(sql).getMetaData()))
                        .isEqualTo(Sql.metadata(
                                database.stock().prepareStatement(sql).getMetaData()));
            }
        }
    }

    /** What the server's log has of one transaction. */
    private static List<String> sent(Database database, Connection connection) throws SQLException {
        database.execute("SET GLOBAL log_output = 'TABLE'", "SET GLOBAL general_log = ON");
        try {
            connection.setAutoCommit(false);
            for (String sql : WORK) {
                try (PreparedStatement statement = connection.prepareStatement(sql)) {
                    if (statement.execute()) {
                        Sql.rows(statement.getResultSet());
                    }
                }
            }
            connection.rollback();
        } finally {
            database.execute("SET GLOBAL general_log = OFF");
        }
        String id = Sql.rows(connection, "SELECT CONNECTION_ID()").get(0);
        return Sql.rows(
                database.stock(),
                "SELECT CONVERT(argument USING utf8mb4) FROM mysql.general_log WHERE thread_id = " + id);
    }
}
