package io.braid.it.range;

import static io.braid.it.Outcome.sameUnderAnyPlan;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.Outcome;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Range joins and nearest rows that are written in a roundabout way, and are restated before they are rewritten. */
class RestatedJoinsIT {
    @OnServers
    void aRowWithNoLaterOneIsTheNearest(Target target) throws SQLException {
        rewrites(
                target,
                "SELECT s.id, p.id FROM sales s JOIN prices p ON p.since <= s.day WHERE NOT EXISTS (SELECT 1 FROM"
                        + " prices q WHERE q.since <= s.day AND q.since > p.since)",
                "SELECT s.id, p.id FROM sales s JOIN prices p ON p.item = s.item AND p.since <= s.day WHERE NOT"
                        + " EXISTS (SELECT * FROM prices q WHERE q.item = p.item AND q.since > p.since AND q.since <= s.day)",
                "SELECT s.id, p.id FROM sales s, prices p WHERE s.item = p.item AND s.day < p.since AND p.kind ="
                        + " 'a' AND NOT EXISTS (SELECT 1 FROM prices q WHERE q.item = s.item AND q.kind = 'a' AND q.since <"
                        + " p.since AND q.since > s.day)",
                "SELECT s.id, p.id FROM sales s JOIN prices p ON p.since <= s.day AND p.cents > 100 WHERE NOT"
                        + " EXISTS (SELECT 1 FROM prices q WHERE q.since <= s.day AND q.since > p.since)",
                "SELECT s.item, sum(s.qty * p.cents) FROM sales s LEFT JOIN prices p ON p.item = s.item AND"
                        + " p.since <= s.day AND NOT EXISTS (SELECT 1 FROM prices q WHERE q.item = p.item AND q.since >"
                        + " p.since AND q.since <= s.day) GROUP BY s.item");
    }

    @OnServers
    void soIsOneThatAnAntiJoinKeeps(Target target) throws SQLException {
        rewrites(
                target,
                "SELECT s.id, p.cents FROM sales s JOIN prices p ON p.since <= s.day LEFT JOIN prices q ON"
                        + " q.since <= s.day AND q.since > p.since WHERE q.since IS NULL",
                "SELECT s.*, p.cents FROM sales s LEFT JOIN prices p ON p.item = s.item AND p.since <= s.day LEFT"
                        + " JOIN prices q ON q.item = s.item AND q.since <= s.day AND q.since > p.since WHERE q.id IS NULL");
    }

    @OnServers
    void anAntiJoinWhoseRowsASubqueryReadsIsKept(Target target) throws SQLException {
        leaves(
                target,
                "SELECT s.id, (SELECT count(*) FROM readings r WHERE site = coalesce(q.item, 1)) FROM sales s"
                        + " JOIN prices p ON p.since <= s.day LEFT JOIN prices q ON q.since <= s.day AND q.since > p.since"
                        + " WHERE q.id IS NULL");
    }

    @OnServers
    void furtherColumnsMayBreakItsTies(Target target) throws SQLException {
        rewrites(
                target,
                "SELECT s.id, p.id FROM sales s JOIN prices p ON p.since <= s.day WHERE NOT EXISTS (SELECT 1 FROM"
                        + " prices q WHERE q.since <= s.day AND (q.since > p.since OR (q.since = p.since AND q.id > p.id)))",
                "SELECT s.id, p.id FROM sales s LEFT JOIN prices p ON p.item = s.item AND p.since <= s.day WHERE"
                        + " NOT EXISTS (SELECT 1 FROM prices q WHERE q.item = p.item AND q.since <= s.day AND (q.since,"
                        + " q.cents) > (p.since, p.cents))",
                "SELECT s.id, p.id FROM sales s LEFT JOIN prices p ON p.item = s.item AND p.since <= s.day LEFT"
                        + " JOIN prices q ON q.item = s.item AND q.since <= s.day AND (p.since < q.since OR (p.since ="
                        + " q.since AND p.id < q.id)) WHERE q.id IS NULL",
                "SELECT s.id, p.id FROM sales s JOIN prices p ON p.since > s.day LEFT JOIN prices q ON q.since >"
                        + " s.day AND (q.since, q.id) < (p.since, p.id) WHERE q.id IS NULL");
    }

    @OnServers
    void aRowWithNoStartHasNoLaterOne(Target target) throws SQLException {
        rewrites(
                target,
                "SELECT p.id, (SELECT count(*) FROM geo g WHERE p.cents * 8000000.0 BETWEEN g.lo AND g.hi) FROM"
                        + " prices p JOIN readings s ON p.item = s.site WHERE s.id < 30 AND NOT EXISTS (SELECT 1 FROM prices"
                        + " q WHERE q.item = s.site AND q.since > p.since)");
    }

