package io.braid.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.OnMysql;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.PlanLog;
import io.braid.it.ScratchUser;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An account that may run its own query, and may not ask what Braid would like to know. */
class RefusedQuestionsIT {
    private static final String SCAN = "SELECT id, note FROM orders";
    private static final String JOIN =
            "SELECT count(*) FROM orders o JOIN bands b ON o.id BETWEEN b.lo AND b.hi WHERE o.id < 3000";

    @ParameterizedTest
    @CsvSource({
        "SELECT ON pg_stat_activity, Scan",
        "SELECT ON pg_settings, Forward",
        "SELECT ON pg_proc, Forward",
        "SELECT ON pg_roles, Scan",
        "SELECT ON pg_inherits, Scan",
        "EXECUTE ON FUNCTION pg_export_snapshot, Scan",
        "EXECUTE ON FUNCTION pg_table_size, Scan",
        "EXECUTE ON FUNCTION pg_postmaster_start_time, Forward"
    })
    void theStatementStillRunsOnPostgres(String privilege, String step) throws SQLException {
        try (Database database = Orders.in(
                        Target.POSTGRES,
                        Faults.ROWS,
                        "CREATE TABLE bands AS SELECT id * 3 AS lo, id * 3 + 1 AS hi FROM orders WHERE id < 999",
                        "ANALYZE bands");
                ScratchUser user = ScratchUser.create(Target.POSTGRES, database, "blind")) {
            user.allowReading("orders, bands");
            database.execute("REVOKE " + privilege + " FROM PUBLIC");
            Connection stock = user.view().stock();
            Connection braid = user.view().braid("braid.threshold", "40000");
            for (boolean autoCommit : List.of(true, false)) {
                braid.setAutoCommit(autoCommit);
                try (PlanLog log = PlanLog.open()) {
                    assertThat(Sql.rows(braid, SCAN + (autoCommit ? "" : " o"))).hasSize(Faults.ROWS);
                    assertThat(log.last()).contains("\n" + step);
                }
                assertThat(Sql.rows(braid, JOIN)).isEqualTo(Sql.rows(stock, JOIN));
            }
        }
    }

    @OnMysql
    void aViewThatTheAccountMayOnlyReadStreams(Target target) throws SQLException {
        try (Database database = Orders.in(target, Faults.ROWS, "CREATE VIEW shown AS " + SCAN);
                ScratchUser user = ScratchUser.create(target, database, "bi")) {
            user.grant("SELECT ON shown");
            user.grant("SELECT (id, note) ON orders");
            for (String sql : List.of("SELECT * FROM shown", SCAN)) {
                Outcome.sameAs(user.view().stock(), user.view().braid(), sql).assertRan("\nScan mysql");
            }
        }
    }

    @OnMysql
    void suchAViewIsNeverStoppedPartOfTheWay(Target target) throws SQLException {
        try (Database database = Orders.in(
                        target,
                        Faults.ROWS,
                        "CREATE TABLE seen (id INT)",
                        "CREATE FUNCTION note_read(n INT) RETURNS INT DETERMINISTIC BEGIN IF n % 10000 = 0 THEN INSERT INTO seen VALUES (n); END IF; RETURN n; END",
                        "CREATE VIEW audited AS SELECT note_read(id) AS id, REPEAT(note, 8) AS note FROM orders");
                ScratchUser user = ScratchUser.create(target, database, "bi");
                PlanLog log = PlanLog.open()) {
            user.grant("SELECT ON audited");

            user.view()
                    .braid("braid.memoryLimit", "1MB")
                    .createStatement()
                    .executeQuery("SELECT * FROM audited")
                    .close();

            assertThat(log.last()).contains("\nScan mysql");
            assertThat(Sql.rows(database.stock(), "SELECT count(*) FROM seen")).containsExactly("6");
        }
    }

    /** Citus is recognised by this table, which stands in for it here. */
    @Test
    void aDistributedDatabaseIsReadInOneStatement() throws SQLException {
        try (Database database = Orders.in(
                Target.POSTGRES,
                100,
                "CREATE TABLE pg_dist_partition ()",
                "UPDATE pg_class SET relnamespace = 'pg_catalog'::regnamespace WHERE relname = 'pg_dist_partition'")) {
            Outcome.sameAs(
                            database.stock(),
                            database.braid(),
                            SCAN + " WITH ('numPartitions' 2, 'partitionColumn' 'id')")
                    .assertReadAloneBecause("has no snapshots");
        }
    }
}
