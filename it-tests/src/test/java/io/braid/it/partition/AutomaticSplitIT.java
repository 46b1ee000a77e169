package io.braid.it.partition;

import static io.braid.it.Outcome.sameAs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.braid.it.Database;
import io.braid.it.OnMysql;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class AutomaticSplitIT {
    private static final int ROWS = 10_000;
    private static final String ANY_SPLIT = "Partitions: \\d";
    private static final String[] QUARTERS = {
        "CREATE TABLE sales (LIKE orders) PARTITION BY RANGE (placed)",
        "CREATE TABLE sales_q1 PARTITION OF sales FOR VALUES FROM ('2025-01-01') TO ('2025-04-01')",
        "CREATE TABLE sales_q2 PARTITION OF sales FOR VALUES FROM ('2025-04-01') TO ('2025-07-01') PARTITION BY HASH (id)",
        "CREATE TABLE sales_q2_even PARTITION OF sales_q2 FOR VALUES WITH (MODULUS 2, REMAINDER 0)",
        "CREATE TABLE \"Sales \"\"Q2\"\" odd\" PARTITION OF sales_q2 FOR VALUES WITH (MODULUS 2, REMAINDER 1)",
        "CREATE TABLE sales_rest PARTITION OF sales DEFAULT",
        "INSERT INTO sales SELECT * FROM orders",
        "ANALYZE sales"
    };

    @Test
    void postgresSplitsByPageAndKeepsTheStoredOrder() throws SQLException {
        Target.assumePostgres(14);
        try (Database database =
                Orders.in(Target.POSTGRES, ROWS, "UPDATE orders SET note = 'moved' WHERE id % 7 = 0")) {
            Connection stock = database.stock();
            Connection braid = eager(database);

            for (String sql : List.of(
                    "SELECT * FROM orders",
                    "SELECT public.orders.id, ctid FROM public.orders WHERE customer > 0 OR note = 'moved'",
                    "SELECT o FROM orders o")) {
                Outcome outcome = sameAs(stock, braid, sql);

                assertThat(outcome.rows()).isEqualTo(Sql.rows(stock, sql));
                outcome.assertRan("by ctid");
            }
        }
    }

    @Test
    void postgresSplitsAPartitionedTableLeafByLeafAndPrunesIt() throws SQLException {
        Target.assumePostgres(14);
        try (Database database = Orders.in(Target.POSTGRES, ROWS, QUARTERS)) {
            Connection stock = database.stock();
            Connection braid = eager(database);

            String sql = "SELECT tableoid, s.* FROM sales s";
            Outcome all = Outcome.of(braid, sql);
            assertThat(all.rows()).isEqualTo(Sql.rows(stock, sql + " ORDER BY tableoid, ctid"));
            all.assertRan("by ctid");
            sameAs(stock, braid, "SELECT id FROM sales WHERE placed >= '2025-05-01'")
                    .assertRan("by ctid");
            Outcome pruned =
                    sameAs(stock, braid, "SELECT id FROM sales WHERE placed BETWEEN '2025-01-01' AND '2025-02-01'");

            assertThat(pruned.plan()).contains("by ctid", "sales_q1").doesNotContain("sales_q2", "sales_rest");
        }
    }

    @Test
    void postgresReadsChildrenUnlessTheQuerySaysOnly() throws SQLException {
        Target.assumePostgres(14);
        try (Database database = Orders.in(
                Target.POSTGRES,
                1_000,
                "CREATE TABLE old_orders () INHERITS (orders)",
                "INSERT INTO old_orders SELECT * FROM orders")) {
            Connection stock = database.stock();
            Connection braid = eager(database);

            sameAs(stock, braid, "SELECT id, note FROM orders").assertRan("by ctid", "old_orders");
            assertThat(sameAs(stock, braid, "SELECT id, note FROM ONLY orders").rows())
                    .hasSize(1_000);
        }
    }

    @Test
    @Timeout(30)
    void aMergeOfMoreLeavesThanReadersDoesNotWaitForItself() throws SQLException {
        try (Database database = Orders.in(Target.POSTGRES, 40_000, QUARTERS)) {
            database.execute("UPDATE sales SET customer = 1");
            Connection braid = database.braid("braid.parallelism", "2", "braid.memoryLimit", "1MB");

            // The server drops a sort on a constant, which leaves a plain scan of each leaf.
            Outcome outcome = Outcome.of(
                    braid,
                    "SELECT REPEAT(note, 3) FROM sales WITH ('numPartitions' 2) WHERE customer = 1 ORDER BY sales.customer");

            assertThat(outcome.rows()).hasSize(40_000);
        }
    }

    @OnServers
    void aQueryThatAnIndexAnswersIsNotSplit(Target target) throws SQLException {
        assumeTrue(target.splitsUnasked());
        try (Database database = Orders.in(target, ROWS)) {
            Connection stock = database.stock();
            Connection braid = eager(database);

            assertThat(sameAs(stock, braid, "SELECT * FROM orders WHERE id + 0 < 300")
                            .plan())
                    .containsPattern(ANY_SPLIT);
            assertThat(sameAs(stock, braid, "SELECT * FROM orders WHERE id < 300")
                            .plan())
                    .doesNotContainPattern(ANY_SPLIT);
        }
    }

    @OnMysql
    void mysqlIsNotLockedUnlessThatIsAllowed(Target target) throws SQLException {
        try (Database database = Orders.in(target, 1_000)) {
            Outcome outcome = sameAs(database.stock(), database.braid("braid.threshold", "0"), "SELECT * FROM orders");

            assertThat(outcome.plan()).contains("braid.snapshot=lock").doesNotContainPattern(ANY_SPLIT);
            assertThat(outcome.warnings()).isEmpty();
        }
    }

    @OnMysql
    void aSkewedOrSparseKeyLeavesNoReaderWithMostOfTheWork(Target target) throws SQLException {
        try (Database database = target.database()) {
            Connection stock = database.stock();
            List<String> keys =
                    List.of("i * i * i * i", "IF(i = 1, 9000000000000000000, i)", "i + i DIV 3000 * 1000000000000");
            for (String key : keys) {
                database.execute(
                        "DROP TABLE IF EXISTS events",
                        "CREATE TABLE events (id BIGINT PRIMARY KEY, note CHAR(100))",
                        "INSERT INTO events SELECT " + key + ", REPEAT('x', 100) FROM " + Orders.numbers(ROWS)
                                + " ORDER BY i",
                        "ANALYZE TABLE events");

                Outcome outcome = sameAs(stock, eager(database), "SELECT id FROM events");

                assertThat(partSizes(stock, outcome.plan()))
                        .as("%s%n%s", key, outcome.plan())
                        .hasSize(8)
                        .allMatch(size -> size < ROWS * 0.4);
            }
        }
    }

    private static List<Integer> partSizes(Connection stock, String plan) throws SQLException {
        List<Integer> sizes = new ArrayList<>();
        for (String line : plan.lines().map(String::strip).toList()) {
            if (line.startsWith("Remote: ")) {
                sizes.add(Sql.rows(stock, line.substring("Remote: ".length())).size());
            }
        }
        return sizes;
    }

    private static Connection eager(Database database) throws SQLException {
        return database.braid("braid.threshold", "0", "braid.snapshot", "lock");
    }
}
