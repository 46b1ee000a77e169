package io.braid.it.range;

import static io.braid.it.Outcome.sameAs;
import static io.braid.it.Outcome.sameUnderAnyPlan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.Outcome;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Aggregates over a range join, gathered in the driver and finished by the source. */
class GroupedJoinsIT {
    private static final String JOIN = " FROM flows f JOIN geo g ON f.src BETWEEN g.lo AND g.hi";

    @OnServers
    void totalsHaveTheSourcesDigitsAndTypes(Target target) throws SQLException {
        gathers(
                target,
                "SELECT g.name, count(*), sum(f.bytes), avg(f.bytes), min(f.ts), max(f.amount), sum(f.amount),"
                        + " avg(f.amount) FROM flows f JOIN geo g ON f.src BETWEEN g.lo AND g.hi GROUP BY g.name",
                "SELECT upper(g.cc) AS cc2, count(f.src), count(g.w), sum(g.w), count(DISTINCT g.name),"
                        + " min(g.name) FROM flows f JOIN geo g ON f.src >= g.lo AND f.src < g.hi GROUP BY 1 ORDER BY 1",
                "SELECT count(*), coalesce(sum(f.amount), 0), avg(f.bytes), min(f.ts) FROM flows f, geo g WHERE"
                        + " f.src BETWEEN g.lo AND g.hi AND f.bytes < 0",
                "SELECT extract(minute FROM f.ts) AS m, lower(g.cc), sum(CASE WHEN f.bytes > 5000 THEN f.amount"
                        + " ELSE 0 END) FROM flows f JOIN geo g ON f.src BETWEEN g.lo AND g.hi GROUP BY m, lower(g.cc)");
    }

    @OnServers
    void unmatchedRowsOfEitherSideCount(Target target) throws SQLException {
        gathers(
                target,
                "SELECT coalesce(g.name, 'none') AS n, count(*), count(g.lo), sum(1) FROM flows f LEFT JOIN geo g"
                        + " ON f.src BETWEEN g.lo AND g.hi GROUP BY coalesce(g.name, 'none') HAVING count(*) > 3 ORDER BY"
                        + " count(*) DESC, n LIMIT 9",
                "SELECT g.name, count(f.id), sum(f.amount), max(f.ts) FROM geo g LEFT JOIN flows f ON f.src"
                        + " BETWEEN g.lo AND g.hi AND f.bytes < 900 GROUP BY name");
    }

    @OnServers
    void theSourceSortsAndRanksTheGroups(Target target) throws SQLException {
        gathers(
                target,
                "SELECT DISTINCT g.name, f.bytes % 3 FROM flows f JOIN geo g ON f.src BETWEEN g.lo AND g.hi",
                "WITH t AS (SELECT g.name, count(*) FROM flows f JOIN geo g ON f.src BETWEEN g.lo AND g.hi GROUP"
                        + " BY g.name) SELECT * FROM t ORDER BY 2, 1",
                "SELECT count(*) FROM (SELECT g.cc, count(*) AS n FROM flows f JOIN geo g ON f.src BETWEEN g.lo"
                        + " AND g.hi GROUP BY g.cc) x",
                "SELECT s.day, s.id % 2, count(*), max(r.ts) FROM sales s JOIN readings r ON s.at BETWEEN r.temp"
                        + " AND r.at AND s.item = r.site GROUP BY 1, 2");
    }

    @Test
    void postgresHasItsOwnGroupings() throws SQLException {
        gathers(
                Target.POSTGRES,
                "SELECT name, sum(bytes) AS bytes, rank() OVER (ORDER BY sum(f.bytes)) AS r, round(100.0 *"
                        + " count(*) / sum(count(*)) OVER (), 2) FROM flows f JOIN geo g ON src BETWEEN lo AND hi GROUP BY"
                        + " name ORDER BY bytes, name",
                "SELECT g.cc, g.name, grouping(g.cc), count(*) FILTER (WHERE f.bytes > 7), count(DISTINCT f.bytes"
                        + " % 10) FROM flows f JOIN geo g ON f.src BETWEEN g.lo AND g.hi GROUP BY ROLLUP (g.cc, g.name)",
                "SELECT g.cc, g.name, count(*) FROM flows f JOIN geo g ON f.src BETWEEN g.lo AND g.hi GROUP BY"
                        + " GROUPING SETS ((g.cc), (g.cc, g.name), ())",
                "SELECT date_trunc('minute', f.ts), f.ts::date, f.bytes > 5000, bool_or(g.w > 0.5),"
                        + " string_agg(DISTINCT g.name, ',') FROM flows f JOIN geo g ON f.src BETWEEN g.lo AND g.hi GROUP BY"
                        + " 1, 2, 3");
    }

    @Test
    void mysqlHasItsOwnGroupings() throws SQLException {
        gathers(
                Target.MYSQL,
                "SELECT g.name, count(*), sum(f.bytes) FROM flows f JOIN geo g ON f.src BETWEEN g.lo AND g.hi"
                        + " GROUP BY g.name WITH ROLLUP",
                "SELECT DATE(f.ts), HOUR(f.ts) h, COUNT(*), SUM(f.bytes > 100), AVG(f.amount) FROM"
                        + " flows f JOIN geo g ON f.src BETWEEN g.lo AND g.hi GROUP BY 1, h");
    }