    @OnServers
    void aSubqueryMayStandBesideAnAntiJoin(Target target) throws SQLException {
        rewrites(
                target,
                "SELECT s.id, p.cents FROM sales s LEFT JOIN prices p ON p.since <= s.day LEFT JOIN prices q ON"
                        + " q.since <= s.day AND q.since > p.since WHERE q.id IS NULL AND s.item IN (SELECT site FROM"
                        + " readings)");
    }

    @OnServers
    void aLaterRowOfAnotherKindProvesNothing(Target target) throws SQLException {
        leaves(
                target,
                "SELECT s.id, p.id FROM sales s JOIN prices p ON p.since <= s.day WHERE NOT EXISTS (SELECT 1 FROM"
                        + " prices q WHERE q.kind = 'a' AND q.since <= s.day AND q.since > p.since)",
                "SELECT s.id, p.cents FROM sales s LEFT JOIN prices p ON p.item = s.item AND p.since <= s.day AND"
                        + " p.kind = 'b' LEFT JOIN prices q ON q.item = s.item AND q.since <= s.day AND q.since > p.since"
                        + " WHERE q.id IS NULL",
                "SELECT s.id, p.cents FROM sales s JOIN prices p ON p.since <= s.day LEFT JOIN prices q ON"
                        + " q.since <= s.day AND q.since > p.since WHERE q.cents IS NULL");
    }

    @OnServers
    void aRankKeepsItsTies(Target target) throws SQLException {
        rewrites(
                target,
                "SELECT id, pid FROM (SELECT s.id, p.id AS pid, rank() OVER (PARTITION BY s.id ORDER BY p.since"
                        + " DESC) AS r FROM sales s JOIN prices p ON p.since <= s.day) x WHERE r = 1",
                "SELECT id, rid FROM (SELECT s.id, r.id AS rid, rank() OVER (PARTITION BY s.id ORDER BY r.site DESC) AS n"
                        + " FROM sales s JOIN readings r ON r.site < s.item) x WHERE n = 1",
                "SELECT id, n FROM (SELECT s.id, rank() OVER (PARTITION BY s.id ORDER BY e.id % 6) AS n FROM sales s"
                        + " JOIN seeds e ON e.id % 6 >= s.qty) x WHERE n = 1",
                "WITH x AS (SELECT s.id, p.cents, dense_rank() OVER (PARTITION BY s.id ORDER BY p.since) AS r"
                        + " FROM sales s LEFT JOIN prices p ON p.item = s.item AND p.since > s.day) SELECT * FROM x WHERE r"
                        + " = 1");
    }

    @OnServers
    void theClosestRowMayBeOnEitherSide(Target target) throws SQLException {
        rewrites(
                target,
                "SELECT s.id, (SELECT r.temp FROM readings r ORDER BY abs(r.at - s.at), r.id LIMIT 1) FROM sales"
                        + " s",
                "SELECT s.id, (SELECT r.id FROM readings r WHERE r.site = s.item AND r.temp > 3 ORDER BY abs(s.at"
                        + " - r.at), r.at DESC, r.id LIMIT 1) AS near FROM sales s",
                "SELECT s.id, (SELECT abs(r.at - s.at) AS d FROM readings r WHERE r.at IS NOT NULL ORDER BY d"
                        + " LIMIT 1) AS gap FROM sales s");
    }

