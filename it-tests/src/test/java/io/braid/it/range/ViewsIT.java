package io.braid.it.range;

import static io.braid.it.range.RangeTables.JOIN;
import static io.braid.it.range.RangeTables.eager;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Answer;
import io.braid.it.Database;
import io.braid.it.OnMysql;
import io.braid.it.OnServers;
import io.braid.it.Outcome;
import io.braid.it.ScratchRole;
import io.braid.it.ScratchUser;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Range joins inside views: a view is written out only where that gives the view's own rows. */
class ViewsIT {
    private static final String VIEW = "CREATE VIEW located AS SELECT p.id, p.x, r.k, r.id AS range_id" + JOIN;
    private static final String COUNTS = "SELECT k, COUNT(*) FROM located GROUP BY k";
    private static final String WRITTEN_OUT = "Views written out";

    @OnServers
    void viewsOfViewsAreWrittenOutWhereverTheyStand(Target target) throws SQLException {
        try (Database database = RangeTables.create(
                target, 300, 100, VIEW, "CREATE VIEW totals AS SELECT k, SUM(x) AS total FROM located GROUP BY k")) {
            String schema = target.choose("public", database.name());
            for (String sql : List.of(
                    COUNTS,
                    "SELECT * FROM totals",
                    "SELECT " + schema + ".located.id FROM " + schema + ".located WHERE located.x > 40",
                    "SELECT a.id, b.total FROM located a JOIN totals AS b ON a.k = b.k",
                    "SELECT id FROM points WHERE id IN (SELECT id FROM located WHERE k = 1)")) {
                assertThat(check(target, database.stock(), eager(database), sql))
                        .contains(WRITTEN_OUT);
            }
            check(
                    target,
                    database.stock(),
                    eager(database),
                    "WITH ranges AS (SELECT 1 AS id, 1 AS k, 0 AS lo, 99 AS hi) " + COUNTS);
            assertThat(Outcome.of(eager(database), "SELECT id FROM located WHERE x < ?", 100)
                            .rows())
                    .containsExactlyInAnyOrderElementsOf(
                            Sql.rows(database.stock(), "SELECT id FROM located WHERE x < 100"));
        }
    }

    /** The ranges are twelve apart, so the stock driver can find the same rows by an equality. */
    @OnServers
    void anOrdinaryViewIsWrittenOutUnderDefaultSettings(Target target) throws SQLException {
        String list = "SELECT p.id, CASE r.k WHEN 1 THEN 'café' ELSE 'bar' END AS kind, p.x * 0.5e0 AS half";
        String totals = "SELECT kind, COUNT(*), MAX(half) FROM %s GROUP BY kind";
        try (Database database = RangeTables.create(target, 40_000, 10_000, "CREATE VIEW sorted AS " + list + JOIN)) {
            Outcome outcome = Outcome.of(database.braid(), totals.formatted("sorted"));
            outcome.assertRan(WRITTEN_OUT);
            assertThat(outcome.rows())
                    .containsExactlyInAnyOrderElementsOf(Sql.rows(
                            database.stock(),
                            totals.formatted("(" + list
                                    + " FROM points p JOIN ranges r ON r.id = FLOOR(p.x / 12) WHERE p.x <= r.hi) v")));
        }
    }

