package io.braid.it.stream;

import static io.braid.it.Outcome.sameAs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.braid.it.Activity;
import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.OnServersEachWay;
import io.braid.it.Orders;
import io.braid.it.PlanLog;
import io.braid.it.Scans;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.Way;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StreamingIT {
    @Test
    void aResultThatPgjdbcReadsBeforeAStreamWouldPayIsForwarded() throws SQLException {
        try (Database database = Orders.in(Target.POSTGRES, 60_000)) {
            sameAs(database.stock(), database.braid(), "SELECT id, note FROM orders")
                    .assertRan("\nForward ");
        }
    }

    @OnServers
    void aLargeResultIsStreamedByDefaultAndASmallOneIsNot(Target target) throws SQLException {
        try (Database database = Orders.in(target, target.choose(600_000, 60_000))) {
            Activity activity = new Activity(target, database);
            Connection braid = database.braid();

            try (Statement statement = braid.createStatement();
                    PlanLog log = PlanLog.open();
                    ResultSet result = statement.executeQuery(Scans.LARGE)) {
                assertThat(result.next()).isTrue();
                assertThat(log.last()).contains("\nScan ");
                assertThat(activity.busy()).isNotEmpty();
            }
            sameAs(database.stock(), braid, "SELECT * FROM orders WHERE id < 50")
                    .assertRan("\nForward ");
        }
    }

    @OnServers
    void aQueryThatLocksRowsHasLockedThemAllWhenItReturns(Target target) throws SQLException {
        try (Database database = Orders.in(target, Scans.ROWS)) {
            Connection braid = Way.STREAMED.connect(database);
            braid.setAutoCommit(false);

            try (Statement statement = braid.createStatement();
                    ResultSet result = statement.executeQuery(Scans.LARGE + " FOR UPDATE")) {
                assertThat(result.next()).isTrue();
            }

            assertThat(Sql.rows(database.stock(), "SELECT id FROM orders FOR UPDATE SKIP LOCKED"))
                    .isEmpty();
        }
    }

    @OnServers
    void aQueryWithSideEffectsHasHadThemAllWhenItReturns(Target target) throws SQLException {
        try (Database database = Orders.in(
                target,
                Scans.ROWS,
                "CREATE TABLE audit (id INT)",
                target.choose(
                        "CREATE FUNCTION noted(n int) RETURNS int AS 'INSERT INTO audit VALUES (n) RETURNING n' LANGUAGE sql",
                        "CREATE FUNCTION noted(n INT) RETURNS INT DETERMINISTIC BEGIN INSERT INTO audit VALUES (n); RETURN n; END"),
                "CREATE VIEW noted_orders AS SELECT noted(id) AS id, note FROM orders")) {
            Connection braid = Way.STREAMED.connect(database);

            for (String sql :
                    List.of(Scans.LARGE.replace("id,", "noted(id),"), Scans.LARGE.replace("orders", "noted_orders"))) {
                database.execute("DELETE FROM audit");
                try (Statement statement = braid.createStatement();
                        ResultSet result = statement.executeQuery(sql)) {
                    assertThat(result.next()).isTrue();
                }

                assertThat(Sql.rows(database.stock(), "SELECT id FROM audit"))
                        .as(sql)
                        .hasSize(Scans.ROWS);
            }
        }
    }

    @OnServersEachWay
    void anErrorInALateRowComesFromNextWithItsState(Target target, Way way) throws SQLException {
        try (Database database = Orders.in(target, Scans.ROWS)) {
            String sql = Scans.LARGE.replace("id,", "9223372036854775807 + CASE WHEN id = 4999 THEN id ELSE 0 END,");
            SQLException stocks = catchThrowableOfType(SQLException.class, () -> Sql.rows(database.stock(), sql));
            Connection braid = way.connect(database);

            ResultSet result = way.prepare(braid, sql).execute();

            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(() -> Sql.rows(result))
                    .returns(stocks.getSQLState(), SQLException::getSQLState)
                    .returns(stocks.getErrorCode(), SQLException::getErrorCode);
            assertThatExceptionOfType(SQLException.class).isThrownBy(result::next);
            assertThat(Sql.rows(braid, "SELECT 1")).containsExactly("1");
        }
    }

    @OnServersEachWay
    void theCursorKnowsWhereItIs(Target target, Way way) throws SQLException {
        try (Database database = Orders.in(target, 2_000)) {
            Connection stock = database.stock();
            Connection braid = way.connect(database);

            for (int rows : List.of(0, 1, 64, 65, 2_000)) {
                String sql = "SELECT id, note FROM orders WHERE id + 0 <= " + rows;

                assertThat(positions(way.prepare(braid, sql).execute()))
                        .isEqualTo(positions(stock.createStatement().executeQuery(sql)));
            }
        }
    }

    @OnServers
    void aStreamIsTheStatementsOnlyResult(Target target) throws SQLException {
        try (Database database = Orders.in(target, 100);
                Statement statement = Way.STREAMED.connect(database).createStatement();
                PlanLog log = PlanLog.open()) {
            assertThat(statement.executeUpdate("DELETE FROM orders WHERE id > 90"))
                    .isEqualTo(10);

            assertThat(statement.execute("SELECT id FROM orders")).isTrue();
            ResultSet result = statement.getResultSet();

            assertThat(log.last()).contains("\nScan ");
            assertThat(statement.getUpdateCount()).isEqualTo(-1);
            assertThat(Sql.rows(result)).hasSize(90);
            assertThat(statement.getMoreResults()).isFalse();
            assertThat(result.isClosed()).isTrue();
            assertThat(statement.getResultSet()).isNull();
            assertThat(statement.getUpdateCount()).isEqualTo(-1);
        }
    }

    @Test
    void runningAStatementAgainLeavesItsLastResultOpenAsMariadbsDriverDoes() throws SQLException {
        try (Database database = Orders.in(Target.MARIADB, 100);
                Statement statement = Way.STREAMED.connect(database).createStatement()) {
            ResultSet forwarded = statement.executeQuery("SELECT id FROM orders FOR UPDATE");
            ResultSet streamed = statement.executeQuery("SELECT id FROM orders");
            statement.executeUpdate("DELETE FROM orders");
            assertThat(Sql.rows(streamed)).hasSize(100).isEqualTo(Sql.rows(forwarded));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL"})
    void runningAStatementAgainClosesItsLastResultOfEitherKind(Target target) throws SQLException {
        try (Database database = Orders.in(target, 100);
                Statement statement = Way.STREAMED.connect(database).createStatement()) {
            ResultSet forwarded = statement.executeQuery("SELECT id FROM orders FOR UPDATE");
            ResultSet streamed = statement.executeQuery("SELECT id FROM orders");
            assertThat(forwarded.isClosed()).isTrue();

            statement.executeUpdate("DELETE FROM orders");
            assertThat(streamed.isClosed()).isTrue();
            assertThatExceptionOfType(SQLException.class).isThrownBy(streamed::next);
        }
    }

    @OnServersEachWay
    void closeOnCompletionClosesTheStatementWithItsResult(Target target, Way way) throws SQLException {
        try (Database database = Orders.in(target, 1_000)) {
            Way.Scan scan = way.prepare(way.connect(database), "SELECT id FROM orders WHERE note <> ''");
            scan.statement().closeOnCompletion();

            try (ResultSet result = scan.execute()) {
                assertThat(Sql.rows(result)).hasSize(1_000);
                assertThat(scan.statement().isClosed()).isFalse();
            }

            assertThat(scan.statement().isClosed()).isTrue();
        }
    }

    @Test
    void postgresTextThatCopyWouldMisreadIsStreamedAsTyped() throws SQLException {
        try (Database database = Orders.in(Target.POSTGRES, 10)) {
            Connection stock = database.stock();
            Connection braid = Way.STREAMED.connect(database);

            for (String sql : List.of(
                    "SELECT id FROM orders -- a comment at the end",
                    "SELECT id FROM orders;",
                    "SELECT FROM orders",
                    "SELECT '' FROM orders",
                    "SELECT '\\.' FROM orders",
                    "SELECT id, '?' FROM orders WHERE jsonb_build_object('a', id) ? 'a'",
                    "SELECT {fn ucase(note)} FROM orders WHERE placed > {d '2025-01-20'}")) {
                sameAs(stock, braid, sql).assertRan("\nScan ");
            }
            sameAs(stock, braid, "SELECT id, ? FROM orders WHERE jsonb_build_object('a', id) ?? ?", 1, "a")
                    .assertRan("\nScan ");
        }
    }

    /** What the cursor says of itself at each step, and that looking ahead leaves the current row as it was. */
    private static List<String> positions(ResultSet result) throws SQLException {
        List<String> positions = new ArrayList<>(List.of(position(result)));
        while (result.next()) {
            String row = Sql.row(result);
            positions.add(position(result));
            assertThat(Sql.row(result)).isEqualTo(row);
        }
        positions.add(position(result));
        return positions;
    }

    private static String position(ResultSet result) throws SQLException {
        return "%d before=%b first=%b last=%b after=%b"
                .formatted(
                        result.getRow(),
                        result.isBeforeFirst(),
                        result.isFirst(),
                        result.isLast(),
                        result.isAfterLast());
    }
}
