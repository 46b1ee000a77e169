package io.braid.it.explain;

import static io.braid.it.Outcome.sameAs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.braid.it.Database;
import io.braid.it.OnAllTargets;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;

class ExplainIT {
    private static final String CUSTOMERS = "CREATE TABLE customers AS SELECT i AS id FROM " + Orders.numbers(20);
    private static final String TIMES = ", connect: [\\d.]+ ms, first row: [\\d.]+ ms, total: [\\d.]+ ms";

    @OnAllTargets
    void showsAJoinWithEachSidesFilters(Target target) throws SQLException {
        try (Database database = Orders.in(target, 100, CUSTOMERS)) {
            String sql =
                    "SELECT o.id FROM orders o JOIN customers c ON c.id = o.customer WHERE o.amount > 5 AND c.id < 9";

            assertSentWhole(
                    database,
                    sql,
                    "PushedJoins: [INNER JOIN ON c.id = o.customer]",
                    "[L]: Relation: orders",
                    "PushedFilters: [o.amount > 5]",
                    "[R]: Relation: customers",
                    "PushedFilters: [c.id < 9]");
        }
    }

    @OnAllTargets
    void showsAJoinOverAnAggregateAndALimit(Target target) throws SQLException {
        try (Database database = Orders.in(target, 100, CUSTOMERS)) {
            String sql = """
                    SELECT c.id, t.total FROM (SELECT id FROM customers ORDER BY id LIMIT 5) c \
                    LEFT JOIN (SELECT customer, SUM(amount) AS total FROM orders WHERE id > 3 GROUP BY customer) AS t \
                    ON t.customer = c.id ORDER BY 1""";

            assertSentWhole(
                    database,
                    sql,
                    "PushedJoins: [LEFT JOIN ON t.customer = c.id]",
                    "[L]: Relation: subquery c",
                    "PushedLimit: [LIMIT 5]",
                    "[R]: Relation: subquery t",
                    "PushedFilters: [id > 3]",
                    "PushedAggregates: [SUM(amount)]",
                    "PushedGroupBy: [customer]");
        }
    }

    @Test
    void showsAJoinOverASample() throws SQLException {
        try (Database database = Orders.in(Target.POSTGRES, 100, CUSTOMERS)) {
            assertSentWhole(
                    database,
                    "SELECT o.id FROM orders o TABLESAMPLE BERNOULLI (50) REPEATABLE (1) JOIN customers c ON c.id = o.id",
                    "[L]: Relation: orders",
                    "PushedSample: [TABLESAMPLE BERNOULLI (50) REPEATABLE (1)]",
                    "[R]: Relation: customers");
        }
    }

    @OnAllTargets
    void isOneTextColumnAndRunsNothing(Target target) throws SQLException {
        try (Database database = Orders.in(target, 10)) {
            Connection braid = database.braid();

            Outcome plan = Outcome.of(braid, "EXPLAIN FORMATTED DELETE FROM orders");

            assertThat(plan.metadata()).hasLineCount(1).contains("label=plan ", "class=java.lang.String");
            assertThat(plan.rows()).startsWith("== Physical Plan ==");
            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(() -> Sql.explainAnalyze(braid, "DELETE FROM orders"))
                    .withMessageContaining("queries only");
            assertThat(Sql.rows(braid, "SELECT id FROM orders")).hasSize(10);
        }
    }

    @OnServers
    void analyzeAddsEachStepsRowsAndTimes(Target target) throws SQLException {
        try (Database database = Orders.in(target, 100, CUSTOMERS)) {
            Connection braid = database.braid();

            String join = Sql.explainAnalyze(
                    braid,
                    "SELECT o.id FROM orders o WITH ('numPartitions' 2) JOIN customers c ON o.id BETWEEN c.id AND c.id"
                            + " WHERE c.id > ?",
                    5);
            String forward = Sql.explainAnalyze(braid, "SELECT id FROM orders WHERE id < 8");

            assertThat(join)
                    .containsPattern("(?s)RangeJoin inner.*?Rows: 15" + TIMES + ".*?orders.*?Rows: 100" + TIMES
                            + ".*?customers.*?Rows: 15" + TIMES);
            assertThat(forward).containsPattern("(?s)Forward .*Rows: 7" + TIMES);
        }
    }

    @OnAllTargets
    void anyOtherExplainIsTheSources(Target target) throws SQLException {
        try (Database database = Orders.in(target, 10)) {
            assertThat(sameAs(database.stock(), database.braid(), "EXPLAIN SELECT id FROM orders")
                            .rows())
                    .isNotEmpty()
                    .doesNotContain("== Physical Plan ==");
        }
    }

    @OnServers
    void theSamePlanIsLoggedAtDebugLevel(Target target) throws SQLException {
        try (Database database = Orders.in(target, 100);
                PlanLog log = PlanLog.open()) {
            Connection braid = database.braid();
            String sql = "SELECT id FROM orders WITH ('numPartitions' 2, 'partitionColumn' 'id') WHERE note <> ?";

            Sql.rows(braid, sql, "s3cr3t");

            assertThat(log.records()).singleElement().returns(Level.FINE, LogRecord::getLevel);
            assertThat(log.last()).isEqualTo(Sql.explain(braid, sql, "s3cr3t")).doesNotContain("s3cr3t", "password");
        }
    }

    @Test
    void aStatementThatMayHoldAPasswordIsNeitherLoggedNorShown() throws SQLException {
        try (Database database = Target.H2.database();
                PlanLog log = PlanLog.open()) {
            Connection braid = database.braid();
            String sql = "CREATE USER reader PASSWORD 's3cr3t'";

            assertThat(Sql.explain(braid, sql)).contains("Remote: CREATE").doesNotContain("s3cr3t");
            Sql.execute(braid, sql);

            assertThat(log.records()).isEmpty();
        }
    }

    @OnAllTargets
    void noTextInAQueryCanStartALineOfTheLog(Target target) throws SQLException {
        try (Database database = Orders.in(target, 10)) {
            Outcome outcome = Outcome.of(
                    database.braid(),
                    "SELECT id FROM orders WHERE note <> 'a\nSEVERE: one\rSEVERE: two\u2028SEVERE: three'");

            assertThat(outcome.plan()).contains("SEVERE: three").doesNotContainPattern("(?m)^\\s*SEVERE");
        }
    }

    private static void assertSentWhole(Database database, String sql, String... linesInOrder) throws SQLException {
        Connection braid = database.braid();

        assertThat(sameAs(database.stock(), braid, sql).rows()).isNotEmpty();
        assertThat(Sql.explain(braid, sql).lines().map(String::strip))
                .containsSubsequence(linesInOrder)
                .contains("Remote: " + sql);
    }
}
