package io.braid.it.stream;

import static io.braid.it.Eventually.soon;
import static io.braid.it.Scans.assertRestCompletesTheTable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.braid.it.Activity;
import io.braid.it.Database;
import io.braid.it.Eventually;
import io.braid.it.OnServersEachWay;
import io.braid.it.Orders;
import io.braid.it.Scans;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.Way;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** With a result half read, the program may do all that it could with the stock driver, which has read it whole. */
class OpenResultIT {
    private static final String AUDIT = "CREATE TABLE audit (id INT)";

    private interface Action {
        void run() throws SQLException;
    }

    @OnServersEachWay
    void theConnectionCanBeUsedInAutocommit(Target target, Way way) throws Exception {
        try (Database database = Orders.in(target, Scans.ROWS, AUDIT)) {
            Activity activity = new Activity(target, database);
            Connection stock = database.stock();
            Connection braid = way.connect(database);
            List<Action> actions = List.of(
                    () -> assertThat(braid.isValid(10)).isTrue(),
                    () -> assertThatExceptionOfType(SQLException.class)
                            .isThrownBy(() -> Sql.rows(braid, "SELECT absent")),
                    () -> {
                        assertThat(braid.getAutoCommit()).isTrue();
                        Sql.execute(braid, "INSERT INTO audit VALUES (1)");
                        assertThat(Sql.rows(stock, "SELECT id FROM audit")).containsExactly("1");
                    },
                    () -> Sql.execute(braid, "DROP TABLE orders"));

            for (Action action : actions) {
                whileAResultIsOpen(way, braid, activity, action);
            }
            soon(() -> assertThat(activity.busy()).isEmpty());
        }
    }

    @OnServersEachWay
    void aTransactionCanEnd(Target target, Way way) throws Exception {
        try (Database database = Orders.in(target, Scans.ROWS, AUDIT)) {
            Activity activity = new Activity(target, database);
            Connection braid = way.connect(database);

            whileAResultIsOpen(way, braid, activity, () -> {
                braid.setAutoCommit(false);
                Sql.execute(braid, "INSERT INTO audit VALUES (1)");
                braid.rollback();
            });
            // Readers do not join a transaction that has written.
            Way alone = way == Way.PARTITIONED ? Way.STREAMED : way;
            Connection writer = alone.connect(database);
            writer.setAutoCommit(false);
            Sql.execute(writer, "INSERT INTO audit VALUES (2)");
            whileAResultIsOpen(alone, writer, activity, writer::commit);
            Sql.execute(writer, "INSERT INTO audit VALUES (3)");
            whileAResultIsOpen(alone, writer, activity, writer::rollback);

            assertThat(Sql.rows(database.stock(), "SELECT id FROM audit")).containsExactly("2");
        }
    }

    @OnServersEachWay
    void twoResultsCanBeReadInTurn(Target target, Way way) throws Exception {
        try (Database database = Orders.in(target, Scans.ROWS)) {
            Connection braid = way.connect(database);
            ResultSet first = open(way, braid);
            ResultSet second = open(way, braid);

            assertRestCompletesTheTable(first);
            assertRestCompletesTheTable(second);
        }
    }

    /** pgjdbc looks a type up when a getter first meets it, and that must not wait for another result's stream. */
    @Test
    void aGetterDoesNotWaitForAnotherResult() throws SQLException {
        try (Database database = Orders.in(
                Target.POSTGRES,
                Scans.ROWS,
                "CREATE TYPE mood AS ENUM ('sad')",
                "CREATE TABLE moods AS SELECT id, 'sad'::mood FROM orders")) {
            Connection braid = database.braid();
            ResultSet partitioned =
                    braid.createStatement().executeQuery("SELECT mood FROM moods WITH ('numPartitions' 2)");
            ResultSet streamed =
                    braid.createStatement().executeQuery("SELECT repeat('x', 1000) FROM generate_series(1, 60000)");
            assertThat(partitioned.next()).isTrue();
            assertThat(streamed.next()).isTrue();
            long start = System.nanoTime();

            assertThat(partitioned.getObject(1)).hasToString("sad");

            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Eventually.SOON);
        }
    }

    /** All at once, as each must wait out the ten seconds after which a paused result lets go. */
    @Test
    void aPausedResultLetsAnotherConnectionAlterTheTable() throws Exception {
        try (Database postgres = Orders.in(Target.POSTGRES, Scans.ROWS);
                Database mysql = Orders.in(Target.MYSQL, Scans.ROWS);
                Database mariadb = Orders.in(Target.MARIADB, Scans.ROWS)) {
            List<ResultSet> paused = new ArrayList<>();
            for (Database database : List.of(postgres, mysql, mariadb)) {
                for (Way way : Way.values()) {
                    paused.add(open(way, way.connect(database)));
                }
            }

            postgres.execute("SET lock_timeout = '40s'", "ALTER TABLE orders DROP note");
            mysql.execute("SET lock_wait_timeout = 40", "ALTER TABLE orders DROP note");
            mariadb.execute("SET lock_wait_timeout = 40", "ALTER TABLE orders DROP note");

            for (ResultSet result : paused) {
                assertRestCompletesTheTable(result);
            }
        }
    }

    private static void whileAResultIsOpen(Way way, Connection braid, Activity activity, Action action)
            throws Exception {
        try (ResultSet result = open(way, braid)) {
            soon(() -> assertThat(activity.busy()).isNotEmpty());
            action.run();
            assertRestCompletesTheTable(result);
        }
    }

    private static ResultSet open(Way way, Connection braid) throws SQLException {
        ResultSet result = way.prepare(braid, Scans.LARGE).execute();
        assertThat(result.next()).isTrue();
        return result;
    }
}
