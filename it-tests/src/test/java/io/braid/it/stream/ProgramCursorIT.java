package io.braid.it.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.braid.it.Activity;
import io.braid.it.Database;
import io.braid.it.Heap;
import io.braid.it.Orders;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A program that asks the vendor's driver for a cursor. With a spool limit of 1 MB, any spooling would fail its result. */
class ProgramCursorIT {
    private static final int ROWS = 60_000;
    private static final String SCAN = "SELECT id, note, REPEAT(note, 7) FROM orders";
    private static final String WRITE = "INSERT INTO log VALUES (1)";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1 | " + SCAN + " | Forward",
                "4 | " + SCAN + " | one snapshot",
                "1 | SELECT o.id, REPEAT(o.note, 8) FROM unindexed o JOIN bands b ON o.id BETWEEN b.lo AND b.hi | Rewrite",
                "1 | SELECT o.id, o.note, b.lo FROM orders o JOIN bands b ON o.id BETWEEN b.lo AND b.hi | RangeJoin"
            })
    void aWriteBesideItSpoolsNothing(String readers, String sql, String step) throws SQLException {
        assumeTrue(readers.equals("1") || Target.POSTGRES.splitsUnasked());
        try (Database database = withLog(Target.POSTGRES);
                PlanLog log = PlanLog.open()) {
            database.execute("CREATE TABLE unindexed AS SELECT id, note FROM orders", "ANALYZE unindexed");
            Connection braid =
                    database.braid("braid.parallelism", readers, "braid.spoolLimit", "1MB", "braid.memoryLimit", "2MB");
            braid.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            ResultSet result = cursor(braid, sql);
            assertThat(log.last()).contains(step);

            Sql.execute(braid, WRITE, "SET LOCAL work_mem = '5MB'");
            assertThat(Sql.rows(braid, "SELECT current_setting('jit'), current_setting('enable_nestloop')"))
                    .isEqualTo(Sql.rows(
                            database.stock(), "SELECT current_setting('jit'), current_setting('enable_nestloop')"));
            assertThat(Sql.rows(result)).hasSize(ROWS);
            braid.commit();
            assertThat(Sql.rows(database.stock(), "SELECT n FROM log")).hasSize(1);
        }
    }

    /** One wait serves all: longer than an ordinary result would sit before it was spooled. */
    @Test
    void anIdleOneWaitsWhereItIsUntilItsTransactionEnds() throws Exception {
        Target.assumePostgres(14);
        try (Database postgres = withLog(Target.POSTGRES);
                Database mysql = withLog(Target.MYSQL);
                Database mariaDb = withLog(Target.MARIADB);
                PlanLog log = PlanLog.open()) {
            ResultSet onReaders = cursor(postgres.braid("braid.memoryLimit", "2MB"), SCAN);
            List<ResultSet> streams = new ArrayList<>();
            for (Database database : List.of(mysql, mariaDb)) {
                Statement statement = database.braid("braid.memoryLimit", "2MB").createStatement();
                statement.setFetchSize(database.equals(mysql) ? Integer.MIN_VALUE : 20);
                streams.add(statement.executeQuery(SCAN));
            }
            postgres.execute("CREATE TABLE copied AS TABLE orders", "ANALYZE copied");
            Connection committer = postgres.braid("braid.memoryLimit", "2MB");
            ResultSet committed = cursor(committer, SCAN.replace("orders", "copied"));
            assertThat(log.last()).containsPattern("Partitions: \\d");
            committer.commit();

            Thread.sleep(11_500);

            postgres.execute("SET lock_timeout = 2000", "DROP TABLE copied");
            assertThatThrownBy(() -> Sql.rows(committed)).hasMessageContaining("cursor ended with its transaction");
            assertThat(new Activity(Target.POSTGRES, postgres).running()).isNotEmpty();
            assertThat(new Activity(Target.MYSQL, mysql).running()).hasSize(1);
            assertThat(new Activity(Target.MARIADB, mariaDb).running()).hasSize(1);
            streams.add(onReaders);
            for (ResultSet result : streams) {
                assertThat(Sql.rows(result)).hasSize(ROWS);
            }
        }
    }

    @Test
    void aSmallFetchSizeThatPgjdbcWouldIgnoreCostsNoRoundTrips() throws SQLException {
        try (Database database = withLog(Target.POSTGRES);
                PlanLog log = PlanLog.open()) {
            PreparedStatement statement =
                    database.braid("braid.threshold", "40000").prepareStatement("SELECT id FROM orders WHERE id > ?");
            statement.setInt(1, 0);
            statement.setFetchSize(20);
            assertThat(Sql.rows(statement.executeQuery())).hasSize(ROWS);
            assertThat(log.last()).contains("Forward", "a round trip for every 20 rows");
        }
    }

    @Test
    void itsFetchSizeCapsEveryFetch(@TempDir Path temporary) throws Exception {
        try (Database database = Target.POSTGRES.database(
                "CREATE TABLE documents AS SELECT i AS id, CASE WHEN i > 100000 THEN repeat('x', 1000000) ELSE 'x' END AS body FROM generate_series(1, 100400) i",
                "ANALYZE")) {
            assertThat(Heap.run(256, temporary, WideRowsLast.class, database.braidUrl()))
                    .containsExactly("400100000", "400100000", "400100000");
        }
    }

    static final class WideRowsLast {
        private WideRowsLast() {}

        public static void main(String[] arguments) throws SQLException {
            for (String way : List.of("split", "alone", "autocommit")) {
                try (Connection braid = DriverManager.getConnection(
                                arguments[0] + (way.equals("alone") ? "&braid.parallelism=1" : ""));
                        PreparedStatement statement =
                                braid.prepareStatement("SELECT body FROM documents WHERE id > ?")) {
                    braid.setAutoCommit(way.equals("autocommit"));
                    statement.setInt(1, 0);
                    statement.setFetchSize(20);
                    long characters = 0;
                    for (ResultSet result = statement.executeQuery(); result.next(); ) {
                        characters += result.getString(1).length();
                    }
                    System.out.println(characters);
                }
            }
        }
    }

    private static ResultSet cursor(Connection braid, String sql) throws SQLException {
        braid.setAutoCommit(false);
        Statement statement = braid.createStatement();
        statement.setFetchSize(200);
        return statement.executeQuery(sql);
    }

    private static Database withLog(Target target) throws SQLException {
        return Orders.in(
                target,
                ROWS,
                "CREATE TABLE log (n INT)",
                "CREATE TABLE bands AS SELECT (id - 1) * 10 AS lo, id * 10 - 1 AS hi FROM orders WHERE id <= 6001",
                target.choose("ANALYZE bands", "ANALYZE TABLE bands"));
    }
}
