package io.braid.it.partition;

import static io.braid.it.Outcome.sameAs;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.OnAllTargets;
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
import org.junit.jupiter.api.Test;

/** Where readers could not see what the user's connection sees, it reads alone and says why. */
class ReadAloneIT {
    private static final int ROWS = 100;
    private static final String HINTS = " WITH ('numPartitions' 3, 'partitionColumn' 'id')";
    private static final String SCAN = "SELECT id FROM orders" + HINTS;

    @OnAllTargets
    void afterItsOwnUncommittedWrites(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS)) {
            Connection braid = database.braid("braid.snapshot", "none");
            braid.setAutoCommit(false);
            Sql.execute(braid, "DELETE FROM orders WHERE id > 2");

            assertAlone(braid, SCAN, "transaction", "1", "2");
        }
    }

    @OnServers
    void inATransactionThatSqlBegan(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS)) {
            Connection braid = database.braid();
            Sql.execute(braid, "BEGIN", "DELETE FROM orders WHERE id > 2");

            assertAlone(braid, SCAN, "transaction", "1", "2");

            Sql.execute(braid, "ROLLBACK");
            assertThat(Sql.rows(braid, SCAN)).hasSize(ROWS);
        }
    }

    @Test
    void inASerializableTransaction() throws SQLException {
        try (Database database = Orders.in(Target.POSTGRES, ROWS)) {
            Connection braid = database.braid();
            braid.setAutoCommit(false);
            braid.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);

            sameAs(database.stock(), braid, SCAN).assertReadAloneBecause("SERIALIZABLE");
        }
    }

    @Test
    void insideASavepointWithoutHarmingTheTransaction() throws SQLException {
        try (Database database = Orders.in(Target.POSTGRES, ROWS)) {
            Connection bySql = database.braid();
            Connection byAutosave = database.braid("autosave", "always");
            for (Connection braid : new Connection[] {bySql, byAutosave}) {
                braid.setAutoCommit(false);
                braid.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            }
            Sql.execute(bySql, "SAVEPOINT mine");

            sameAs(database.stock(), bySql, SCAN).assertReadAloneBecause("savepoint");
            sameAs(database.stock(), byAutosave, SCAN).assertReadAloneBecause("savepoint");
        }
    }

    @OnMysql
    void inAnyMysqlTransaction(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS)) {
            Connection braid = database.braid();
            braid.setAutoCommit(false);

            sameAs(database.stock(), braid, SCAN).assertReadAloneBecause("use autocommit");
        }
    }

    @Test
    void underRowLevelSecurity() throws SQLException {
        try (Database database = Orders.in(
                        Target.POSTGRES,
                        ROWS,
                        "ALTER TABLE orders ENABLE ROW LEVEL SECURITY",
                        "CREATE POLICY own ON orders USING (id = current_setting('app.tenant', true)::int)",
                        "GRANT SELECT ON orders TO PUBLIC");
                ScratchRole role = ScratchRole.create(Target.POSTGRES, database)) {
            Connection braid = database.braid();
            Sql.execute(braid, "SET ROLE " + role.name(), "SET app.tenant = 7");

            assertAlone(braid, SCAN, "row-level security", "7");
        }
    }

    @OnServers
    void whenATemporaryTableHidesTheStoredOne(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS)) {
            Connection braid = database.braid();
            Sql.execute(braid, "CREATE TEMPORARY TABLE orders (id INT)", "INSERT INTO orders VALUES (-1), (-50)");

            assertAlone(braid, SCAN, "temporary", "-1", "-50");
        }
    }

    @OnServers
    void whenAValueDependsOnTheConnectionOrTheMoment(Target target) throws SQLException {
        try (Database database =
                Orders.in(target, ROWS, "CREATE VIEW due AS SELECT id FROM orders WHERE paid < now()")) {
            Connection stock = database.stock();
            Connection braid = database.braid();
            String random = target.choose("random", "rand");
            String variable = target.choose("current_setting('app.id')::int", "@id");
            Sql.execute(braid, target.choose("SET app.id = 7", "SET @id = 7"));

            sameAs(stock, braid, SCAN + " WHERE " + random + "() < 2").assertReadAloneBecause(random);
            sameAs(stock, braid, "SELECT id FROM due" + HINTS).assertReadAloneBecause("in the view due");
            assertAlone(braid, SCAN + " WHERE id + 0 = " + variable, "may differ", "7");
        }
    }

    @Test
    void whenAFunctionMayReadTheSession() throws SQLException {
        try (Database database = Orders.in(
                Target.POSTGRES,
                ROWS,
                "CREATE FUNCTION tenant() RETURNS int STABLE LANGUAGE sql AS $$SELECT current_setting('app.tenant', true)::int$$")) {
            Connection braid = database.braid();
            Sql.execute(braid, "SET app.tenant = 7");

            assertAlone(braid, SCAN + " WHERE id + 0 = tenant()", "tenant", "7");
        }
    }

    @Test
    void whenAFunctionIsCalledAsIfItWereAColumn() throws SQLException {
        try (Database database = Orders.in(
                Target.POSTGRES,
                ROWS,
                "CREATE FUNCTION mine(orders) RETURNS bool STABLE LANGUAGE sql AS $$SELECT $1.id = current_setting('app.id', true)::int$$")) {
            Connection braid = database.braid();
            Sql.execute(braid, "SET app.id = 7");

            assertAlone(braid, SCAN + " WHERE orders.mine", "mine", "7");
        }
    }

    @OnServers
    void behindAPooler(Target target) throws Exception {
        try (Database database = Orders.in(target, ROWS);
                FakePooler pooler = new FakePooler(target, JdbcUrl.parse(database.url()));
                Connection braid = DriverManager.getConnection(
                        JdbcUrl.throughBraid(pooler.url().text()))) {
            sameAs(database.stock(), braid, SCAN).assertReadAloneBecause("connect directly");
        }
    }

    @OnMysql
    void whileItHoldsTableLocksWhichItKeeps(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS)) {
            Connection stock = database.stock();
            Connection braid = database.braid();
            Sql.execute(braid, "LOCK TABLES orders READ");

            sameAs(stock, braid, SCAN).assertReadAloneBecause("table locks");
            assertThat(Sql.rows(stock, "SHOW OPEN TABLES FROM " + database.name() + " WHERE In_use > 0"))
                    .hasSize(1);
        }
    }

    @OnMysql
    void whenAnOpenWriterKeepsTheReadLockFromIt(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS)) {
            Connection braid = database.braid();
            Sql.execute(braid, "SET lock_wait_timeout = 77");
            Sql.execute(database.stock(), "BEGIN", "DELETE FROM orders WHERE id > 2");

            sameAs(database.stock(), braid, SCAN).assertReadAloneBecause("read lock");
            assertThat(Sql.rows(braid, "SELECT @@lock_wait_timeout")).containsExactly("77");
        }
    }

    @OnMysql
    void whenTheTableHasNoSnapshots(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS, "ALTER TABLE orders ENGINE = MyISAM")) {
            sameAs(database.stock(), database.braid(), SCAN).assertReadAloneBecause("braid.snapshot=none");
        }
    }

    @Test
    void onAnUnknownSourceUnlessSnapshotsAreWaived() throws SQLException {
        try (Database database = Orders.in(Target.H2, ROWS)) {
            sameAs(database.stock(), database.braid(), SCAN).assertReadAloneBecause("braid.snapshot=none");
        }
    }

    private static void assertAlone(Connection braid, String sql, String reason, String... rows) throws SQLException {
        Outcome outcome = Outcome.of(braid, sql);

        assertThat(outcome.rows()).as(outcome.plan()).containsExactlyInAnyOrder(rows);
        outcome.assertReadAloneBecause(reason);
    }
}
