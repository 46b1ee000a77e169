package io.braid.it.range;

import static io.braid.it.Outcome.sameAs;
import static io.braid.it.range.RangeTables.JOIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.Outcome;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.TestClock;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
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
            assertThat(sameAs(database.stock(), database.braid(new TestClock()), sql)
                            .plan())
                    .contains("(Braid changed nothing)")
                    .containsPattern("RangeJoin: (as typed|the source is fast enough)");
        }
    }

    @OnServers
    void aSearchThatStopsEarlyIsGivenTheTimeToDoSo(Target target) throws SQLException {
        try (Database database =
                RangeTables.create(target, 20_000, 5_000, "UPDATE ranges SET lo = -lo, hi = hi + 1000000")) {
            // MySQL may find every match and then drop the repeats, so that there is no early stop to wait for.
            boolean findsAll = Sql.rows(database.stock(), "EXPLAIN " + EXISTS)
                    .toString()
                    .matches("(?s).*(weedout|End temporary).*");

            assertThat(Sql.explain(database.braid(), EXISTS))
                    .contains(findsAll ? List.of("Rewrite ") : List.of("(Braid changed nothing)", "Trial: "));
            assertThat(sameAs(database.stock(), database.braid(new TestClock()), EXISTS)
                            .plan())
                    .doesNotContain("stopped after");
        }
    }

    /** PostgreSQL expects one row in 200 to pass each such test, and the first rows bear it out. */
    @Test
    void aJoinThatOnlySeemedCheapIsStoppedAndSpedUp() throws SQLException {
        try (Database database = RangeTables.create(Target.POSTGRES, 50_000, 20_000)) {
            String sql = "SELECT COUNT(*)" + JOIN + " WHERE sign(p.id - 5000) = 1 AND p.k - p.k = 0";
            Connection braid = database.braid();
            braid.setAutoCommit(false);
            Sql.execute(braid, "INSERT INTO points VALUES (100000, 1, 12)");
            Outcome outcome = Outcome.of(braid, sql);
            outcome.assertRan("Rewrite ", "as typed, it was stopped after");
            braid.commit();
            assertThat(outcome.rows())
                    .isEqualTo(Sql.rows(
                            database.stock(),
                            "SELECT COUNT(*) FROM points WHERE id > 5000 AND x >= 12 AND x % 12 < 10"));
        }
    }

    @Test
    void anEstimateThatTheFirstRowsRefuteCostsNoTrial() throws SQLException {
        try (Database database = RangeTables.create(Target.POSTGRES, 50_000, 2_000)) {
            Outcome outcome =
                    Outcome.of(database.braid(), "SELECT COUNT(*)" + JOIN + " WHERE p.id - p.id = 0 AND p.k - p.k = 0");

            outcome.assertRan("Rewrite ");
            assertThat(outcome.plan()).doesNotContain("stopped after");
            assertThat(outcome.rows()).isEqualTo(Sql.rows(database.stock(), "SELECT COUNT(*)" + JOIN));
        }
    }

    @OnServers
    void aSearchThatFindsItsMatchLateCostsNoTrial(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 20_000, 500)) {
            Outcome outcome = sameAs(database.stock(), database.braid(), EXISTS);

            outcome.assertRan("Rewrite ");
            assertThat(outcome.plan()).doesNotContain("stopped after");
        }
    }

    /** The subquery goes through the whole table for each point, however few rows its filter keeps. */
    @OnServers
    void fewRangesInALargeTableThatIsReadAgainAreSpedUp(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 1_500, 10_000)) {
            String sql =
                    "SELECT p.id, (SELECT MAX(r.id) FROM ranges r WHERE r.id % 2000 = 7 AND p.x BETWEEN r.lo AND r.hi) FROM points p";

            sameAs(database.stock(), database.braid(), sql).assertRan("Rewrite ");
        }
    }

    /** The server walks the primary key, and expects a match within a few rows. */
    @OnServers
    void theFirstMatchInTheOrderOfAnIndexIsSpedUp(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 1_500, 10_000)) {
            String sql =
                    "SELECT p.id, (SELECT r.k FROM ranges r WHERE p.x BETWEEN r.lo AND r.hi ORDER BY r.id LIMIT 1) FROM points p ORDER BY p.id";

            sameAs(database.stock(), database.braid(), sql).assertRan("Rewrite ");
        }
    }

    @OnServers
    void anIndexThatFindsEachPointManyTimesIsPassedOver(Target target) throws SQLException {
        try (Database database = RangeTables.create(
                target, 50_000, 300, "CREATE INDEX by_x ON points (x)", "UPDATE ranges SET hi = lo + 400")) {
            sameAs(database.stock(), database.braid(), "SELECT COUNT(*)" + JOIN + " WHERE p.id % 100 < 1")
                    .assertRan("Rewrite ");
        }
    }

    @Test
    void anIndexOnAKeyThatManyRangesShareIsPassedOver() throws SQLException {
        try (Database database = RangeTables.create(
                Target.MYSQL,
                10_000,
                5_000,
                "UPDATE ranges SET k = id % 100",
                "UPDATE points SET k = id % 100",
                "CREATE INDEX by_k ON ranges (k)")) {
            sameAs(database.stock(), database.braid(), "SELECT COUNT(*)" + JOIN + " AND p.k = r.k")
                    .assertRan("Rewrite ");
        }
    }

    /** MariaDB's plan promises a search of the index for each of these. */
    @OnServers
    void anIndexOnThePointsThatOnlyOneEndCanUseIsPassedOver(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 10_000, 1_000, "CREATE INDEX by_x ON points (x)")) {
            String sql =
                    "SELECT COUNT(p.k) FROM ranges r JOIN points p ON p.x >= r.lo AND (p.x <= r.hi OR r.hi IS NULL)";

            sameAs(database.stock(), database.braid(), sql).assertRan("Rewrite ");
        }
    }

    @OnServers
    void aKeyByUsingNarrowsTheOverlap(Target target) throws SQLException {
        try (Database database = RangeTables.create(
                target,
                50_000,
                10_000,
                "UPDATE ranges SET k = id % 50, hi = lo + 599",
                "UPDATE points SET k = id % 50")) {
            assertThat(Sql.explain(
                            database.braid(),
                            "SELECT COUNT(*) FROM points p JOIN ranges r USING (k) WHERE p.x BETWEEN r.lo AND r.hi"))
                    .contains("Buckets: ");
        }
    }

    /** The one row that the join leaves out would fail a question that computed the running totals. */
    @Test
    void theKeyOfARunningTotalIsSampledWithoutItsWindow() throws SQLException {
        try (Database database = RangeTables.create(Target.POSTGRES, 100_000, 1_000)) {
            String sql =
                    "SELECT a.k, sum(1000 / (b.id - 1)) FROM points a JOIN points b ON b.id = a.id + 1 AND b.x > a.x GROUP BY a.k";
            assertThat(Sql.explain(database.braid(), sql))
                    .contains("(Braid changed nothing)", "rewritten ")
                    .doesNotContain("division by zero");
        }
    }

    @Test
    void existsNeedsNoSelectList() throws SQLException {
        try (Database database = RangeTables.create(Target.POSTGRES, 20_000, 500)) {
            sameAs(database.stock(), database.braid(), EXISTS.replace("SELECT 1", "SELECT"))
                    .assertRan("Rewrite ");
        }
    }

    /** Each point costs a scan of the ranges, so the limit decides. */
    @OnServers
    void aPreviewInTheOrderOfAnIndexIsSpedUpOnlyIfItIsLong(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 3_000, 5_000, "CREATE INDEX by_ends ON ranges (hi, lo)")) {
            String sql =
                    "SELECT p.id, r.k FROM points p LEFT JOIN ranges r ON p.x BETWEEN r.lo AND r.hi ORDER BY p.id LIMIT ";

            // MariaDB sorts the whole join all the same.
            boolean sorts =
                    Sql.rows(database.stock(), "EXPLAIN " + sql + 2).toString().contains("Using temporary");

            assertThat(Sql.explain(database.braid(), sql + 2)).contains(sorts ? "Rewrite " : "(Braid changed nothing)");
            sameAs(database.stock(), database.braid(), sql + 2_000).assertRan("Rewrite ");
        }
    }

    @OnServers
    void aLookupThatPicksTheKeyOfAJoinIsSpedUp(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 5_000, 2_000)) {
            String sql =
                    "SELECT SUM(r.k) FROM points p JOIN ranges r ON r.id = (SELECT MAX(id) FROM ranges WHERE lo <= p.x)";

            sameAs(database.stock(), database.braid(), sql).assertRan("Rewrite ");
        }
    }

    /** Beside another condition on the ranges, MySQL would look them up by the key alone. */
    @Test
    void theServerUsesTheBucketBesideAKeyAndAFilter() throws SQLException {
        assumeTrue(Target.hasOracleMysql(), "Only MySQL's plan shows the parts of a key");
        try (Database database = RangeTables.create(Target.MYSQL, 20_000, 10_000)) {
            String remote = remote(
                    database.braid(),
                    "SELECT SUM(r.id)" + JOIN + " AND p.k = r.k WHERE r.id > 1 AND (r.hi IS NULL OR p.x < r.hi + 1)");

            assertThat(Sql.rows(database.stock(), "EXPLAIN FORMAT=TREE " + remote)
                            .toString())
                    .containsPattern("(lookup on r using <auto_key0>|hash join) [^\\n]*braid_bucket_1");
        }
    }

    @Test
    void mySqlHashesThePlainJoin() throws SQLException {
        assumeTrue(Target.hasOracleMysql(), "MariaDB's own index on the copy is a hash table");
        try (Database database = RangeTables.create(Target.MYSQL, 20_000, 2_000)) {
            String sql = "SELECT r.k, COUNT(*)" + JOIN + " GROUP BY r.k";

            assertThat(Sql.rows(database.stock(), "EXPLAIN FORMAT=TREE " + remote(database.braid(), sql))
                            .toString())
                    .containsPattern("hash join [^\\n]*braid_bucket_1");
            Connection braid = database.braid();
            Sql.execute(braid, "SET optimizer_switch = 'block_nested_loop=off'");
            assertThat(remote(braid, sql)).as("without hash joins").contains("r.braid_bucket_1 = ");
            sameAs(database.stock(), braid, sql).assertRan("Rewrite ");
        }
    }

    @Test
    void aLookupThatAnIndexAnswersAtOnceIsLeftToTheServer() throws SQLException {
        try (Database database =
                RangeTables.create(Target.POSTGRES, 10_000, 200_000, "CREATE INDEX ON ranges (k, lo)", "ANALYZE")) {
            for (String lookup : List.of(
                    "id FROM ranges r WHERE r.k = p.k AND r.lo <= p.x ORDER BY lo DESC LIMIT 1",
                    "id FROM ranges r WHERE r.k = p.k AND p.x BETWEEN r.lo AND r.hi + 2 ORDER BY lo DESC LIMIT 1",
                    "max(lo) FROM ranges r WHERE r.k = p.k AND r.lo <= p.x")) {
                assertThat(Sql.explain(database.braid(), "SELECT sum((SELECT " + lookup + ")) FROM points p"))
                        .contains("(Braid changed nothing)");
            }
        }
    }

    /** The key leaves few pairs to test, but half of them match and would be sorted. */
    @Test
    void theNearestRowUnderASelectiveKeyIsSpedUp() throws SQLException {
        try (Database database = RangeTables.create(
                Target.POSTGRES,
                20_000,
                5_000,
                "UPDATE ranges SET k = id % 100",
                "UPDATE points SET k = id % 100",
                "CREATE INDEX ON ranges (k)",
                "ANALYZE")) {
            String sql =
                    "SELECT DISTINCT ON (p.id) p.id, r.id FROM points p JOIN ranges r ON r.k = p.k AND r.lo <= p.x ORDER BY p.id, r.lo DESC";

            sameAs(database.stock(), database.braid(), sql).assertRan("Rewrite ");
        }
    }

    @Test
    void aLookupIsNotRewrittenForAnOptimizerThatWouldScanTheCopy() throws SQLException {
        try (Database database = RangeTables.create(Target.MYSQL, 20_000, 5_000)) {
            Connection braid = database.braid();
            String sql = "SELECT SUM((SELECT r.k FROM ranges r WHERE p.x BETWEEN r.lo AND r.hi)) FROM points p";
            assertThat(Sql.explain(braid, sql)).contains("Buckets: ");
            assumeTrue(
                    catchThrowable(() -> Sql.execute(braid, "SET optimizer_switch = 'hypergraph_optimizer=on'"))
                            == null,
                    "The server has no such optimizer");

            assertThat(Sql.explain(braid, sql))
                    .contains("(Braid changed nothing)", "What would help: write it as a join");
        }
    }

    /** Expecting to stop soon, PostgreSQL would read all the points again for each range. */
    @Test
    void aRewriteUnderALimitReadsThePointsOnce() throws SQLException {
        try (Database database = RangeTables.create(Target.POSTGRES, 200_000, 50_000)) {
            String remote = remote(database.braid(), "SELECT /*+ RANGE_JOIN(r, 1) */ 1" + JOIN + " LIMIT 100");

            assertThat(Sql.rows(database.stock(), "EXPLAIN ANALYZE " + remote).toString())
                    .containsPattern("Scan on points p [^\\]]*? loops=1\\)");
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

    /** The rewritten text, without its boundaries. */
    private static String remote(Connection braid, String sql) throws SQLException {
        return Sql.explain(braid, sql)
                .lines()
                .filter(line -> line.contains("Remote: "))
                .findFirst()
                .orElseThrow()
                .replaceFirst(" *Remote: ", "");
    }
}
