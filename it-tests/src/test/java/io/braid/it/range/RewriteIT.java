package io.braid.it.range;

import static io.braid.it.Outcome.sameAs;
import static io.braid.it.Outcome.sameUnderAnyPlan;
import static io.braid.it.range.RangeTables.JOIN;
import static io.braid.it.range.RangeTables.eager;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.OnMysql;
import io.braid.it.OnServers;
import io.braid.it.Outcome;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Range joins that the source runs with a bucket equality: where they may stand, when they are chosen, what they leave. */
class RewriteIT {

    private static final String COUNTS = "SELECT r.k, COUNT(*)" + JOIN + " GROUP BY r.k";

    @OnServers
    void takesParametersInBoundsFiltersAndLimits(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 500, 200)) {
            String sql =
                    "SELECT p.id, r.id FROM points p LEFT JOIN ranges r ON p.x + ? BETWEEN r.lo - ? AND r.lo + ? AND r.k <> ? WHERE p.id > ? ORDER BY 1, 2 LIMIT ?";
            sameAs(database.stock(), eager(database), sql, 3, 5, 5, 1, 20, 300).assertRan("Rewrite ");
        }
    }

    @OnServers
    void findsSeveralJoinsAtAnyDepth(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 300, 100)) {
            Outcome outcome = sameAs(database.stock(), eager(database), """
                    WITH wide AS (SELECT id, lo, hi + 7 AS top FROM ranges),
                         both_ways AS (SELECT p.id FROM (points p JOIN wide ON p.x >= wide.lo AND x < top) LEFT JOIN ranges b ON p.id BETWEEN b.lo AND b.hi WHERE b.k IS NULL)
                    SELECT COUNT(*) FROM both_ways
                    UNION ALL SELECT MAX((SELECT MIN(r.id) FROM ranges r WHERE r.lo <= p.x AND p.x <= r.hi)) FROM points p""");
            assertThat(outcome.plan().lines().filter(line -> line.contains("Buckets: ")))
                    .hasSize(3);
        }
    }

    @OnServers
    void joinsOnTimesWithIntervalsAndTextKeys(Target target) throws SQLException {
        String time = target.choose("TIMESTAMP", "DATETIME");
        try (Database database = target.database(
                "CREATE TABLE a (name VARCHAR(9), at " + time + ")",
                "CREATE TABLE b (name VARCHAR(9), day DATE)",
                "INSERT INTO a VALUES ('x', '2025-01-01 23:59:59'), ('X', '2025-01-02 00:00:00'), ('x', '2025-01-03 00:00:00'), ('y', NULL)",
                "INSERT INTO b VALUES ('x', '2025-01-01'), ('x', '2025-01-02'), ('y', '2025-01-03')")) {
            Outcome outcome = sameAs(
                    database.stock(),
                    eager(database),
                    "SELECT * FROM a JOIN b ON a.name = b.name AND a.at >= b.day AND a.at < b.day + INTERVAL '1' DAY");
            outcome.assertRan("Rewrite ");
            assertThat(outcome.rows()).isNotEmpty();
        }
    }

    @Test
    void sparesTheRowsThatACastWouldFailOn() throws SQLException {
        try (Database database = RangeTables.create(Target.POSTGRES, 100, 20)) {
            database.execute(
                    "CREATE TABLE rules (kind text, lo text, hi text)",
                    "INSERT INTO rules VALUES ('n', '10', '500'), ('t', 'a', 'z'), ('n', '99999', 'never read')");
            Connection braid = eager(database);
            braid.setAutoCommit(false);
            Sql.execute(braid, "INSERT INTO points VALUES (-1, 1, -1)");
            String sql =
                    "SELECT count(*) FROM points p JOIN rules r ON r.kind = 'n' AND p.x >= r.lo::int AND p.x <= r.hi::int";
            assertThat(sameAs(database.stock(), braid, sql).plan()).doesNotContain("Buckets:");
            sameAs(database.stock(), braid, sql + " AND r.hi <> 'never read'").assertRan("Rewrite ");
            assertThat(Sql.rows(braid, "SELECT x FROM points WHERE id = -1")).containsExactly("-1");
        }
    }

    @Test
    void runsAsTypedIfAPointThatTheOriginalSparesFails() throws SQLException {
        try (Database database = RangeTables.create(Target.POSTGRES, 100, 20)) {
            database.execute("INSERT INTO points VALUES (0, 9, 0)");
            // No range passes the first test for this point, so the division is never made.
            String sql =
                    "SELECT count(*) FROM points p JOIN ranges r ON p.k <= r.k AND 1000 / p.x BETWEEN r.lo AND r.hi";
            assertThat(sameAs(database.stock(), eager(database), sql).plan())
                    .contains("it met a value that the statement as typed may spare (SQLState 22012)");
        }
    }

    @Test
    void neverRepeatsAVolatileFunction() throws SQLException {
        try (Database database = RangeTables.create(Target.POSTGRES, 10, 10)) {
            database.execute(
                    "CREATE SEQUENCE calls",
                    "CREATE FUNCTION counted(n int) RETURNS int AS 'SELECT n + 0 * nextval(''calls'')::int' LANGUAGE sql",
                    "CREATE VIEW noisy AS SELECT k, counted(lo) AS lo, hi FROM ranges");
            Connection braid = eager(database);
            assertThat(Outcome.of(braid, COUNTS.replace("ranges r", "noisy r")).plan())
                    .contains("counted is volatile")
                    .doesNotContain("Buckets:");
            assertThat(Sql.rows(braid, "SELECT last_value FROM calls")).containsExactly("10");
            assertThat(Sql.explain(braid, COUNTS.replace("r.lo", "r.lo * random()")))
                    .contains("random may give another value each time");
        }
    }

    @OnServers
    void choosesByCostAndShowsTheChoice(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 20_000, 5_000)) {
            Connection braid = database.braid();
            assertThat(Sql.explain(braid, COUNTS))
                    .contains("Rewrite ")
                    .containsPattern("== Costs ==\nas typed .*, rewritten ");
            assertThat(Sql.explain(braid, "SELECT p.id, r.id" + JOIN))
                    .contains("RangeJoin inner")
                    .containsPattern("as typed .*, in memory .*, rewritten ");
            String onePoint = "SELECT COUNT(*)" + JOIN + " WHERE p.id = 7";
            sameAs(database.stock(), braid, onePoint).assertRan("Forward ", "RangeJoin: as typed");
            sameAs(database.stock(), braid, onePoint.replace("SELECT", "SELECT /*+ range_join(r, 10) */"))
                    .assertRan("Rewrite ");
        }
    }

    @OnServers
    void aJoinThatWasCheapIsStillPlannedWhenItsConstantsChange(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 20_000, 5_000)) {
            Connection braid = database.braid();
            String sql = "SELECT COUNT(*)" + JOIN + " WHERE p.id < ?";
            for (int run = 0; run < 5; run++) {
                Outcome.of(braid, sql, 2).assertRan("Forward ");
            }
            Outcome.of(braid, sql, 20_000).assertRan("Rewrite ");
        }
    }

    @OnServers
    void warnsOfARangeJoinHintThatCannotBeFollowed(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 10, 10)) {
            assertThat(Outcome.of(database.braid(), "SELECT /*+ RANGE_JOIN(r, 10) */ COUNT(*) FROM ranges r")
                            .warnings())
                    .anyMatch(warning -> warning.contains(
                            "RANGE_JOIN hint is not followed, because the statement has no range join"));
        }
    }

    /** Reading any row of the ranges raises an error here, so these pass only by reading none. */
    @OnServers
    void probesForMetadataReadNothing(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 100, 100)) {
            database.execute(target.choose(
                    "CREATE VIEW trap AS SELECT k, lo, hi FROM ranges WHERE 1 / (lo - lo) = 1",
                    "CREATE VIEW trap AS SELECT k, lo, hi FROM ranges WHERE EXP(lo + 1000) > 0"));
            Connection braid = eager(database);
            String sql = COUNTS.replace("COUNT(*)", "COUNT(*) AS n").replace("ranges r", "trap r");
            assertThatThrownBy(() -> Sql.rows(braid, sql)).isInstanceOf(SQLException.class);
            for (String probe : List.of(
                    sql + " LIMIT 0",
                    "SELECT * FROM (" + sql + ") q WHERE 1=0",
                    "SELECT * FROM (" + sql + ") q LIMIT 0")) {
                Outcome outcome = Outcome.of(braid, probe);
                outcome.assertRan("the statement asks for no rows");
                assertThat(outcome.rows()).isEmpty();
            }
            try (PreparedStatement statement = braid.prepareStatement(sql + " LIMIT ?")) {
                assertThat(statement.getMetaData().getColumnLabel(2)).isEqualTo("n");
            }
        }
    }

    @OnServers
    void givesAScrollableResultAndLeavesTheSessionAsItWas(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 300, 100);
                PlanLog log = PlanLog.open()) {
            Connection braid = eager(database);
            braid.setAutoCommit(false);
            String settings = target.choose(
                    "SELECT current_setting('jit'), current_setting('enable_nestloop')",
                    "SELECT @@tmp_table_size, @@max_heap_table_size, @@join_buffer_size");
            List<String> before = Sql.rows(braid, settings);
            String sql = "SELECT p.id, r.*" + JOIN + " ORDER BY p.id, r.id LIMIT 50";
            try (Statement statement =
                            braid.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
                    ResultSet result = statement.executeQuery(sql)) {
                assertThat(log.last()).contains("Rewrite ");
                assertThat(result.last()).isTrue();
                assertThat(result.getRow()).isEqualTo(50);
                result.beforeFirst();
                assertThat(Sql.rows(result)).isEqualTo(Sql.rows(database.stock(), sql));
                assertThat(Sql.metadata(result.getMetaData())).isEqualTo(Sql.metadata(database.stock(), sql));
            }
            assertThat(Sql.rows(braid, settings)).isEqualTo(before);
        }
    }

    @OnServers
    void takesOverWhenTheRangesDoNotFitInMemory(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 200, 30_000)) {
            sameAs(
                            database.stock(),
                            database.braid("braid.threshold", "0", "braid.memoryLimit", "1MB"),
                            "SELECT p.id, r.id" + JOIN)
                    .assertRan("Rewrite ", "need more than braid.memoryLimit");
        }
    }

    @OnMysql
    void keepsWithinTheLargestPacket(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 100, 30_000)) {
            String limit = Sql.rows(database.stock(), "SELECT @@GLOBAL.max_allowed_packet")
                    .get(0);
            Connection rewriting;
            Connection gathering;
            database.execute("SET GLOBAL max_allowed_packet = 65536");
            try {
                rewriting = database.braid("braid.threshold", "0", "braid.disable", "streaming");
                gathering = eager(database);
            } finally {
                database.execute("SET GLOBAL max_allowed_packet = " + limit);
            }
            sameAs(database.stock(), rewriting, COUNTS).assertRan("Rewrite ");
            sameAs(database.stock(), gathering, COUNTS).assertRan("Aggregate: ");
            // These groups do not fit in a packet.
            sameUnderAnyPlan(
                            target,
                            database.stock(),
                            gathering,
                            "SELECT CONCAT(r.id, REPEAT('x', 900)), COUNT(*)" + RangeTables.JOIN + " GROUP BY 1")
                    .assertRan("Rewrite ");
        }
    }
}