    @OnServers
    void aJoinMayNumberItsMatchesByDistance(Target target) throws SQLException {
        String numbered =
                "SELECT id, rid FROM (SELECT s.id, r.id AS rid, row_number() OVER (PARTITION BY %s ORDER BY %s) AS n FROM %s) x WHERE n = 1";
        rewrites(
                target,
                numbered.formatted("s.id", "abs(r.at - s.at), r.id", "sales s CROSS JOIN readings r"),
                numbered.formatted("s.id", "abs(s.at - r.at), r.at DESC, r.id", "sales s, readings r WHERE r.temp > 3"),
                numbered.formatted("s.id", "abs(r.at - s.at), r.id", "readings r JOIN sales s ON r.site = s.item"),
                numbered.formatted(
                        "s.id",
                        "abs(r.at - s.at), r.id DESC",
                        "sales s LEFT JOIN readings r ON r.site = s.item AND r.temp > 3"),
                numbered.formatted(
                        "s.item", "abs(r.at - s.at), s.id, r.id", "sales s JOIN readings r ON r.site = s.item"),
                numbered.formatted(
                        "s.id, p.id",
                        "abs(r.at - p.cents), r.id",
                        "sales s LEFT JOIN prices p ON p.id = s.id JOIN readings r ON r.site = s.item"));
        leaves(
                target,
                numbered.formatted("s.id", "abs(r.at - s.at) DESC, r.id", "sales s CROSS JOIN readings r"),
                numbered.formatted("s.id", "r.temp, abs(r.at - s.at), r.id", "sales s CROSS JOIN readings r"),
                numbered.formatted("s.id, r.site", "abs(r.at - s.at), r.id", "sales s CROSS JOIN readings r"),
                numbered.formatted("s.id", "abs(r.at - s.at), r.id", "sales s JOIN readings r ON r.site <> s.item"),
                numbered.formatted(
                        "s.id", "abs(r.at - s.at), r.id", "sales s RIGHT JOIN readings r ON r.site = s.item"),
                numbered.formatted(
                        "s.id",
                        "abs(r.at - s.at), r.id",
                        "sales s LEFT JOIN readings r ON r.site = s.item WHERE r.temp > 3"),
                numbered.formatted("s.id", "abs(r.at - s.at)", "sales s CROSS JOIN readings r")
                        .replace("row_number", "rank"));
    }

    @Test
    void postgresMeasuresADistanceInTime() throws SQLException {
        rewrites(
                Target.POSTGRES,
                "SELECT DISTINCT ON (s.id) s.id, r.* FROM sales s LEFT JOIN readings r ON true ORDER BY s.id,"
                        + " abs(extract(epoch FROM r.ts - s.ts)), r.id",
                "SELECT s.id, n.id FROM sales s CROSS JOIN LATERAL (SELECT r.id FROM readings r ORDER BY"
                        + " abs(extract(epoch FROM r.ts - s.ts)), r.id LIMIT 1) n",
                "SELECT s.id, (SELECT p.id FROM prices p ORDER BY abs(p.since - s.day), p.id DESC LIMIT 1) FROM"
                        + " sales s");
    }

    @Test
    void mysqlMeasuresADistanceInTime() throws SQLException {
        rewrites(
                Target.MYSQL,
                "SELECT s.id, (SELECT r.id FROM readings r ORDER BY ABS(TIMESTAMPDIFF(SECOND, r.ts, s.ts)), r.id"
                        + " LIMIT 1) FROM sales s",
                "SELECT s.id, (SELECT p.id FROM prices p WHERE p.item = s.item ORDER BY ABS(DATEDIFF(p.since,"
                        + " s.day)), p.id DESC LIMIT 1) FROM sales s");
    }

    @OnServers
    void aSubqueryMayKeepARunningTotal(Target target) throws SQLException {
        rewrites(
                target,
                "SELECT e.id, (SELECT sum(f.cents) FROM prices f WHERE f.since <= e.since) FROM prices e",
                "SELECT e.id, (SELECT sum(f.amt) FROM prices f WHERE f.item = e.item AND f.since < e.since AND"
                        + " f.kind = 'a') AS before_it FROM prices e ORDER BY e.id",
                "SELECT e.id, (SELECT count(*) FROM prices f WHERE f.cents > e.cents) + 1 AS place FROM prices e",
                "SELECT s.id, (SELECT coalesce(sum(p.cents), 0) - count(p.cents) FROM prices p WHERE s.day >="
                        + " p.since AND p.item = s.item) AS v FROM sales s",
                "SELECT e.id FROM prices e WHERE (SELECT count(*) FROM prices f WHERE f.kind = e.kind AND f.cents"
                        + " >= e.cents) <= 3",
                "SELECT day, count(*), (SELECT sum(f.qty) FROM sales f WHERE f.day <= s.day) AS so_far FROM sales"
                        + " s GROUP BY day");
    }

