package io.braid.it.range;

import static io.braid.it.Outcome.sameAs;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Joins by one inequality, which can be sped up only where nothing but the nearest match counts. */
class AsOfJoinsIT {
    private static final String JOINED = " FROM points p JOIN ranges r ON r.lo <= p.x";
    private static final String NUMBERED =
            "SELECT p.id, r.lo, ROW_NUMBER() OVER (PARTITION BY p.id ORDER BY r.lo DESC) AS n";

    @OnServers
    void onlyTheNearestMatchIsLookedFor(Target target) throws SQLException {
        check(
                target,
                true,
                List.of(
                        "SELECT id, lo FROM (" + NUMBERED + JOINED + ") t WHERE n = 1",
                        "WITH t AS (" + NUMBERED + JOINED
                                + " AND r.k = p.k) SELECT o.id, t.lo FROM points o LEFT JOIN t ON t.id = o.id AND t.n = 1",
                        "SELECT p.*, MAX(r.lo) AS latest" + JOINED + " GROUP BY p.id, p.k, p.x",
                        "select p.k, MAX(r.lo) + 1 AS latest" + JOINED + " GROUP BY p.k ORDER BY max(r.lo), 1",
                        "SELECT p.id, r.id FROM points p JOIN ranges r ON r.id = (SELECT MAX(id) FROM ranges WHERE k = p.k AND lo <= p.x)"));
    }

    @Test
    void distinctOnKeepsTheColumnsOfItsTables() throws SQLException {
        check(Target.POSTGRES, true, List.of("SELECT DISTINCT ON (p.id) *" + JOINED + " ORDER BY p.id, r.lo DESC"));
    }

    @Test
    void aSortByTheLabelOfACastFollowsTheCast() throws SQLException {
        check(
                Target.POSTGRES,
                true,
                List.of(
                        "SELECT DISTINCT ON (p.id) p.id, r.lo::text" + JOINED + " ORDER BY p.id, lo DESC",
                        "SELECT p.id, (SELECT lo::text FROM ranges WHERE lo <= p.x ORDER BY lo DESC LIMIT 1) AS lo FROM points p"));
    }

    @OnServers
    void aJoinWhoseOtherMatchesCountIsLeftAlone(Target target) throws SQLException {
        check(
                target,
                false,
                List.of(
                        "SELECT id, lo FROM (" + NUMBERED + JOINED + ") t WHERE n <= 2",
                        "SELECT id, lo FROM (" + NUMBERED + JOINED + ") t WHERE n = 1 OR id = 3",
                        "SELECT id, lo FROM (" + NUMBERED + JOINED + " AND r.id <> p.k + 20) t WHERE n = 1",
                        "SELECT id, lo FROM (" + NUMBERED
                                + " FROM points p LEFT JOIN ranges r ON r.lo <= p.x WHERE r.k = 1) t WHERE n = 1",
                        "SELECT id, lo FROM (" + NUMBERED
                                + " FROM points p JOIN ranges r USING (k) WHERE r.lo <= p.x) t WHERE n = 1",
                        "SELECT id, c FROM (" + NUMBERED + ", COUNT(*) OVER (PARTITION BY p.id) AS c" + JOINED
                                + ") t WHERE n = 1",
                        "SELECT id, lo FROM (" + NUMBERED.replace("BY p.id", "BY p.id, r.k") + JOINED
                                + ") t WHERE n = 1",
                        "SELECT t.id, t.lo FROM (" + NUMBERED + JOINED
                                + ") t LEFT JOIN ranges o ON o.id = t.id AND t.n = 1",
                        "WITH t AS (" + NUMBERED + JOINED + ") SELECT id, (SELECT COUNT(*) FROM t) FROM t WHERE n = 1",
                        "WITH t (n, lo, id) AS (" + NUMBERED + JOINED + ") SELECT id, lo FROM t WHERE n = 1",
                        "SELECT r.*, MAX(r.lo) AS latest" + JOINED + " GROUP BY r.id, r.k, r.lo, r.hi",
                        "SELECT p.id, MAX(r.lo), COUNT(*)" + JOINED + " GROUP BY p.id",
                        "SELECT p.id, MAX(r.lo), MIN(r.lo)" + JOINED + " GROUP BY p.id",
                        "SELECT p.id, MAX(r.lo)" + JOINED + " GROUP BY p.id, r.k",
                        "SELECT p.id, MAX(r.lo)" + JOINED + " GROUP BY p.id HAVING SUM(p.k) > 20",
                        "SELECT p.id, MAX(r.lo * p.k - r.id * 20)" + JOINED + " GROUP BY p.id"));
    }

    @Test
    void soIsOneInPostgresOwnForms() throws SQLException {
        check(
                Target.POSTGRES,
                false,
                List.of(
                        "SELECT DISTINCT ON (p.id, r.k) p.id, r.lo" + JOINED + " ORDER BY p.id, r.k, r.lo DESC",
                        "SELECT DISTINCT ON (1, 5) * FROM points p, ranges r WHERE r.lo <= p.x ORDER BY p.id, r.k, r.lo DESC",
                        "SELECT DISTINCT ON (p.id) p.id, abs(r.lo - p.x / 2)" + JOINED + " ORDER BY p.id, abs, r.lo",
                        "SELECT DISTINCT ON (p.id) p.id, r::text" + JOINED + " ORDER BY p.id, r.lo DESC",
                        "SELECT DISTINCT ON (p.id) p.id, count(*) OVER ()" + JOINED + " ORDER BY p.id, r.lo DESC",
                        "SELECT DISTINCT ON (p.id) p.id, r.lo" + JOINED + " ORDER BY p.id, abs(r.lo - p.x / 2), r.lo",
                        "SELECT DISTINCT ON (p.id) p.id, r.lo" + JOINED
                                + ", generate_series(1, r.k) ORDER BY p.id, r.lo DESC",
                        "SELECT p.id, max(r.lo) FILTER (WHERE p.k = 1 AND r.k = 1)" + JOINED + " GROUP BY p.id"));
    }

    private static void check(Target target, boolean isSpedUp, List<String> statements) throws SQLException {
        try (Database database = RangeTables.create(target, 600, 60)) {
            Connection braid = RangeTables.eager(database);
            for (String sql : statements) {
                assertThat(sameAs(database.stock(), braid, sql).plan().contains("Buckets: "))
                        .as(sql)
                        .isEqualTo(isSpedUp);
            }
        }
    }
}
