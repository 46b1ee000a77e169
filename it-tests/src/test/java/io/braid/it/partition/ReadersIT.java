package io.braid.it.partition;

import static io.braid.it.Eventually.soon;
import static io.braid.it.Outcome.sameAs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.braid.it.Activity;
import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.Scans;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.Way;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** The extra connections, as the server sees them. */
class ReadersIT {
    private static final String SMALL = "SELECT id FROM orders WITH ('numPartitions' 3, 'partitionColumn' 'id')";

    @OnServers
    void runAtOnce(Target target) throws Exception {
        try (Database database = Orders.in(target, Scans.ROWS)) {
            Activity activity = new Activity(target, database);
            Connection braid = Way.PARTITIONED.connect(database);

            try (ResultSet result = Way.PARTITIONED.prepare(braid, Scans.SLOW).execute()) {
                assertThat(result.next()).isTrue();
                soon(() -> assertThat(activity.running()).hasSize(Way.READERS));
            }
        }
    }

    @OnServers
    void oneThatIsKilledFailsTheQueryForGood(Target target) throws Exception {
        try (Database database = Orders.in(target, Scans.ROWS)) {
            Activity activity = new Activity(target, database);
            Connection braid = Way.PARTITIONED.connect(database);
            ResultSet result = Way.PARTITIONED.prepare(braid, Scans.SLOW).execute();
            soon(() -> assertThat(activity.running()).hasSize(Way.READERS));
            // A PostgreSQL reader is also active while it is being set up, when the query could do without it.
            Thread.sleep(300);

            activity.disconnect(activity.running().get(0));

            assertThatExceptionOfType(SQLException.class).isThrownBy(() -> Sql.rows(result));
            assertThatExceptionOfType(SQLException.class).isThrownBy(result::next);
            soon(() -> assertThat(activity.busy()).isEmpty());
            sameAs(database.stock(), braid, SMALL).assertRan("Partitions: 3 by");
        }
    }

    @OnServers
    void areCappedAcrossConnectionsAndAQueryThatGetsNoneReadsAlone(Target target) throws Exception {
        try (Database database = Orders.in(target, Scans.ROWS)) {
            Activity activity = new Activity(target, database);
            Connection stock = database.stock();
            Connection first = database.braid("braid.maxConnections", "3", "braid.memoryLimit", "1MB");
            // Another login has another pool, but the cap is the server's.
            Connection second = database.braid("braid.maxConnections", "3", "connectTimeout", "20000");
            ResultSet paused = first.createStatement()
                    .executeQuery(Scans.LARGE.replace("orders", "orders WITH ('numPartitions' 6)"));
            assertThat(paused.next()).isTrue();
            soon(() -> assertThat(activity.busy()).hasSize(3));

            sameAs(stock, second, SMALL).assertReadAloneBecause("braid.maxConnections");
            assertThat(activity.connected()).hasSize(3 + 3);

            Scans.assertRestCompletesTheTable(paused);
            sameAs(stock, second, SMALL).assertRan("Partitions: 3 by");
            soon(() -> assertThat(activity.connected()).hasSizeLessThanOrEqualTo(3 + 3));
        }
    }

    @OnServers
    void areFreeForTheNextQueryAsSoonAsOneHasEnded(Target target) throws SQLException {
        try (Database database = Orders.in(target, 100)) {
            Connection stock = database.stock();
            Connection braid = database.braid();
            String sql = "SELECT id FROM orders WITH ('numPartitions' 8, 'partitionColumn' 'id')";

            for (int run = 0; run < 5; run++) {
                sameAs(stock, braid, sql).assertRan("Partitions: 8 by");
                sameAs(stock, braid, sql + " ORDER BY id").assertRan("Partitions: 8 by");
            }
        }
    }

    @OnServers
    void thatDiedInThePoolDoNotFailTheNextQuery(Target target) throws Exception {
        try (Database database = Orders.in(target, 100)) {
            Activity activity = new Activity(target, database);
            Connection braid = database.braid();
            List<String> users = activity.connected();
            assertThat(Sql.rows(braid, SMALL + " ORDER BY id")).hasSize(100);
            List<String> readers = activity.connected().stream()
                    .filter(id -> !users.contains(id))
                    .toList();
            assertThat(readers).hasSize(3);

            for (String reader : readers) {
                activity.disconnect(reader);
            }

            assertThat(sameAs(database.stock(), braid, SMALL).rows()).hasSize(100);
        }
    }
}
