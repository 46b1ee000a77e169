package io.braid.it.fault;

import static io.braid.it.fault.Faults.ROWS;
import static io.braid.it.fault.Faults.SCAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Activity;
import io.braid.it.Database;
import io.braid.it.Eventually;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.Way;
import io.braid.testkit.Engine;
import io.braid.testkit.JdbcUrl;
import io.braid.testkit.PgBouncer;
import io.braid.testkit.Server;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;

/** Faults of the server itself, on servers of this class's own. */
@DisabledIfEnvironmentVariable(
        named = "BRAID_TEST_SERVERS",
        matches = "docker",
        disabledReason = "needs the servers' programs")
class ServerFaultsIT {
    private static final String HINTED = "SELECT id FROM orders WITH ('numPartitions' 3)";
    private static final String RANGE_JOIN =
            "SELECT count(*) FROM orders a JOIN orders b ON a.id + 0 BETWEEN b.id AND b.id + 1 WHERE a.id < 900 AND b.id < 900";
    private static final Map<Engine, Server> SERVERS = new EnumMap<>(Engine.class);

    @BeforeAll
    static void start() throws IOException {
        for (Engine engine : Engine.values()) {
            SERVERS.put(engine, engine.localServer());
        }
    }

    @AfterAll
    static void stop() {
        SERVERS.values().forEach(Server::close);
    }

    @OnServers
    void aRestartFailsEachOpenResultAndLeavesNoDeadReaderBehind(Target target) throws Exception {
        try (Database database = orders(target)) {
            List<ResultSet> open = new ArrayList<>();
            Faults.assertWorks(Way.PARTITIONED, Way.PARTITIONED.connect(database));
            for (Way way : Way.values()) {
                open.add(way.prepare(way.connect(database), SCAN).execute());
            }
            SERVERS.get(target.engine()).restart();
            open.forEach(Faults::assertFails);
            for (Way way : Way.values()) {
                Connection braid = way.connect(database);
                Faults.assertWhole(braid.createStatement().executeQuery(SCAN), 0);
                Eventually.soon(() -> Faults.assertWorks(way, braid));
            }
        }
    }

    @OnServers
    void withNoConnectionLeftItReadsAlone(Target target) throws Exception {
        try (Database database = orders(target)) {
            Connection braid = database.braid();
            try (Database crowd = database.at(JdbcUrl.parse(database.url()))) {
                assertThatThrownBy(() -> {
                            for (int i = 0; i < 1_000; i++) {
                                crowd.stock();
                            }
                        })
                        .hasMessageMatching("(?is).*too many (clients|connections).*");
                Outcome alone = Outcome.of(braid, HINTED);
                assertThat(alone.rows()).hasSize(ROWS);
                alone.assertReadAloneBecause("too few connections are free");

                // MySQL would need one more connection to stop the query.
                braid.createStatement().executeQuery(SCAN).close();
                assertThat(Sql.rows(braid, "SELECT 1")).containsExactly("1");
            }
            Eventually.soon(() -> Outcome.of(braid, HINTED).assertRan("Partitions: 3"));
        }
    }

    @Test
    void aStandbySharesItsSnapshotWhileItReplaysWrites() throws Exception {
        try (Database primary = ordersThatAreNeverVacuumed();
                Server standby = SERVERS.get(Engine.POSTGRES).standby();
                Database copy = primary.at(standby.url().withDatabase(primary.name()))) {
            Connection stock = copy.stock();
            Connection braid = copy.braid("braid.threshold", "0");
            assertThat(Sql.rows(braid, "SELECT pg_is_in_recovery()")).containsExactly("t");
            Outcome.sameAs(stock, braid, RANGE_JOIN).assertRan("Rewrite");

            // Most of these parts start after the delete has arrived.
            ResultSet result = copy.braid(
                            "braid.memoryLimit",
                            "1MB",
                            "braid.parallelism",
                            "2",
                            "braid.table.orders.numPartitions",
                            "30")
                    .createStatement()
                    .executeQuery(SCAN);
            assertThat((Throwable) result.getStatement().getWarnings()).isNull();
            primary.execute("DELETE FROM orders WHERE id % 2 = 0");
            Eventually.soon(() ->
                    assertThat(Sql.rows(stock, "SELECT count(*) FROM orders")).containsExactly("" + ROWS / 2));
            Faults.assertWhole(result, 0);
            Outcome.sameAs(stock, braid, HINTED).assertRan("Partitions: 3");
        }
    }

    /** Each transaction goes to another server connection, which other clients use in between. */
    @Test
    void pgBouncerInTransactionModeGivesTheSameAnswersAndKeepsNothingOfOurs() throws Exception {
        try (Database database = orders(Target.POSTGRES);
                Server pooler = PgBouncer.inFrontOf(JdbcUrl.parse(database.url()));
                Database pooled = database.at(pooler.url().withParameter("prepareThreshold", "0"))) {
            Connection stock = pooled.stock();
            Connection braid = pooled.braid("braid.threshold", "0");
            ResultSet open =
                    Way.STREAMED.prepare(Way.STREAMED.connect(pooled), SCAN).execute();
            for (boolean autoCommit : List.of(true, false, true)) {
                braid.setAutoCommit(autoCommit);
                Outcome.sameAs(stock, braid, HINTED).assertReadAloneBecause("a pooler");
                Outcome.sameAs(stock, braid, RANGE_JOIN).assertRan("Rewrite");
                Outcome.sameAs(stock, braid, "SELECT note FROM orders WHERE id < ?", 5_000)
                        .assertRan("Scan");
                braid.createStatement().executeQuery(SCAN).close();
            }
            Faults.assertWhole(open, 0);
            for (int i = 0; i < 6; i++) {
                assertThat(Sql.rows(stock, "SELECT current_setting('jit'), current_setting('enable_nestloop')"))
                        .containsExactly("on|on");
            }
            assertThat(new Activity(Target.POSTGRES, database).busy()).isEmpty();
        }
    }

    /** Removing a dead row, even one of the catalog's, would stall a standby's replay behind an open snapshot. */
    private static Database ordersThatAreNeverVacuumed() throws SQLException {
        Database database = orders(Target.POSTGRES);
        database.execute("ALTER TABLE orders SET (autovacuum_enabled = false)");
        return database;
    }

    private static Database orders(Target target) throws SQLException {
        return Orders.in(target.databaseOn(SERVERS.get(target.engine())), target, ROWS);
    }
}
