package io.braid.it.twin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import io.braid.it.Activity;
import io.braid.it.Database;
import io.braid.it.Eventually;
import io.braid.it.Link;
import io.braid.it.OnMysql;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import java.io.StringWriter;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;

/** Braid's own connections, and what a pool makes of the program's. */
class SharedConnectionsIT {
    @OnMysql
    void closingAStatementAsItsReadersStartHarmsNoOther(Target target) throws Exception {
        try (Database own = target.database();
                Database other = Orders.in(target, 2_000, Twin.people())) {
            Connection closing = own.braid("braid.catalog.other.url", other.url());
            Connection looking = own.braid("braid.catalog.other.url", other.url());
            Random random = new Random(1);
            for (int run = 0; run < 60; run++) {
                Statement statement = closing.createStatement();
                FutureTask<Boolean> scan = new FutureTask<>(
                        () -> statement.execute("SELECT id FROM other.orders WITH ('numPartitions' 3)"));
                new Thread(scan).start();
                LockSupport.parkNanos(random.nextInt(15_000_000));
                if (run % 2 == 0) {
                    statement.cancel();
                }
                statement.close();
                assertThat(Sql.rows(looking, "SELECT name FROM other.people WHERE id = 7"))
                        .containsExactly("secret 7");
                Throwable failure = catchThrowable(scan::get);
                if (failure != null) {
                    assertThat(failure)
                            .cause()
                            .isInstanceOf(SQLException.class)
                            .hasMessageNotContaining("Braid failed");
                }
            }
        }
    }

    @OnMysql
    void aReaderComesBackAsItLoggedIn(Target target) throws SQLException {
        try (Database own = target.database();
                Database other = Orders.in(target, 1_000);
                Database third = Target.POSTGRES.database();
                PlanLog log = PlanLog.open()) {
            other.execute(
                    "CREATE VIEW shown AS SELECT 1 / 3 AS third, CAST(shipped AS CHAR) AS at, CONCAT(NULL IS NULL, 7 / 9) AS text FROM orders WHERE id = 1");
            String[] catalog = {
                "braid.catalog.other.url",
                other.url() + "&sessionVariables=div_precision_increment=6",
                "braid.maxConnections",
                "3"
            };
            Connection later = third.braid(catalog);
            String sql = "SELECT * FROM other.shown";
            List<String> before = Sql.rows(later, sql);

            Connection braid = own.braid(catalog);
            Sql.execute(braid, "SET time_zone = '+09:00', div_precision_increment = 9, sql_mode = 'PIPES_AS_CONCAT'");
            assertThat(Sql.rows(braid, "SELECT id FROM other.orders WITH ('numPartitions' 2)"))
                    .hasSize(1_000);
            assertThat(log.last()).contains("Partitions: 2");

            Activity activity = new Activity(target, other);
            assertThat(activity.connected())
                    .as("they are reset, and not closed")
                    .hasSize(3);
            assertThat(Sql.rows(later, sql + " a JOIN other.shown b USING (third, at, text)"))
                    .isEqualTo(before);
            assertThat(Sql.rows(
                            later, "SELECT count(*) FROM other.orders WITH ('numPartitions' 2) WHERE id::text <> ''"))
                    .containsExactly("1000");
            assertThat(Sql.rows(later, sql))
                    .isEqualTo(before)
                    .singleElement()
                    .asString()
                    .contains("|10.77777");
        }
    }

    @Test
    void aCatalogsConnectionKeepsNoLock() throws Exception {
        try (Database own = Target.POSTGRES.database();
                Database other =
                        Target.POSTGRES.database("CREATE VIEW locking AS SELECT pg_try_advisory_lock(7) AS got")) {
            Connection braid = own.braid("braid.catalog.other.url", other.url());
            for (String sql :
                    List.of("SELECT got FROM other.locking", "SELECT got FROM other.locking, pg_am LIMIT 1")) {
                for (int run = 0; run < 4; run++) {
                    assertThat(Sql.rows(braid, sql)).containsExactly("t");
                    Eventually.soon(() -> assertThat(
                                    Sql.rows(braid, "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'"))
                            .containsExactly("0"));
                }
            }
        }
    }

    /** Here the same number is another client's, as it may be on the other server behind one address. */
    @OnMysql
    void aKillSparesAThreadThatIsRunningAnythingElse(Target target) throws Exception {
        try (Database database = Orders.in(target, 200_000)) {
            Connection victim = database.stock();
            int thread =
                    Integer.parseInt(Sql.rows(victim, "SELECT CONNECTION_ID()").get(0));
            try (Renumbering relay = new Renumbering(JdbcUrl.parse(database.url()), thread);
                    Database renumbered = database.at(relay.url());
                    PlanLog log = PlanLog.open()) {
                Connection braid = renumbered.braid("braid.threshold", "0", "braid.memoryLimit", "1MB");
                ResultSet result =
                        braid.createStatement().executeQuery("SELECT a.* FROM orders a, orders b WHERE b.id < 8");
                assertThat(log.last()).contains("\nScan ");
                FutureTask<List<String>> sleeping = new FutureTask<>(() -> Sql.rows(victim, "SELECT SLEEP(2)"));
                new Thread(sleeping).start();
                Activity activity = new Activity(target, database);
                Eventually.soon(() -> assertThat(activity.running()).contains(String.valueOf(thread)));
                result.close();
                assertThat(sleeping.get()).containsExactly("0");
            }
        }
    }

