package io.braid.it.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.braid.it.Database;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Braid learns from MySQL's optimizer, and what it must not make the server do on the way. */
class MysqlPlanningIT {
    private static final int ROWS = 60_000;
    private static final String KEYED =
            "SELECT d.%1$s, count(*) FROM events e JOIN deals d ON e.%1$s = d.%1$s AND e.t BETWEEN d.lo AND d.hi GROUP BY d.%1$s";

    private static Database database;

    @BeforeAll
    static void create() throws SQLException {
        database = Orders.in(
                Target.MYSQL,
                ROWS,
                "CREATE TABLE events AS SELECT id % 12000 AS account, id % 2 AS region, id * 7 % 600000 AS t FROM orders",
                "CREATE TABLE deals AS SELECT id % 12000 AS account, id % 2 AS region, id * 10 AS lo, id * 10 + 9 AS hi FROM orders",
                "CREATE VIEW total AS SELECT sum(lo) AS s FROM deals",
                "CREATE VIEW above AS SELECT o.id FROM orders o, total WHERE o.id < s",
                "ANALYZE TABLE events, deals");
    }

    @AfterAll
    static void drop() throws SQLException {
        database.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM orders, (SELECT sum(lo) AS s FROM deals) d WHERE id < s",
                "SELECT id FROM orders JOIN (SELECT * FROM deals ORDER BY hi DESC LIMIT 1) d ON id < hi",
                "SELECT id FROM orders CROSS JOIN (SELECT region, max(hi) AS top FROM deals WHERE region = 1 GROUP BY region) d",
                "SELECT id FROM orders, (SELECT DISTINCT region FROM deals WHERE region = 5) d",
                "SELECT id FROM orders, (SELECT (SELECT sum(lo) FROM deals) AS s) d",
                "WITH d AS (SELECT avg(lo) AS mean FROM deals) SELECT id FROM orders, d WHERE id < mean",
                "SELECT id FROM orders WHERE id < (SELECT avg(lo) FROM deals)",
                "SELECT id FROM orders WHERE id IN (4, (SELECT min(hi) FROM deals))",
                "SELECT id FROM orders WHERE (SELECT sum(lo) FROM deals) > 0",
                "SELECT id FROM orders, total",
                "SELECT a.id FROM above AS a"
            })
    void planningRunsNoPartOfTheStatement(String sql) throws SQLException {
        try (Connection braid = database.braid();
                Connection stock = database.stock()) {
            long before = rowsRead(braid);
            String plan = Sql.explain(braid, sql);
            assertThat(rowsRead(braid) - before).as(plan).isLessThan(ROWS / 10);
            assertThat(plan).doesNotContain("would not answer");
            Outcome.sameAs(stock, braid, sql);
        }
    }

    /** As typed, this takes minutes, and so would a plan of it. */
    @Test
    void aRangeJoinInsideAOneRowSubqueryIsSpedUp() throws SQLException {
        try (Connection braid = database.braid();
                PreparedStatement statement = braid.prepareStatement(
                        "SELECT n FROM (SELECT count(*) AS n FROM events e JOIN deals d ON e.t BETWEEN d.lo AND d.hi) counted");
                PlanLog log = PlanLog.open()) {
            statement.setQueryTimeout(20);
            assertThat(statement.getMetaData().getColumnLabel(1)).isEqualTo("n");
            assertThat(Sql.rows(statement.executeQuery())).containsExactly(String.valueOf(ROWS - 1));
            assertThat(log.last()).contains("\nAggregate: ");
        }
    }

    @Test
    void aQuickSubqueryStillNarrowsTheEstimate() throws SQLException {
        try (Connection braid = database.braid()) {
            assertThat(
                            Sql.explain(
                                    braid,
                                    "SELECT count(*) FROM orders o JOIN deals d ON o.id BETWEEN d.lo AND d.hi WHERE o.id = (SELECT max(id) FROM orders)"))
                    .contains("\nForward", "RangeJoin: as typed");
        }
    }

    @Test
    void aHashedKeyIsLeftToTheServerOnlyIfItIsSelective() throws SQLException {
        try (Connection braid = database.braid()) {
            if (!Target.hasOracleMysql()) {
                Sql.execute(braid, "SET join_cache_level = 4");
            }
            assertThat(Sql.explain(braid, KEYED.formatted("account")))
                    .contains("fast enough")
                    .contains("\nForward");
            assertThat(Sql.explain(braid, KEYED.formatted("region"))).containsPattern("\n(Rewrite|Aggregate)");
        }
    }

    @Test
    void theHypergraphOptimizersPlansAreUnderstood() throws SQLException {
        try (Connection braid = database.braid();
                Connection stock = database.stock()) {
            assumeTrue(
                    catchThrowable(() -> Sql.execute(braid, "SET optimizer_switch = 'hypergraph_optimizer=on'"))
                            == null,
                    "The server has no such optimizer");
            Outcome.sameAs(stock, braid, "SELECT * FROM orders").assertRan("\nScan mysql");
            Outcome.sameAs(stock, braid, "SELECT * FROM orders WHERE id = 5").assertRan("\nForward");
            Outcome.sameAs(stock, braid, "SELECT * FROM orders WITH ('numPartitions' 3)")
                    .assertRan("Partitions: 3");
            Outcome.sameAs(stock, braid, KEYED.formatted("account")).assertRan("fast enough");
            Outcome all = Outcome.of(braid, "SELECT count(*) FROM events e JOIN deals d ON e.t BETWEEN d.lo AND d.hi");
            all.assertRan("\nAggregate: ");
            assertThat(all.rows()).containsExactly(String.valueOf(ROWS - 1));
        }
    }

    @Test
    void aTablesSizeIsNotYesterdays() throws Exception {
        database.execute("CREATE TABLE grown (id INT PRIMARY KEY, body TEXT) STATS_PERSISTENT = 0");
        try (Connection braid = database.braid()) {
            Sql.rows(
                    braid,
                    "SELECT DATA_LENGTH, AVG_ROW_LENGTH FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE()");
            database.execute("INSERT INTO grown SELECT id, REPEAT(note, 50) FROM orders WHERE id <= 3000");
            assertThat(Sql.explain(braid, "SELECT * FROM grown")).contains("\nScan mysql");
            assertThat(Sql.explain(braid, "SELECT * FROM grown WITH ('partition_size_in_mb' 4)"))
                    .containsPattern("Partitions: [3-7] ");
        }
    }

    private static long rowsRead(Connection connection) throws SQLException {
        return Sql.rows(connection, "SHOW SESSION STATUS LIKE 'Handler_read%next'").stream()
                .mapToLong(row -> Long.parseLong(row.substring(row.indexOf('|') + 1)))
                .sum();
    }
}
