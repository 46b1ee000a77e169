package io.braid.it.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.braid.it.Database;
import io.braid.it.Link;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.PlanLog;
import io.braid.it.ScratchRole;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.TestClock;
import io.braid.testkit.Relay;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What is remembered of a statement costs no round trip, and can never give a wrong row. */
class FastPathIT {
    private static final String SCAN = "SELECT * FROM orders WHERE id + 0 > ?";
    private static final String[] EAGER = {"braid.threshold", "0", "braid.snapshot", "lock"};

    @OnServers
    void repeatedSmallStatementsSendWhatTheStockDriverSends(Target target) throws Exception {
        try (Database database = Orders.in(target, 1_000);
                Link link = Link.to(database, Duration.ZERO)) {
            assertThat(bytesOfWarmRound(link.database().braid(new TestClock()), link.relay()))
                    .isEqualTo(bytesOfWarmRound(link.database().stock(), link.relay()))
                    .isPositive();
        }
    }

    @OnServers
    void aPreparedScanFollowsDdl(Target target) throws SQLException {
        try (Database database = Orders.in(target, 1_000);
                PreparedStatement scan = database.braid(EAGER).prepareStatement(SCAN)) {
            Connection stock = database.stock();

            assertSplitsAs(stock, scan);
            Sql.execute(stock, "ALTER TABLE orders DROP customer, ADD extra INT DEFAULT 7");
            assertSplitsAs(stock, scan);
            Sql.execute(
                    stock,
                    "ALTER TABLE orders RENAME TO former",
                    "CREATE TABLE orders (day DATE, id INT, PRIMARY KEY (day, id))",
                    "INSERT INTO orders SELECT placed, id + 5000 FROM former WHERE placed IS NOT NULL");
            assertSplitsAs(stock, scan);
            Sql.execute(stock, "DROP TABLE orders", "CREATE VIEW orders AS SELECT MAX(id) AS id FROM former");
            assertThat(run(scan).rows()).containsExactly("1000");
        }
    }

    @OnServers
    void aPreparedScanFollowsTheCurrentSchema(Target target) throws SQLException {
        try (Database database = Orders.in(target, 1_000);
                Database other = Orders.in(target, 900);
                PreparedStatement scan = database.braid(EAGER).prepareStatement(SCAN)) {
            if (target == Target.POSTGRES) {
                database.execute("CREATE SCHEMA other", "CREATE TABLE other.orders AS SELECT * FROM orders LIMIT 900");
            }
            Connection stock = database.stock();
            assertSplitsAs(stock, scan);

            String change = target.choose("SET search_path = other", "USE " + other.name());
            Sql.execute(stock, change);
            Sql.execute(scan.getConnection(), change);

            assertThat(assertSplitsAs(stock, scan).rows()).hasSize(900);
        }
    }

    @Test
    void aPreparedScanFollowsTheRole() throws SQLException {
        try (Database database = Orders.in(Target.POSTGRES, 1_000);
                ScratchRole role = ScratchRole.create(Target.POSTGRES, database);
                PreparedStatement scan = database.braid(EAGER).prepareStatement(SCAN)) {
            assertSplitsAs(database.stock(), scan);

            Sql.execute(scan.getConnection(), "SET ROLE " + role.name());
            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(() -> run(scan))
                    .returns("42501", SQLException::getSQLState);

            database.execute(
                    "GRANT SELECT ON orders TO " + role.name(),
                    "ALTER TABLE orders ENABLE ROW LEVEL SECURITY",
                    "CREATE POLICY few ON orders USING (id <= 3)");
            assertThat(run(scan).rows()).hasSize(3);
        }
    }

    /** Else a job that polls for its table would read it whole into memory once it is there. */
    @OnServers
    void aStatementThatFailedIsPlannedAgain(Target target) throws SQLException {
        try (Database database = Orders.in(target, 1_000, "ALTER TABLE orders RENAME TO loading");
                PreparedStatement scan = database.braid(EAGER).prepareStatement(SCAN)) {
            assertThatExceptionOfType(SQLException.class).isThrownBy(() -> run(scan));

            database.execute("ALTER TABLE loading RENAME TO orders");

            assertSplitsAs(database.stock(), scan);
        }
    }

    private static long bytesOfWarmRound(Connection connection, Relay relay) throws SQLException {
        long before = 0;
        for (int id = 10; id < 25; id++) {
            before = relay.bytesToServer();
            assertThat(Sql.rows(connection, "SELECT note FROM orders WHERE id = ?", id))
                    .hasSize(1);
            for (String sql : List.of(
                    "SELECT note FROM orders WHERE id = " + id,
                    "SELECT note FROM orders WHERE id BETWEEN 1 AND " + id,
                    "SELECT SUM(amount) FROM orders",
                    "UPDATE orders SET customer = 1 WHERE id = " + id)) {
                Sql.execute(connection, sql);
            }
        }
        return relay.bytesToServer() - before;
    }

    private static Outcome assertSplitsAs(Connection stock, PreparedStatement scan) throws SQLException {
        Outcome expected = Outcome.of(stock, SCAN.replace("?", "0"));
        Outcome actual = run(scan);

        assertThat(actual.sortedRows()).isEqualTo(expected.sortedRows());
        assertThat(actual.metadata()).isEqualTo(expected.metadata());
        boolean isOldPostgres =
                stock.getMetaData().getDatabaseProductName().equals("PostgreSQL") && !Target.POSTGRES.splitsUnasked();
        actual.assertRan(isOldPostgres ? "cannot be read by page" : "one snapshot");
        return actual;
    }

    private static Outcome run(PreparedStatement scan) throws SQLException {
        try (PlanLog log = PlanLog.open()) {
            scan.setInt(1, 0);
            return Outcome.read(scan.executeQuery(), log);
        }
    }
}
