package io.braid.it.stream;

import static io.braid.it.Eventually.SOON;
import static io.braid.it.Eventually.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Activity;
import io.braid.it.Database;
import io.braid.it.OnServersEachWay;
import io.braid.it.Orders;
import io.braid.it.Scans;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.Way;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;

/** Each way to stop a query that has minutes to go stops it at the server, and leaves the connection as it was. */
class StoppingIT {
    private interface Stop {
        void run(Way.Scan scan) throws Exception;
    }

    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @OnServersEachWay
    void cancelDuringALaterFetch(Target target, Way way) throws Exception {
        assertStops(target, way, true, scan -> {
            ResultSet result = scan.execute();
            Future<List<String>> reading = threads.submit(() -> Sql.rows(result));
            Thread.sleep(100);

            scan.statement().cancel();

            assertThat(reading)
                    .failsWithin(SOON)
                    .withThrowableThat()
                    .havingCause()
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            error -> assertThat(error.getSQLState()).isEqualTo(stopped(target)));
        });
    }

    @OnServersEachWay
    void timeoutDuringALaterFetch(Target target, Way way) throws Exception {
        assertStops(target, way, true, scan -> {
            scan.statement().setQueryTimeout(1);

            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(() -> Sql.rows(scan.execute()))
                    .returns(stopped(target), SQLException::getSQLState);
        });
    }

    @OnServersEachWay
    void closeOfTheResult(Target target, Way way) throws Exception {
        assertStops(target, way, false, scan -> scan.execute().close());
    }

    /** A cancel that is sent as the query ends must not strike the statement after it. */
    @OnServersEachWay
    void manyEarlyClosesHarmNoLaterStatement(Target target, Way way) throws Exception {
        try (Database database = Orders.in(target, Scans.ROWS)) {
            Connection braid = way.connect(database);

            for (int rows = 250; rows <= 2_000; rows += 250) {
                Way.Scan scan = way.prepare(braid, Scans.LARGE + " AND id + 0 <= " + rows);
                scan.execute().close();

                assertThat(Sql.rows(braid, "SELECT COUNT(REVERSE(note)) FROM orders"))
                        .containsExactly("" + Scans.ROWS);
            }
        }
    }

    @OnServersEachWay
    void closeOfTheLastConnectionLeavesNoThreadAndNoSocket(Target target, Way way) throws Exception {
        try (Database database = Orders.in(target, Scans.ROWS)) {
            Activity activity = new Activity(target, database);
            Connection braid = way.connect(database);
            ResultSet result = way.prepare(braid, Scans.SLOW).execute();
            assertThat(braidsThreads()).isNotEmpty();

            braid.close();

            assertThat(result.isClosed()).isTrue();
            soon(() -> assertThat(activity.connected()).isEmpty());
            soon(() -> assertThat(braidsThreads()).isEmpty());
        }
    }

    /** Where the way allows it, this is in a transaction whose write must survive, unless an error aborts it as with the stock driver. */
    private static void assertStops(Target target, Way way, boolean fails, Stop stop) throws Exception {
        try (Database database = Orders.in(target, Scans.ROWS)) {
            Activity activity = new Activity(target, database);
            Connection braid = way.connect(database);
            braid.setAutoCommit(way == Way.PARTITIONED);
            Sql.execute(braid, "DELETE FROM orders WHERE id = 1");
            Savepoint before = braid.getAutoCommit() ? null : braid.setSavepoint();
            long start = System.nanoTime();

            stop.run(way.prepare(braid, Scans.SLOW));

            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(SOON);
            soon(() -> assertThat(activity.running()).isEmpty());
            if (fails && before != null && target == Target.POSTGRES) {
                assertThatThrownBy(() -> Sql.rows(braid, "SELECT 1")).hasMessageContaining("transaction is aborted");
                braid.rollback(before);
            }
            assertThat(Sql.rows(braid, "SELECT MIN(id) FROM orders")).containsExactly("2");
            braid.setAutoCommit(true);
            assertThat(Sql.rows(database.stock(), "SELECT MIN(id) FROM orders")).containsExactly("2");
        }
    }

    /** As the stock driver gives it. Connector/J gives none. */
    private static String stopped(Target target) {
        return target == Target.MYSQL ? null : target.choose("57014", "70100");
    }

    private static List<String> braidsThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.matches("(?i)(braid|hikari).*"))
                .toList();
    }
}