    @OnServers
    void soMayAJoin(Target target) throws SQLException {
        rewrites(
                target,
                "SELECT a.id, sum(b.cents) FROM prices a JOIN prices b ON b.since <= a.since GROUP BY a.id",
                "SELECT a.id, sum(b.amt) AS total, count(*), count(b.cents) + 1 FROM prices a, prices b WHERE a.item = b.item AND b.since < a.since AND b.kind = 'a' AND a.id > 3 GROUP BY 1",
                "SELECT s.item, count(*), count(p.id), coalesce(sum(p.cents), 0), max(s.qty) FROM sales s LEFT JOIN prices p ON p.since <= s.day AND s.qty > 2 GROUP BY s.item",
                "SELECT a.id FROM prices a LEFT JOIN prices b ON b.item = a.item AND b.cents > a.cents GROUP BY a.id HAVING count(b.id) < 3",
                "SELECT day, sum(cents * 2), count(DISTINCT qty), rank() OVER (ORDER BY count(*)) FROM prices JOIN sales ON since <= day GROUP BY day ORDER BY sum(cents)",
                "SELECT * FROM (SELECT a.id, sum(b.cents) AS bal FROM prices b RIGHT JOIN prices a ON (b.since, b.id) <= (a.since, a.id) GROUP BY a.id) t WHERE bal > 500");
        leaves(
                target,
                "SELECT s.id, sum(s.qty) FROM sales s JOIN prices p ON p.since <= s.day GROUP BY s.id",
                "SELECT s.id, count(*) FROM sales s JOIN prices p ON p.item = s.item AND p.since <= s.day GROUP BY s.id",
                "SELECT s.id, sum(p.cents), avg(s.qty) FROM sales s JOIN prices p ON p.since <= s.day GROUP BY s.id",
                "SELECT s.id, p.kind, count(*) FROM sales s JOIN prices p ON p.since <= s.day GROUP BY s.id, p.kind",
                "SELECT s.id, count(*), count(DISTINCT p.kind) FROM sales s JOIN prices p ON p.since <= s.day GROUP BY s.id",
                "SELECT s.id, sum(coalesce(p.cents, 5)) FROM sales s LEFT JOIN prices p ON p.since <= s.day GROUP BY s.id",
                "SELECT s.id, count(*) FROM sales s LEFT JOIN prices p ON p.since <= s.day WHERE p.cents IS NULL GROUP BY s.id");
    }

    @Test
    void postgresGroupsWholeRowsByTheirKey() throws SQLException {
        rewrites(
                Target.POSTGRES,
                "SELECT a.*, sum(b.cents) FILTER (WHERE b.kind = 'b') FROM prices a JOIN prices b ON b.id <= a.id GROUP BY a.id",
                "SELECT s.item, count(*) FROM sales s JOIN prices p ON p.since <= s.day GROUP BY ROLLUP (s.item)");
    }

    @Test
    void postgresHasAveragesLateralTotalsAndRowsInBetween() throws SQLException {
        rewrites(
                Target.POSTGRES,
                "SELECT id, (SELECT avg(qty) FROM sales WHERE id <= s.id) AS mean FROM sales s",
                "SELECT s.id, t.* FROM sales s, LATERAL (SELECT count(*), sum(p.amt) FILTER (WHERE p.kind = 'b')"
                        + " AS b FROM prices p WHERE p.since <= s.day) t",
                "SELECT s.id, p.id FROM sales s JOIN prices p ON (s.at, s.id) BETWEEN (p.cents, p.id) AND"
                        + " (p.cents + 5, p.id)");
    }

    @OnServers
    void aNetworkIsAMaskOrAShift(Target target) throws SQLException {
        rewrites(
                target,
                "SELECT f.id, n.name FROM flows f JOIN nets n ON (f.src & n.mask) = n.base",
                "SELECT n.name, count(f.id) FROM nets n LEFT JOIN flows f ON n.base & n.mask = n.mask & f.src"
                        + " GROUP BY n.name",
                "SELECT f.id, n.name FROM flows f JOIN nets n ON f.src >> (32 - n.len) = n.base >> (32 - n.len)",
                "SELECT f.id, n.name FROM flows f LEFT JOIN nets n ON (f.src >> (32 - n.len)) << (32 - n.len) ="
                        + " n.base",
                "SELECT f.id, (SELECT max(n.len) FROM nets n WHERE f.dst & n.mask = n.base) FROM flows f");
    }

    @OnServers
    void eitherOfTwoPointsMayBeInTheRange(Target target) throws SQLException {
        rewrites(
                target,
                "SELECT f.id, g.name FROM flows f JOIN geo g ON f.src BETWEEN g.lo AND g.hi OR f.dst BETWEEN g.lo"
                        + " AND g.hi",
                "SELECT * FROM flows f, geo g WHERE (f.src >= g.lo AND f.src <= g.hi) OR (f.dst >= g.lo AND f.dst"
                        + " <= g.hi)",
                "SELECT f.id, g.name FROM flows f LEFT JOIN geo g ON f.src BETWEEN g.lo AND g.hi OR f.dst BETWEEN"
                        + " g.lo AND g.hi",
                "SELECT f.id FROM flows f WHERE EXISTS (SELECT 1 FROM geo g WHERE f.src BETWEEN g.lo AND g.hi OR"
                        + " f.dst BETWEEN g.lo AND g.hi)");
    }