    @OnServers
    void whatTheDriverCannotGatherIsRewritten(Target target) throws SQLException {
        try (Database database = LedgerTables.create(target)) {
            for (String sql : new String[] {
                "SELECT g.name, sum(f.amount * g.w) FROM flows f JOIN geo g ON f.src BETWEEN g.lo AND g.hi GROUP"
                        + " BY g.name",
                "SELECT g.name, count(*) FROM flows f JOIN geo g ON f.src BETWEEN g.lo AND g.hi GROUP BY g.name"
                        + " HAVING count(*) > (SELECT count(*) FROM nets) / 10",
                "SELECT g.name, sum(g.w * " + target.choose("8::float8", "8e0") + ")" + JOIN + " GROUP BY g.name"
            }) {
                assertThat(sameAs(database.stock(), inParts(database), sql).plan())
                        .as(sql)
                        .contains("Rewrite ")
                        .doesNotContain("Aggregate: ");
            }
        }
    }

    @OnServers
    void groupsAreTheSourcesUnderItsCollation(Target target) throws SQLException {
        try (Database database = LedgerTables.create(
                target,
                "UPDATE geo SET name = concat(upper(name), ' ') WHERE w > 0.4",
                "UPDATE geo SET name = 'it''s \\\\ \"{,}\" é' WHERE w = 0.25",
                "UPDATE geo SET name = 'NULL' WHERE w = 0.125",
                "UPDATE geo SET name = NULL WHERE w = 0")) {
            sameAs(
                            database.stock(),
                            inParts(database),
                            "SELECT count(*), sum(f.bytes), count(DISTINCT g.name)" + JOIN + " GROUP BY g.name")
                    .assertRan("Aggregate: ");
            sameAs(
                            database.stock(),
                            inParts(database),
                            "SELECT g.name, count(*)" + JOIN + " WHERE g.w < 0.4 GROUP BY g.name")
                    .assertRan("Aggregate: ");
        }
    }

    @OnServers
    void aSumMayPassSixtyFourBits(Target target) throws SQLException {
        try (Database database = LedgerTables.create(target, "UPDATE flows SET dst = 9223372036854775807 - id")) {
            sameAs(
                            database.stock(),
                            inParts(database),
                            "SELECT g.cc, sum(f.dst), avg(f.dst), max(f.dst)" + JOIN + " GROUP BY g.cc")
                    .assertRan("Aggregate: ");
        }
    }

    @OnServers
    void parametersReachTheScansAndTheGroups(Target target) throws SQLException {
        try (Database database = LedgerTables.create(target)) {
            sameAs(
                            database.stock(),
                            inParts(database),
                            "SELECT g.name, count(*)" + JOIN + " WHERE f.bytes > ? GROUP BY g.name HAVING count(*) > ?",
                            100,
                            5)
                    .assertRan("Aggregate: ");
        }
    }

    @Test
    void anEnumIsLeftToTheServerThatKnowsItsOrder() throws SQLException {
        try (Database database = LedgerTables.create(
                Target.POSTGRES,
                "CREATE TYPE tier AS ENUM ('low', 'high')",
                "ALTER TABLE geo ADD tier tier",
                "UPDATE geo SET tier = CASE WHEN w > 0.4 THEN 'high' ELSE 'low' END::tier")) {
            assertThat(sameAs(
                                    database.stock(),
                                    inParts(database),
                                    "SELECT g.tier, max(g.tier), count(*)" + JOIN + " GROUP BY 1 ORDER BY 1")
                            .plan())
                    .contains("Rewrite ", "the type tier cannot be sent back");
        }
    }

    @OnServers
    void aTemporaryTableIsNotReadByOtherConnections(Target target) throws SQLException {
        try (Database database = LedgerTables.create(target)) {
            Connection stock = database.stock();
            Connection braid = inParts(database);
            for (Connection each : List.of(stock, braid)) {
                Sql.execute(
                        each,
                        "CREATE TEMPORARY TABLE geo AS SELECT 'own' AS name, base AS lo, base + 99999999 AS hi FROM nets");
            }
            Outcome outcome = sameAs(stock, braid, "SELECT g.name, count(*)" + JOIN + " GROUP BY g.name");
            assertThat(outcome.rows()).singleElement().asString().startsWith("own|");
            assertThat(outcome.plan()).doesNotContain("Partitions: 2");
        }
    }

    @Test
    void aValueOfARowThatMatchesNothingCannotFailTheQuery() throws SQLException {
        try (Database database = LedgerTables.create(Target.POSTGRES)) {
            // Every fiftieth flow has no address.
            assertThat(sameAs(
                                    database.stock(),
                                    inParts(database),
                                    "SELECT g.w, sum(100 / (f.id % 50)) FROM flows f JOIN geo g ON f.src BETWEEN g.lo AND g.hi GROUP"
                                            + " BY g.w")
                            .rows())
                    .isNotEmpty();
            assertThatThrownBy(() -> Sql.rows(inParts(database), "SELECT sum(100 / (f.id % 7))" + JOIN))
                    .hasMessageContaining("division by zero");
        }
    }

    private static void gathers(Target target, String... statements) throws SQLException {
        try (Database database = LedgerTables.create(target)) {
            for (String sql : statements) {
                sameUnderAnyPlan(target, database.stock(), inParts(database), sql)
                        .assertRan("Aggregate: ", "RangeJoin ", "Partitions: 2");
            }
        }
    }

    private static Connection inParts(Database database) throws SQLException {
        return database.braid(
                "braid.threshold", "0", "braid.table.flows.numPartitions", "2", "braid.table.sales.numPartitions", "2");
    }
}
