package io.braid.it.twin;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Eventually;
import io.braid.it.OnServers;
import io.braid.it.OnServersEachWay;
import io.braid.it.Orders;
import io.braid.it.PlanLog;
import io.braid.it.ScratchRole;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.Way;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever a statement does besides giving rows, it does once, and to the rows that the stock driver's would. */
class RunsOnceIT {
    private static final int ROWS = 60_000;
    private static final String COUNTING =
            "CREATE SEQUENCE calls; CREATE FUNCTION counted(n int) RETURNS int LANGUAGE sql AS $$SELECT n + 0 * nextval('calls')::int$$";
    private static final String BANDS =
            "CREATE TABLE bands AS SELECT id, id * 100 AS lo, id * 100 + 99 AS hi FROM orders WHERE id <= 500";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE OR REPLACE VIEW listed AS SELECT id, counted(id) AS n FROM orders",
                "CREATE OR REPLACE FUNCTION same(n int) RETURNS int LANGUAGE sql AS 'SELECT counted(n)'",
                "SET search_path = other, public"
            })
    void aQueryThatWasSmallAndHasSinceGainedASideEffect(String change) throws SQLException {
        try (Database database = Orders.in(
                Target.POSTGRES,
                ROWS,
                COUNTING,
                "CREATE FUNCTION same(n int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT n'",
                "CREATE VIEW listed AS SELECT id, same(id) AS n FROM orders",
                "CREATE SCHEMA other; CREATE VIEW other.listed AS SELECT id, counted(id) AS n FROM orders")) {
            Connection braid = database.braid();
            for (int rows = 1; rows < 9; rows++) {
                assertThat(Sql.rows(braid, "SELECT n FROM listed WHERE id <= ?", rows))
                        .hasSize(rows);
            }
            Sql.execute(braid, change);
            assertThat(Sql.rows(braid, "SELECT n FROM listed WHERE id <= ?", ROWS))
                    .hasSize(ROWS)
                    .doesNotHaveDuplicates();
            assertThat(Sql.rows(braid, "SELECT last_value FROM calls")).containsExactly(String.valueOf(ROWS));
        }
    }

    @Test
    void aPolicyWithASideEffectRunsForEveryRowThoughTheResultIsClosed() throws SQLException {
        try (Database database = Orders.in(Target.POSTGRES, 300_000, COUNTING);
                ScratchRole role = ScratchRole.create(Target.POSTGRES, database)) {
            database.execute(
                    "GRANT ALL ON orders, calls TO " + role.name(),
                    "ALTER TABLE orders ENABLE ROW LEVEL SECURITY",
                    "CREATE POLICY seen ON orders USING (counted(id) > 0)");
            Connection braid = database.braid();
            Sql.execute(braid, "SET ROLE " + role.name());
            braid.createStatement().executeQuery("SELECT * FROM orders").close();
            assertThat(Sql.rows(braid, "SELECT last_value FROM calls")).containsExactly("300000");
            assertThat(Sql.explain(braid, "SELECT * FROM orders"))
                    .contains("in a policy of orders, counted is volatile");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "current_setting('transaction_read_only')",
                "(SELECT shown FROM access_mode)",
                "(SELECT shown FROM computed)",
                "shown()",
                "(SELECT shown FROM by_function)"
            })
    void aQuickRangeJoinDoesNotFindItselfReadOnly(String mode) throws SQLException {
        try (Database database = Orders.in(
                Target.POSTGRES,
                20_000,
                BANDS,
                "CREATE VIEW access_mode AS SELECT current_setting('transaction_read_only') AS shown",
                "CREATE VIEW computed AS SELECT current_setting('transaction_' || 'read_only') AS shown",
                "CREATE FUNCTION shown() RETURNS text STABLE LANGUAGE plpgsql AS $$BEGIN RETURN current_setting('transaction_read_only'); END$$",
                "CREATE VIEW by_function AS SELECT shown()")) {
            Connection braid = database.braid();
            for (int id = 100; id < 105; id++) {
                assertThat(Sql.rows(
                                braid,
                                "SELECT " + mode
                                        + " FROM orders o JOIN bands b ON o.id + 0 BETWEEN b.lo AND b.hi WHERE o.id = ?",
                                id))
                        .containsExactly("off");
            }
        }
    }

    /** It has been quick, so it runs as typed under a cap on time. */
    @OnServers
    void aRangeJoinThatHasGainedASideEffectIsNotStopped(Target target) throws SQLException {
        try (Database database = Orders.in(
                target,
                20_000,
                BANDS,
                target.choose(
                        COUNTING,
                        "CREATE FUNCTION counted(n INT) RETURNS INT NO SQL BEGIN SET @calls = COALESCE(@calls, 0) + 1; RETURN n; END"))) {
            String sql =
                    "SELECT count(*), sum(l.n) FROM numbered l JOIN bands b ON l.id + 0 BETWEEN b.lo AND b.hi WHERE l.id <= ?";
            List<List<String>> seen = new ArrayList<>();
            for (Connection connection : List.of(database.stock(), database.braid())) {
                database.execute(
                        "CREATE OR REPLACE VIEW numbered AS SELECT id, id + 0 AS n FROM orders",
                        target.choose("SELECT setval('calls', 1)", "DO 0"));
                for (int run = 0; run < 4; run++) {
                    Sql.rows(connection, sql, 1);
                }
                database.execute("CREATE OR REPLACE VIEW numbered AS SELECT id, counted(id) AS n FROM orders");
                seen.add(List.of(
                        Sql.rows(connection, sql, 20_000).get(0),
                        Sql.rows(connection, target.choose("SELECT last_value FROM calls", "SELECT @calls"))
                                .get(0)));
            }
            assertThat(seen.get(1)).isEqualTo(seen.get(0));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UPDATE points p SET k = 1 FROM ranges r WHERE p.x BETWEEN r.lo AND r.hi",
                "DELETE FROM points p USING ranges r WHERE p.x BETWEEN r.lo AND r.hi",
                "DELETE FROM points p WHERE EXISTS (SELECT 1 FROM ranges r WHERE p.x BETWEEN r.lo AND r.hi)",
                "UPDATE ranges r SET k = 1 FROM points p WHERE p.x BETWEEN r.lo AND r.hi",
                "INSERT INTO found SELECT p.id FROM points p JOIN ranges r ON p.x BETWEEN r.lo AND r.hi FOR UPDATE OF p"
            })
    void aRewrittenWriteFindsARowThatHasMovedWithinItsRange(String write) throws Exception {
        List<Integer> counts = new ArrayList<>();
        for (boolean isBraid : List.of(false, true)) {
            try (Database database = Target.POSTGRES.database(
                            "CREATE TABLE found (id int)",
                            "CREATE TABLE points AS SELECT i AS id, 0 AS k, i * 10 + 5 AS x FROM generate_series(1, 8000) i",
                            "CREATE TABLE ranges AS SELECT i AS id, 0 AS k, i * 10 AS lo, i * 10 + 1 AS hi FROM generate_series(1, 2000) i",
                            "INSERT INTO ranges VALUES (0, 0, 0, 900)",
                            "ANALYZE");
                    PlanLog log = PlanLog.open()) {
                Connection mover = database.stock();
                mover.setAutoCommit(false);
                Sql.execute(
                        mover,
                        write.startsWith("UPDATE ranges")
                                ? "UPDATE ranges SET lo = -70000, hi = 70000 WHERE id = 0"
                                : "UPDATE points SET x = 855 WHERE id = 1");
                Connection writer = isBraid ? database.braid() : database.stock();
                FutureTask<Integer> written =
                        new FutureTask<>(() -> writer.createStatement().executeUpdate(write));
                new Thread(written).start();
                Connection observer = database.stock();
                Eventually.within(
                        Duration.ofSeconds(60),
                        () -> assertThat(Sql.rows(observer, "SELECT 1 FROM pg_locks WHERE NOT granted"))
                                .isNotEmpty());
                mover.commit();
                counts.add(written.get());
                assertThat(log.last().contains("Rewrite ")).isEqualTo(isBraid);
            }
        }
        assertThat(counts.get(1)).isEqualTo(counts.get(0)).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"CYCLE n SET looped USING path", "SEARCH DEPTH FIRST BY n SET place"})
    void aWriteAfterARecursiveQueryIsAWrite(String clause) throws SQLException {
        Target.assumePostgres(14);
        try (Database database = Orders.in(Target.POSTGRES, 10);
                Statement statement = database.braid().createStatement()) {
            for (int run = 0; run < 4; run++) {
                assertThat(statement.execute(
                                "WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 3) " + clause
                                        + " DELETE FROM orders WHERE id IN (SELECT n FROM t)"))
                        .isFalse();
                assertThat(statement.getUpdateCount()).isEqualTo(run == 0 ? 3 : 0);
            }
        }
    }

    @OnServersEachWay
    void everyPartCarriesTheComments(Target target, Way way) throws Exception {
        try (Database database = Orders.in(target, 100_000)) {
            Way.Scan scan = way.prepare(
                    way.connect(database),
                    "/* traceparent=7 */ SELECT * FROM orders WHERE id > 0"
                            + (way == Way.PREPARED ? "" : "; -- route"));
            Connection observer = database.stock();
            try (ResultSet result = scan.execute()) {
                assertThat(result.next()).isTrue();
                Eventually.soon(() -> assertThat(
                                Sql.rows(
                                        observer,
                                        target.choose(
                                                "SELECT query FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND query LIKE '%FROM%orders%'",
                                                "SELECT INFO FROM information_schema.PROCESSLIST WHERE DB = DATABASE() AND ID <> CONNECTION_ID() AND INFO LIKE '%FROM%orders%'")))
                        .isNotEmpty()
                        .allMatch(text -> text.startsWith("/* traceparent=7 */")
                                && (way == Way.PREPARED || text.contains("-- route"))));
            }
        }
    }
}
