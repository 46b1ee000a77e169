package io.braid.it.fault;

import static io.braid.it.fault.Faults.ROWS;
import static io.braid.it.fault.Faults.SCAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.braid.it.Activity;
import io.braid.it.Database;
import io.braid.it.Eventually;
import io.braid.it.OnServers;
import io.braid.it.OnServersEachWay;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.ScratchUser;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.Way;
import io.braid.testkit.JdbcUrl;
import io.braid.testkit.Relay;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** What other sessions and administrators do while Braid reads. */
class SessionFaultsIT {
    /** Many servers lock an account after a few wrong passwords. */
    @OnServers
    void aPasswordThatHasChangedIsTriedOnce(Target target) throws Exception {
        try (Database database = Orders.in(target, 100);
                ScratchUser user = ScratchUser.create(target, database, "a");
                Relay relay = Faults.relayTo(database);
                Database far = Faults.through(relay, user.view())) {
            user.allowReading("orders");
            String hinted = "SELECT id FROM orders WITH ('numPartitions' 6, 'partitionColumn' 'id')";
            Connection braid = far.braid();
            user.setPassword("changed");
            for (int i = 0; i < 3; i++) {
                Outcome outcome = Outcome.of(braid, hinted);
                assertThat(outcome.rows()).hasSize(100);
                outcome.assertReadAloneBecause("a reader could not start");
            }
            assertThat(relay.acceptedConnections()).isEqualTo(2);

            assertThat(catchThrowableOfType(SQLException.class, far::braid).getSQLState())
                    .startsWith("28");
            assertThat(relay.acceptedConnections()).isEqualTo(3);

            user.setPassword(JdbcUrl.parse(far.url()).parameter("password"));
            Outcome.of(far.braid(), hinted).assertRan("Partitions: 6");
        }
    }

    @OnServers
    void aCatalogsWrongPasswordIsTriedOnceAndNeverShown(Target target) throws Exception {
        try (Database database = Orders.in(target, 100);
                Relay relay = Faults.relayTo(database)) {
            String url = Faults.through(relay, database).url().replaceFirst("password=[^&]*", "password=mistaken");
            Connection braid = database.braid("braid.catalog.far.url", url);
            for (int i = 0; i < 3; i++) {
                assertThatThrownBy(() -> Sql.rows(braid, "SELECT * FROM far.any.orders"))
                        .hasMessageContaining("Catalog far")
                        .hasMessageNotContaining("mistaken");
            }
            assertThat(relay.acceptedConnections()).isEqualTo(1);
            assertThat(Sql.rows(braid, "SELECT count(*) FROM orders")).containsExactly("100");
        }
    }

    @OnServersEachWay
    void aKilledConnectionIsAnError(Target target, Way way) throws Exception {
        try (Database database = Orders.in(target, ROWS)) {
            Activity activity = new Activity(target, database);
            ResultSet result = way.prepare(way.connect(database), SCAN).execute();
            for (String id : activity.busy()) {
                activity.disconnect(id);
            }
            Faults.assertFails(result);
            Faults.assertWorks(way, way.connect(database));
        }
    }

    /** The parts that start after the ALTER has queued must not queue behind it, as it waits for them. */
    @OnServersEachWay
    void anAlterThatQueuesBehindAReadWaitsForTheWholeResult(Target target, Way way) throws Exception {
        try (Database database = Orders.in(target, ROWS)) {
            Connection braid = way == Way.PARTITIONED
                    ? database.braid(
                            "braid.memoryLimit",
                            "1MB",
                            "braid.parallelism",
                            "3",
                            "braid.table.orders.numPartitions",
                            "30")
                    : way.connect(database);
            Way.Scan scan = (way == Way.PARTITIONED ? Way.STREAMED : way).prepare(braid, SCAN);
            ResultSet result = scan.execute();
            assertThat((Throwable) scan.statement().getWarnings()).isNull();
            FutureTask<Boolean> alter = new FutureTask<>(
                    () -> database.stock().createStatement().execute("ALTER TABLE orders DROP COLUMN weight"));
            new Thread(alter).start();
            Connection observer = database.stock();
            String waiting = target.choose(
                    "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE 'ALTER%'",
                    "SELECT 1 FROM information_schema.PROCESSLIST WHERE DB = DATABASE() AND STATE LIKE '%metadata lock%'");
            Eventually.soon(() -> assertThat(Sql.rows(observer, waiting)).isNotEmpty());

            Faults.assertWhole(result, 0);
            alter.get(10, TimeUnit.SECONDS);
            assertThat(Outcome.sameAs(observer, braid, "SELECT * FROM orders WHERE id < 500")
                            .metadata())
                    .doesNotContain("weight");
        }
    }
}
