package io.braid.it.range;

import static io.braid.it.Outcome.sameAs;
import static io.braid.it.range.RangeTables.JOIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.Outcome;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** The choice of a way where the server's estimates are wrong, and what Braid says when it changes nothing. */
class NeverWorseIT {
    private static final String EXISTS =
            "SELECT COUNT(*) FROM points p WHERE EXISTS (SELECT 1 FROM ranges r WHERE p.x BETWEEN r.lo AND r.hi)";

    @OnServers
    void anIndexOnThePointsIsLeftToTheServer(Target target) throws SQLException {
        try (Database database = RangeTables.create(
                target, 100_000, 300, "CREATE INDEX by_x ON points (x)", "UPDATE ranges SET hi = lo")) {
            String sql = "SELECT r.k, COUNT(*)" + JOIN + " GROUP BY r.k";
            assumeTrue(
                    target == Target.POSTGRES || !Target.hasOracleMysql(),
                    "MySQL prefers a hash join that tests every pair");
            assertThat(sameAs(database.stock(), database.braid(), sql).plan())
                    .containsPattern("RangeJoin: (as typed|the source is fast enough)");
        }
    }

    @OnServers
    void aSearchThatStopsEarlyIsGivenTheTimeToDoSo(Target target) throws SQLException {
        try (Database database =
                RangeTables.create(target, 20_000, 5_000, "UPDATE ranges SET lo = -lo, hi = hi + 1000000")) {
            assertThat(Sql.explain(database.braid(), EXISTS)).contains("(Braid changed nothing)", "Trial: ");
            sameAs(database.stock(), database.braid(), EXISTS);
        }
    }

    /** PostgreSQL expects one row in 200 to pass each such test. */
    @Test
    void aJoinThatOnlySeemedCheapIsStoppedAndSpedUp() throws SQLException {
        try (Database database = RangeTables.create(Target.POSTGRES, 50_000, 20_000)) {
            String sql = "SELECT COUNT(*)" + JOIN + " WHERE p.id - p.id = 0 AND p.k - p.k = 0";
            Connection braid = database.braid();
            braid.setAutoCommit(false);
            Sql.execute(braid, "INSERT INTO points VALUES (-1, 1, 12)");
            Outcome outcome = Outcome.of(braid, sql);
            outcome.assertRan("Rewrite ", "as typed, it was stopped after");
            braid.commit();
            assertThat(outcome.rows())
                    .isEqualTo(Sql.rows(database.stock(), "SELECT COUNT(*) FROM points WHERE x >= 12 AND x % 12 < 10"));
        }
    }

    @OnServers
    void rangesThatAllOverlapAreNotRepeated(Target target) throws SQLException {
        try (Database database =
                RangeTables.create(target, 20_000, 5_000, "UPDATE ranges SET hi = hi + 1000000, lo = lo - 1000000")) {
            assertThat(Sql.explain(database.braid(), "SELECT COUNT(*)" + JOIN))
                    .contains("so many pairs match")
                    .doesNotContain("Buckets:");
        }
    }

    @OnServers
    void aSlowJoinThatIsLeftAloneIsNamedWithTheReasonAndARemedy(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 50_000, 20_000)) {
            Connection braid = database.braid();
            assertThat(Sql.explain(braid, "SELECT COUNT(*) FROM points p JOIN ranges r ON p.x > r.lo"))
                    .containsPattern("^== Physical Plan ==\nForward \\w+ \\(Braid changed nothing\\)")
                    .contains(
                            "== Slow joins ==",
                            "The join on [p.x > r.lo]",
                            "What would help: bound the value on both sides");
            assertThat(Sql.explain(braid, "SELECT COUNT(*)" + JOIN + " + " + target.choose("random()", "RAND()")))
                    .contains(
                            "The join on [p.x BETWEEN",
                            "may give another value each time",
                            "What would help: compute it in the select list");
            assertThat(Sql.explain(braid, "SELECT COUNT(*) FROM points p JOIN ranges r ON p.id = r.id AND p.x > r.lo"))
                    .doesNotContain("Slow joins");
        }
    }
}
