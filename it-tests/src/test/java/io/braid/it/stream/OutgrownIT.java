package io.braid.it.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.braid.it.Activity;
import io.braid.it.Database;
import io.braid.it.Eventually;
import io.braid.it.Link;
import io.braid.it.OnMysql;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.TestClock;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** A statement that has been small and quick, and then is not. */
class OutgrownIT {
    private static final String[] SMALL_CAPS = {"braid.threshold", "2000"};
    private static final int ROWS = 30_000;

    @OnServers
    void aLargeResultStreamsAndTheNextSmallOneIsTheVendorsOwn(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS)) {
            Connection stock = database.stock();
            Connection braid = database.braid(new TestClock(), SMALL_CAPS);
            for (boolean autoCommit : new boolean[] {true, false}) {
                braid.setAutoCommit(autoCommit);
                for (String sql : List.of(
                        "SELECT id, amount, placed, note FROM orders WHERE id <= ? ORDER BY id",
                        "SELECT id, MAX(note) FROM orders WHERE id <= ? GROUP BY id ORDER BY id",
                        "SELECT id, COUNT(*) FROM orders WHERE id <= ? GROUP BY id ORDER BY id LIMIT 1000000")) {
                    String own = sql.replace("SELECT", autoCommit ? "SELECT" : "SELECT 1,");
                    for (int small = 0; small < 4; small++) {
                        Outcome.sameAs(stock, braid, own, small).assertRan("Forward");
                    }
                    assertThat(Outcome.sameAs(stock, braid, own, ROWS).plan())
                            .contains("Remote: ")
                            .doesNotContain("Forward");
                    Outcome.sameAs(stock, braid, own, 5);
                }
            }
        }
    }

    @OnServers
    void aResultWithinItsCapIsTheVendorsOwn(Target target) throws SQLException {
        String sql = "SELECT * FROM orders WHERE id <= ? ORDER BY id";
        try (Database database = Orders.in(target, 1_000);
                PreparedStatement stock = database.stock().prepareStatement(sql);
                PreparedStatement braid = database.braid().prepareStatement(sql)) {
            for (int rows = 0; rows < 12; rows++) {
                assertThat(facts(braid, rows)).isEqualTo(facts(stock, rows));
            }
        }
    }

    /** Under a limit, PostgreSQL would plan for only the first rows, and give up its parallel plan. */
    @Test
    void aQueryIsSentAsTypedWhateverItsCaps() throws Exception {
        String sql = "SELECT id, MAX(note) FROM orders WHERE id + 0 <= 5 GROUP BY id ORDER BY id";
        try (Database database = Orders.in(Target.POSTGRES, ROWS);
                Link link = Link.to(database, Duration.ZERO)) {
            List<Long> bytes = new ArrayList<>();
            for (Connection connection :
                    List.of(link.database().stock(), link.database().braid(new TestClock(), SMALL_CAPS))) {
                long before = 0;
                for (int run = 0; run < 6; run++) {
                    before = link.relay().bytesToServer();
                    assertThat(Sql.rows(connection, sql)).hasSize(5);
                }
                bytes.add(link.relay().bytesToServer() - before);
            }
            assertThat(bytes.get(1)).isEqualTo(bytes.get(0));
        }
    }

    /** Cutting it off would lose some of its effects, and running it again would double others. */
    @Test
    void aViewWithASideEffectRunsOnce() throws SQLException {
        try (Database database = Orders.in(
                Target.POSTGRES,
                ROWS,
                "CREATE SEQUENCE calls",
                "CREATE VIEW counted AS SELECT id, note FROM orders WHERE nextval('calls') > id - id")) {
            Connection braid = database.braid(SMALL_CAPS);
            for (int rows : new int[] {1, 1, 1, 1, ROWS}) {
                assertThat(Sql.rows(
                                braid,
                                "SELECT * FROM counted WHERE id + 0 <= ? AND id + 1 > 0 AND id + 2 > 0 AND id + 3 > 0",
                                rows))
                        .hasSize(rows);
            }

            assertThat(Sql.rows(braid, "SELECT last_value FROM calls")).containsExactly(String.valueOf(4 + ROWS));
        }
    }

    @OnServers
    void aSlowRangeJoinIsStoppedAndSpedUp(Target target) throws SQLException {
        String sql =
                "SELECT COUNT(*), SUM(b.id) FROM orders o JOIN bands b ON o.id + 0 BETWEEN b.lo AND b.hi WHERE o.id <= ?";
        try (Database database = Orders.in(
                target,
                ROWS,
                "CREATE TABLE log (n INT)",
                "CREATE TABLE bands AS SELECT id, id AS lo, id AS hi FROM orders",
                target.choose("ANALYZE bands", "ANALYZE TABLE bands"))) {
            TestClock clock = new TestClock();
            Connection braid = database.braid(clock);
            braid.setAutoCommit(false);
            Sql.execute(braid, "INSERT INTO log VALUES (1)");
            for (int i = 0; i < 4; i++) {
                assertThat(Sql.rows(braid, sql, 1)).containsExactly("1|1");
            }

            clock.start();
            Outcome large = Outcome.of(braid, sql, ROWS);
            braid.commit();

            assertThat(large.rows()).containsExactly(ROWS + "|" + ROWS * (ROWS + 1L) / 2);
            large.assertRan("Rewrite");
            assertThat(Sql.rows(database.stock(), "SELECT n FROM log")).containsExactly("1");
        }
    }

    @OnServers
    void aRangeJoinIsStoppedOnlyOnceItsTimeIsUp(Target target) throws SQLException {
        String sql = "SELECT COUNT(*) FROM orders o JOIN bands b ON o.id + 0 BETWEEN b.lo AND b.hi WHERE o.id <= ?";
        try (Database database = Orders.in(
                target,
                4_000,
                "CREATE TABLE bands AS SELECT id, id AS lo, id AS hi FROM orders",
                target.choose("ANALYZE bands", "ANALYZE TABLE bands"))) {
            Connection braid = database.braid(new TestClock());
            for (int i = 0; i < 4; i++) {
                assertThat(Sql.rows(braid, sql, 1)).containsExactly("1");
            }

            Outcome large = Outcome.of(braid, sql, 4_000);

            assertThat(large.rows()).containsExactly("4000");
            large.assertRan("Forward");
        }
    }

    @Test
    void whatIsKnownOfAStatementExpires() throws Exception {
        try (Database database = Orders.in(Target.POSTGRES, 1_000);
                Link link = Link.to(database, Duration.ZERO)) {
            TestClock clock = new TestClock();
            Connection braid = link.database().braid(clock);
            Link.Work lookup = () -> assertThat(Sql.rows(braid, "SELECT note FROM orders WHERE id = 7"))
                    .hasSize(1);
            assertThat(link.roundTripsAgain(lookup)).isOne();

            clock.advance(Duration.ofSeconds(60));
            assertThat(link.roundTrips(lookup)).isOne();

            clock.advance(Duration.ofSeconds(10));
            assertThat(link.roundTrips(lookup)).isGreaterThan(1);
        }
    }

    /** On PostgreSQL, another statement runs a query that may have to be stopped, and its result must not outlive its turn. */
    @OnServers
    void aStatementThatRanWithinACapOnTimeGivesItsNextResults(Target target) throws SQLException {
        String sql = "SELECT COUNT(*) FROM orders o JOIN bands b ON o.id + 0 BETWEEN b.lo AND b.hi WHERE o.id <= 1";
        try (Database database = Orders.in(
                        target,
                        ROWS,
                        "CREATE TABLE log (n INT)",
                        "CREATE TABLE bands AS SELECT id, id AS lo, id AS hi FROM orders",
                        target.choose("ANALYZE bands", "ANALYZE TABLE bands"));
                Statement statement = database.braid(new TestClock()).createStatement()) {
            for (int i = 0; i < 4; i++) {
                statement.executeQuery(sql).close();
            }

            assertThat(statement.execute("INSERT INTO log VALUES (7)")).isFalse();
            assertThat(statement.getResultSet()).isNull();

            statement.executeQuery(sql).close();
            assertThat(statement.execute("SELECT n FROM log")).isTrue();
            ResultSet next = statement.getResultSet();
            assertThat(next.next()).isTrue();
            assertThat(next.getInt(1)).isEqualTo(7);
        }
    }

    /** The first rows fill the server's buffer, so the driver has returned by the time that the query slows down. */
    @OnMysql
    void aTimeoutAndACancelReachTheRowsThatAreReadAhead(Target target) throws Exception {
        String sql =
                "SELECT id, note, IF(id = ?, (SELECT COUNT(*) FROM orders a, orders b WHERE a.id + b.id + o.id <> 0), 0) FROM orders o WHERE id <= ?";
        try (Database database = Orders.in(target, ROWS);
                PreparedStatement statement = database.braid(new TestClock()).prepareStatement(sql)) {
            statement.setInt(1, 900);
            makeTrusted(statement);
            statement.setQueryTimeout(1);
            assertThatExceptionOfType(SQLTimeoutException.class).isThrownBy(statement::executeQuery);

            statement.setQueryTimeout(0);
            makeTrusted(statement);
            Activity activity = new Activity(target, database);
            FutureTask<ResultSet> run = new FutureTask<>(statement::executeQuery);
            new Thread(run).start();
            Thread.sleep(500);
            statement.cancel();

            assertThatExceptionOfType(ExecutionException.class)
                    .isThrownBy(() -> run.get(10, TimeUnit.SECONDS))
                    .withCauseInstanceOf(SQLException.class);
            // The server lists a statement for a moment after it has sent the reply.
            Eventually.soon(() -> assertThat(activity.running()).isEmpty());
            assertThat(Sql.rows(statement.getConnection(), "SELECT 1")).containsExactly("1");
        }
    }

    /** Runs it on few rows until it is forwarded, and then asks for more. */
    private static void makeTrusted(PreparedStatement statement) throws SQLException {
        statement.setInt(2, 10);
        try (PlanLog log = PlanLog.open()) {
            for (int i = 0; i < 5 && !log.last().contains("Forward"); i++) {
                assertThat(Sql.rows(statement.executeQuery())).hasSize(10);
            }
            assertThat(log.last()).contains("Forward");
        }
        statement.setInt(2, 1_000);
    }

    private static List<Object> facts(PreparedStatement statement, int rows) throws SQLException {
        statement.setInt(1, rows);
        List<Object> facts =
                new ArrayList<>(List.of(statement.execute(), statement.getFetchSize(), statement.getMaxRows()));
        ResultSet result = statement.getResultSet();
        facts.addAll(List.of(
                result.unwrap(ResultSet.class).getType(),
                result.getFetchSize(),
                result.getStatement() == statement,
                result.isBeforeFirst(),
                Sql.metadata(result.getMetaData())));
        while (result.next()) {
            facts.addAll(List.of(Sql.row(result), result.getRow(), result.isLast()));
        }
        facts.addAll(List.of(
                String.valueOf(catchThrowable(result::first)),
                statement.getMoreResults(),
                statement.getUpdateCount(),
                result.isClosed()));
        return facts;
    }
}
