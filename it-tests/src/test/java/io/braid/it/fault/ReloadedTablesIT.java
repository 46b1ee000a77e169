package io.braid.it.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.braid.it.Database;
import io.braid.it.Eventually;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.PlanLog;
import io.braid.it.ScratchUser;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.Relay;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.logging.LogRecord;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A table that is reloaded after a snapshot was taken looks empty in it. A single statement takes its locks first, and so must
 * any that Braid reads in several.
 */
class ReloadedTablesIT {
    private static final String TRUNCATE = "TRUNCATE hits; INSERT INTO hits VALUES (1), (2), (3)";
    private static final String RECREATE =
            "DROP TABLE hits; CREATE TABLE hits (ip int); INSERT INTO hits VALUES (1), (2), (3)";
    private static final String RANGE_JOIN = "SELECT h.ip, g.name FROM hits h JOIN geo g ON h.ip BETWEEN g.lo AND g.hi";

    static List<Arguments> reloadsOfACatalog() {
        return Stream.of(
                        "SELECT ip FROM pg.public.hits",
                        "SELECT ip FROM pg.public.hits WITH ('numPartitions' 2)",
                        "SELECT h.ip FROM pg.public.hits h WITH ('numPartitions' 2) JOIN ids ON ids.id = h.ip",
                        "SELECT h.ip FROM pg.public.hits h JOIN ids ON ids.id = h.ip",
                        "SELECT a.ip FROM pg.public.hits a JOIN ids ON ids.id = a.ip JOIN pg.public.hits b ON b.ip = ids.id + 0")
                .flatMap(sql -> Stream.of(Arguments.of(sql, TRUNCATE), Arguments.of(sql, RECREATE)))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("reloadsOfACatalog")
    void aCatalogWaitsForAReloadAndGivesItsRows(String sql, String reload) throws Exception {
        try (Database own = ids();
                Database other = Target.POSTGRES.database("CREATE TABLE hits AS SELECT 1 AS ip")) {
            Connection braid = own.braid("braid.catalog.pg.url", other.url());

            assertThat(behind(reload, other, braid, sql).get()).containsExactlyInAnyOrder("1", "2", "3");
        }
    }

    @OnServers
    void aSourceThatIsAtRestIsReadInSeveralStatements(Target target) throws SQLException {
        try (Database own = ids();
                Database other = Orders.in(target, 10);
                PlanLog log = PlanLog.open()) {
            Connection braid = own.braid("braid.catalog.other.url", other.url());
            String orders = "other." + target.choose("public", other.name()) + ".orders";
            String sql =
                    "SELECT count(*) FROM %s a WITH ('numPartitions' 2) JOIN ids ON ids.id = a.id JOIN %s b ON b.id > ids.id"
                            .formatted(orders, orders);

            assertThat(Sql.rows(braid, sql)).containsExactly("24");
            assertThat(log.records())
                    .map(LogRecord::getMessage)
                    .isNotEmpty()
                    .noneMatch(plan -> plan.contains("UNION ALL"));
        }
    }

    @Test
    void aColumnThatChangesItsTypeMeanwhileIsAnError() throws Exception {
        try (Database own = ids();
                Database other = Target.POSTGRES.database("CREATE TABLE hits AS SELECT 1 AS ip")) {
            Connection braid = own.braid("braid.catalog.pg.url", other.url());
            String sql = "SELECT h.ip FROM pg.public.hits h LEFT JOIN ids ON ids.id = h.ip";

            assertThatThrownBy(behind("ALTER TABLE hits ALTER ip TYPE numeric USING ip + 0.5", other, braid, sql)::get)
                    .hasMessageContaining("changed its type during the read");
            assertThat(Sql.rows(braid, sql)).containsExactly("1.5");
        }
    }

    @Test
    void aShippedColumnThatIsWidenedMeanwhileIsNotRounded() throws Exception {
        try (Database own = ids();
                Database other = Target.POSTGRES.database("CREATE TABLE hits AS SELECT 1::numeric(4, 0) AS ip")) {
            Connection braid = own.braid("braid.catalog.pg.url", other.url());
            String sql = "SELECT to_jsonb(h.ip) FROM pg.public.hits h LEFT JOIN ids ON ids.id = h.ip";

            assertThatThrownBy(
                            behind("ALTER TABLE hits ALTER ip TYPE numeric(5, 1) USING ip + 0.5", other, braid, sql)
                                    ::get)
                    .hasMessageContaining("changed its type during the read");
            assertThat(Sql.rows(braid, sql)).containsExactly("1.5");
        }
    }

    @OnServers
    void aRangeJoinHoldsOnToItsPointsWhileItReadsItsRanges(Target target) throws Exception {
        try (Database database = ranges(target);
                Relay relay = Faults.relayTo(database);
                PlanLog log = PlanLog.open()) {
            Connection loader = database.stock();
            Sql.execute(loader, target.choose("SET lock_timeout = 100", "SET lock_wait_timeout = 0"));
            FutureTask<List<String>> rows = stalledInItsRanges(relay, database, RANGE_JOIN);

            Sql.execute(loader, "INSERT INTO staged SELECT * FROM hits");
            SQLException refusal = catchThrowableOfType(
                    SQLException.class,
                    () -> Sql.execute(loader, target.choose(TRUNCATE, "RENAME TABLE hits TO gone, staged TO hits")));
            relay.stall(connection -> false);

            assertThat(rows.get()).hasSize(Faults.ROWS);
            assertThat((Throwable) refusal).hasMessageContaining("timeout");
            assertThat(log.last()).contains("RangeJoin").doesNotContainPattern("Partitions: \\d");
        }
    }

    /** These wait for no reader. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER SCHEMA public RENAME TO old; CREATE SCHEMA public; CREATE TABLE hits AS TABLE old.hits",
                "INSERT INTO staged VALUES (0); ALTER TABLE hits ATTACH PARTITION staged FOR VALUES FROM (0) TO (1)"
            })
    void aRangeJoinFailsIfItsPointsBecomeOthers(String change) throws Exception {
        try (Database database = ranges(Target.POSTGRES);
                Relay relay = Faults.relayTo(database)) {
            database.execute(
                    "ALTER TABLE hits RENAME TO early",
                    "CREATE TABLE hits (ip int) PARTITION BY RANGE (ip)",
                    "ALTER TABLE hits ATTACH PARTITION early FOR VALUES FROM (1) TO (MAXVALUE)");
            // With a limit, the last row is never reached.
            FutureTask<List<String>> rows = stalledInItsRanges(relay, database, RANGE_JOIN + " LIMIT 3");

            database.execute(change);
            relay.stall(connection -> false);

            assertThatThrownBy(rows::get)
                    .hasMessageContaining("was replaced or attached")
                    .cause()
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            error -> assertThat(error.getSQLState()).isEqualTo("40001"));
        }
    }

    /** The word keeps the join from being rewritten. */
    @Test
    void aJoinThatLosesItsSnapshotAndHasNoOtherWayMayBeRetried() throws Exception {
        String sql = "SELECT ip, g.name FROM hits AS sysdate JOIN geo g ON ip BETWEEN g.lo AND g.hi";
        try (Database database = ranges(Target.POSTGRES);
                PlanLog log = PlanLog.open()) {
            Connection braid = database.braid("braid.threshold", "0", "braid.parallelism", "1");
            braid.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            braid.setAutoCommit(false);
            Sql.rows(braid, "SELECT 1");
            database.execute(TRUNCATE);

            assertThatThrownBy(() -> Sql.rows(braid, sql))
                    .hasMessageContaining("hits was reloaded")
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            error -> assertThat(error.getSQLState()).isEqualTo("40001"));
            braid.rollback();
            assertThat(Sql.rows(braid, sql)).hasSize(3);
            assertThat(log.last()).contains("\nRangeJoin");
        }
    }