    @OnServers
    void aTemporaryTableDoesNotTakeThePlaceOfTheViewsOwn(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 300, 100, VIEW)) {
            Connection braid = eager(database);
            Sql.execute(braid, "CREATE TEMPORARY TABLE ranges (id INT, k INT, lo INT, hi INT)");
            check(target, database.stock(), braid, COUNTS);
        }
    }

    @Test
    void privilegesPoliciesAndBarriersAreTheViews() throws SQLException {
        try (Database database = RangeTables.create(Target.POSTGRES, 300, 100, VIEW);
                ScratchRole role = ScratchRole.create(Target.POSTGRES, database)) {
            Connection stock = database.stock();
            Connection braid = eager(database);
            Sql.execute(stock, "SET ROLE " + role.name());
            Sql.execute(braid, "SET ROLE " + role.name());
            database.execute("GRANT SELECT ON points, ranges TO " + role.name());
            assertThat(Answer.of(braid, COUNTS).summary()).startsWith("42501");

            database.execute("GRANT SELECT ON located TO " + role.name());
            assertThat(check(Target.POSTGRES, stock, braid, COUNTS)).contains(WRITTEN_OUT);

            database.execute("ALTER VIEW located SET (security_barrier)");
            assertThat(check(Target.POSTGRES, stock, braid, COUNTS)).contains("it is a security barrier");

            database.execute(
                    "ALTER VIEW located RESET (security_barrier)",
                    "ALTER TABLE points ENABLE ROW LEVEL SECURITY",
                    "CREATE POLICY few ON points USING (id < 9)");
            assertThat(check(Target.POSTGRES, stock, braid, COUNTS)).contains("points has row-level security");

            database.execute(
                    "ALTER TABLE points DISABLE ROW LEVEL SECURITY", "REVOKE SELECT ON ranges FROM " + role.name());
            assertThat(check(Target.POSTGRES, stock, braid, COUNTS)).contains("this account may not read its tables");
        }
    }

    @OnMysql
    void aViewThatAsksForItsDefinerIsLeftAlone(Target target) throws SQLException {
        try (Database database = RangeTables.create(
                        target, 30, 10, VIEW, "CREATE VIEW signed AS SELECT CURRENT_USER() AS who, p.id" + JOIN);
                ScratchUser user = ScratchUser.create(target, database, "reader")) {
            user.grant("SELECT, SHOW VIEW ON " + database.name() + ".*");
            Database own = user.view();
            assertThat(check(target, own.stock(), eager(own), "SELECT who, COUNT(*) FROM signed GROUP BY who"))
                    .contains("it runs as its definer");
            assertThat(check(target, own.stock(), eager(own), COUNTS)).contains(WRITTEN_OUT);
        }
    }

    @Test
    void anOldSnapshotDoesNotBringBackAnOldDefinition() throws SQLException {
        try (Database database = RangeTables.create(Target.POSTGRES, 300, 100, VIEW)) {
            Connection braid = eager(database);
            braid.setAutoCommit(false);
            braid.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            Sql.rows(braid, "SELECT 1");
            database.execute(VIEW.replace("CREATE", "CREATE OR REPLACE") + " WHERE r.k = 1");
            assertThat(check(Target.POSTGRES, database.stock(), braid, COUNTS)).contains("it has been replaced");
        }
    }

    /** The new definition and the new rows together give the old answer, and any mixture gives another. */
    @Test
    void aViewThatIsReplacedMeanwhileGivesOneOfItsAnswers() throws Exception {
        try (Database database = RangeTables.create(Target.POSTGRES, 300, 100, VIEW)) {
            String sql = "SELECT SUM(x) FROM located";
            List<String> expected = Sql.rows(database.stock(), sql);
            Connection writer = database.stock();
            AtomicBoolean done = new AtomicBoolean();
            FutureTask<Void> replacing = new FutureTask<>(() -> {
                for (int shift = 1; !done.get(); shift++) {
                    Sql.execute(
                            writer,
                            VIEW.replace("CREATE", "CREATE OR REPLACE")
                                            .replace("p.x", "(p.x - " + shift + ")")
                                            .replaceFirst(", r.k", " AS x, r.k")
                                    + "; UPDATE points SET x = x + 1");
                    Thread.sleep(shift % 40);
                }
                return null;
            });
            new Thread(replacing).start();
            Connection braid = eager(database);
            try {
                for (int run = 0; run < 40; run++) {
                    assertThat(Sql.rows(braid, sql)).isEqualTo(expected);
                }
            } finally {
                done.set(true);
                replacing.get();
            }
        }
    }

    /** Returns Braid's plan. */
    private static String check(Target target, Connection stock, Connection braid, String sql) {
        Answer expected = Answer.of(stock, sql);
        Answer actual = Answer.of(braid, sql);
        assertThat(expected.rows()).as(expected.summary()).isNotEmpty();
        assertThat(Origins.difference(target, actual, expected, false))
                .as("%s%n%s", sql, actual.plan())
                .isEmpty();
        return actual.plan();
    }
}