    @Test
    void statementsThatNeedTwoConnectionsDoNotWaitForEachOther() throws Exception {
        try (Database own = Target.POSTGRES.database();
                Database a = Target.MYSQL.database(Twin.people());
                Database b = Target.MYSQL.database(Twin.people())) {
            String[] catalogs = {
                "braid.catalog.a.url", a.url(), "braid.catalog.b.url", b.url(), "braid.maxConnections", "2"
            };
            String sql =
                    "SELECT count(*) FROM a.%s.people x JOIN b.%s.people y USING (id)".formatted(a.name(), b.name());
            ExecutorService threads = Executors.newCachedThreadPool();
            try {
                Callable<List<String>> join = () -> Sql.rows(own.braid(catalogs), sql);
                for (Future<List<String>> rows : threads.invokeAll(Collections.nCopies(16, join))) {
                    assertThat(rows.get()).containsExactly("3000");
                }
            } finally {
                threads.shutdownNow();
            }
            catalogs[catalogs.length - 1] = "1";
            assertThatThrownBy(() -> Sql.rows(own.braid(catalogs), sql))
                    .hasMessageContainingAll("2 catalogs of one server", "braid.maxConnections");
        }
    }

    @OnServers
    void aDeadCatalogCostsAPooledConnectionNothing(Target target) throws Exception {
        try (Database own = target.database("CREATE TABLE kept (id INT)");
                Database other = Target.POSTGRES.database(Twin.people());
                Link link = Link.to(other, Duration.ZERO);
                HikariDataSource pool =
                        pool(own, "braid.catalog.crm.url", link.database().url());
                Connection pooled = pool.getConnection()) {
            pooled.setAutoCommit(false);
            Sql.execute(pooled, "INSERT INTO kept VALUES (1)");
            String sql = "SELECT count(*) FROM crm.people, kept";
            assertThat(Sql.rows(pooled, sql)).containsExactly("3000");
            link.relay().close();
            for (int run = 0; run < 2; run++) {
                assertThatExceptionOfType(SQLException.class)
                        .isThrownBy(() -> Sql.rows(pooled, sql))
                        .returns("HV000", SQLException::getSQLState);
            }
            pooled.commit();
            assertThat(Sql.rows(own.stock(), "SELECT id FROM kept")).containsExactly("1");
        }
    }

    @Test
    void aPoolUnwrapsToWhatCanBeCastToTheVendorsInterface() throws Exception {
        try (Database database = Orders.in(Target.POSTGRES, 3);
                HikariDataSource pool = pool(database);
                Connection pooled = pool.getConnection()) {
            Connection unwrapped = pooled.unwrap(Connection.class);
            StringWriter copy = new StringWriter();
            ((PGConnection) unwrapped).getCopyAPI().copyOut("COPY (SELECT id FROM orders ORDER BY 1) TO STDOUT", copy);
            assertThat(copy).hasToString("1\n2\n3\n");
            assertThat(Sql.explain(unwrapped, "SELECT 1")).contains("Forward");
        }
    }

    @OnMysql
    void aClosedConnectionIsNotKeptByItsTimeout(Target target) throws Exception {
        try (Database database = Orders.in(target, 10)) {
            WeakReference<Object> closed = useAndClose(database);
            Eventually.soon(() -> {
                System.gc();
                assertThat(closed.get()).isNull();
            });
        }
    }

    @Test
    void aSmallResultBufferLimitsOnlyTheProgramsResults() throws SQLException {
        try (Database database = Orders.in(Target.POSTGRES, 60_000)) {
            String[] options = {"adaptiveFetch", "true", "maxResultBuffer", "300", "defaultRowFetchSize", "1"};
            for (Connection connection : List.of(database.stock(options), database.braid(options))) {
                connection.setAutoCommit(false);
                assertThat(Sql.rows(connection, "SELECT id + 100000 FROM orders WHERE id <= 500"))
                        .hasSize(500);
                assertThat(Sql.rows(connection, "SELECT id + 100000 FROM orders"))
                        .hasSize(60_000);
            }
        }
    }

    private static WeakReference<Object> useAndClose(Database database) throws SQLException {
        try (Connection braid = DriverManager.getConnection(database.braidUrl());
                Statement statement = braid.createStatement()) {
            Sql.execute(braid, "INSERT INTO orders (id) SELECT id + 10 FROM orders");
            statement.setQueryTimeout(3_600);
            for (int run = 0; run < 4; run++) {
                statement.executeQuery("SELECT id FROM orders WHERE id = 1").close();
            }
            return new WeakReference<>(braid.unwrap(database.stock().getClass()));
        }
    }

    private static HikariDataSource pool(Database database, String... propertyPairs) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(database.braidUrl());
        pool.setMaximumPoolSize(1);
        for (int i = 0; i < propertyPairs.length; i += 2) {
            pool.addDataSourceProperty(propertyPairs[i], propertyPairs[i + 1]);
        }
        return pool;
    }
}