    @OnServers
    void rowsAreComparedByTheirFirstColumns(Target target) throws SQLException {
        rewrites(
                target,
                "SELECT s.id, p.id FROM sales s JOIN prices p ON (s.at, s.id) >= (p.cents, p.id) AND (s.at, s.id)"
                        + " < (p.cents + 5, p.id)",
                "SELECT s.id, p.id FROM sales s JOIN prices p ON (s.item, s.at) >= (p.item, p.cents) AND (s.item,"
                        + " s.at) <= (p.item, p.cents + 9)",
                "SELECT e.id, (SELECT f.id FROM prices f WHERE (f.since, f.id) < (e.since, e.id) ORDER BY f.since"
                        + " DESC, f.id DESC LIMIT 1) AS prev FROM prices e",
                "SELECT e.id, (SELECT sum(f.cents) FROM prices f WHERE (f.since, f.id) <= (e.since, e.id)) AS bal"
                        + " FROM prices e",
                "SELECT e.id, (SELECT sum(f.cents) FROM prices f WHERE f.since < e.since OR (f.since = e.since"
                        + " AND f.id <= e.id)) AS bal FROM prices e",
                "SELECT e.id, (SELECT sum(f.id) FROM prices f WHERE (f.since, f.item) <= (e.since, e.item)) AS"
                        + " bal, (SELECT count(*) FROM prices f WHERE (f.item, f.cents) > (e.item, e.cents)) AS n FROM"
                        + " prices e",
                "SELECT e.id, (SELECT f.id FROM prices f WHERE (f.item, f.cents) > (e.item, e.cents) ORDER BY"
                        + " f.item, f.cents, f.id LIMIT 1) AS a, (SELECT f.id FROM prices f WHERE (f.item, f.cents) <"
                        + " (e.item, e.cents) ORDER BY f.item DESC, f.cents DESC, f.id LIMIT 1) AS b FROM prices e");
    }

    @OnServers
    void aLookupMayStandInOn(Target target) throws SQLException {
        rewrites(
                target,
                "SELECT cur.id, prev.cents FROM prices cur LEFT JOIN prices prev ON prev.id = (SELECT s.id FROM"
                        + " prices s WHERE s.since < cur.since ORDER BY s.since DESC, s.id LIMIT 1)");
    }

    @OnServers
    void aJoinByDistanceIsSpedUpOnlyIfItsKeyLeavesManyPairs(Target target) throws SQLException {
        String sql =
                "SELECT sum(lo) FROM (SELECT r.lo, row_number() OVER (PARTITION BY p.id ORDER BY abs(r.lo - p.x), r.lo) AS n"
                        + " FROM points p JOIN ranges r ON %s) x WHERE n = 1";
        try (Database database = RangeTables.create(target, 20_000, 20_000)) {
            assertThat(Sql.explain(database.braid(), sql.formatted("r.k = p.k")))
                    .contains("Buckets: ");
            assertThat(Sql.explain(database.braid(), sql.formatted("r.id = p.id")))
                    .doesNotContain("Buckets: ");
        }
    }

    @OnServers
    void aJoinThatStaysSlowIsNamed(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 20_000, 20_000)) {
            for (String sql : new String[] {
                "SELECT p.id, sum(r.k * p.k) FROM points p JOIN ranges r ON r.lo <= p.x GROUP BY p.id",
                "SELECT p.id, (SELECT max(r.hi - p.x) FROM ranges r WHERE r.lo % 97 <> p.x % 97) FROM points p",
                "SELECT count(*) FROM points p JOIN ranges r ON (p.x * r.lo) % 1000 = 7"
            }) {
                assertThat(Sql.explain(database.braid(), sql)).as(sql).contains("== Slow joins ==");
            }
        }
    }

    private static void rewrites(Target target, String... statements) throws SQLException {
        check(target, true, statements);
    }

    private static void leaves(Target target, String... statements) throws SQLException {
        check(target, false, statements);
    }

    private static void check(Target target, boolean isRewritten, String... statements) throws SQLException {
        try (Database database = LedgerTables.create(target)) {
            Connection braid = RangeTables.eager(database);
            for (String sql : statements) {
                // In small letters, it has the rows compared in any order.
                Outcome outcome =
                        sameUnderAnyPlan(target, database.stock(), braid, sql.replace("ORDER BY", "order by"));
                assertThat(outcome.rows()).as(sql).isNotEmpty();
                assertThat(outcome.plan().contains("Rewrite "))
                        .as("%s%n%s", sql, outcome.plan())
                        .isEqualTo(isRewritten);
            }
        }
    }
}