    @Test
    void aSnapshotThatCannotBeCheckedGivesWayToOneStatement() throws SQLException {
        try (Database database = ranges(Target.POSTGRES);
                ScratchUser user = ScratchUser.create(Target.POSTGRES, database, "blind");
                PlanLog log = PlanLog.open()) {
            database.execute("REVOKE SELECT ON pg_locks FROM PUBLIC");
            user.allowReading("hits, geo");
            Connection braid = user.view().braid("braid.threshold", "0", "braid.parallelism", "1");

            assertThat(Sql.rows(braid, RANGE_JOIN)).hasSize(Faults.ROWS);
            assertThat(log.last()).contains("Buckets: ", "pg_locks");
        }
    }

    private static Database ranges(Target target) throws SQLException {
        return Orders.in(
                target,
                Faults.ROWS,
                "CREATE TABLE geo AS SELECT id AS lo, id AS hi, note AS name FROM orders",
                "CREATE TABLE hits AS SELECT id AS ip FROM orders",
                "CREATE TABLE staged (ip INT)",
                target.choose("ANALYZE", "ANALYZE TABLE geo, hits"));
    }

    private static FutureTask<List<String>> stalledInItsRanges(Relay relay, Database database, String sql)
            throws Exception {
        Connection braid = Faults.through(relay, database).braid("braid.threshold", "0", "braid.parallelism", "1");
        BooleanSupplier isInRanges = () -> relay.bytesFromServer() > 500_000;
        relay.stall(connection -> isInRanges.getAsBoolean());
        FutureTask<List<String>> rows = start(braid, sql);
        Eventually.soon(() -> assertThat(isInRanges.getAsBoolean()).isTrue());
        return rows;
    }

    private static Database ids() throws SQLException {
        return Target.POSTGRES.database("CREATE TABLE ids AS SELECT generate_series(1, 3) AS id");
    }

    /** Runs a query that has to wait for a change, which is then committed. */
    private static FutureTask<List<String>> behind(String change, Database database, Connection braid, String sql)
            throws Exception {
        Connection loader = database.stock();
        loader.setAutoCommit(false);
        Sql.execute(loader, change);
        FutureTask<List<String>> rows = start(braid, sql);
        String waiting = "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid))";
        Eventually.soon(() -> assertThat(Sql.rows(loader, waiting)).isNotEmpty());
        loader.commit();
        return rows;
    }

    private static FutureTask<List<String>> start(Connection braid, String sql) {
        FutureTask<List<String>> rows = new FutureTask<>(() -> Sql.rows(braid, sql));
        new Thread(rows).start();
        return rows;
    }
}
