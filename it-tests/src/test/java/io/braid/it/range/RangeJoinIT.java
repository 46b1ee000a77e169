package io.braid.it.range;

import static io.braid.it.Outcome.sameAs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.braid.it.Database;
import io.braid.it.OnAllTargets;
import io.braid.it.OnMysql;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class RangeJoinIT {
    private static final String IN_MEMORY = "RangeJoin (inner|outer)";
    private static final String JOIN =
            "SELECT o.id, b.name FROM orders o LEFT JOIN bands b ON o.id BETWEEN b.lo AND b.hi";

    @OnServers
    void isChosenWithNoHintOnlyWhereTheSourceWouldBeSlow(Target target) throws SQLException {
        try (Database database = bands(target, 3_000, 1_000)) {
            Connection stock = database.stock();
            Connection braid = database.braid();

            sameAs(stock, braid, JOIN).assertRan("RangeJoin outer");
            assertThat(sameAs(stock, braid, JOIN + " WHERE o.id = 7").plan()).doesNotContainPattern(IN_MEMORY);
        }
    }

    @OnAllTargets
    void itsPointsMayBePartitioned(Target target) throws SQLException {
        try (Database database = bands(target, 3_000, 100)) {
            Connection braid = database.braid("braid.snapshot", target == Target.H2 ? "none" : "auto");

            for (String side : List.of("LEFT", "RIGHT")) {
                String sql = JOIN.replace("orders o LEFT", "orders o WITH ('numPartitions' 4) " + side);
                sameAs(database.stock(), braid, sql).assertRan("RangeJoin outer", "Partitions: 4 by");
            }
        }
    }

    @OnAllTargets
    void aPointMayMatchMoreRangesThanABatchHolds(Target target) throws SQLException {
        try (Database database = bands(target, 5, 5_000)) {
            database.execute("UPDATE bands SET lo = 2");

            sameAs(database.stock(), eager(target, database), JOIN).assertRan("RangeJoin outer");
        }
    }

    @OnAllTargets
    void eitherSideMayBeEmpty(Target target) throws SQLException {
        try (Database database = bands(target, 20, 5)) {
            Connection stock = database.stock();
            Connection braid = eager(target, database);

            for (String sql : List.of(JOIN, JOIN.replace("LEFT", "RIGHT"))) {
                sameAs(stock, braid, sql + " AND b.lo < ?", 0).assertRan("RangeJoin outer");
                sameAs(stock, braid, sql + " AND o.id < ?", 0).assertRan("RangeJoin outer");
            }
        }
    }

    @OnAllTargets
    void whatItCannotComputeIsLeftToTheSource(Target target) throws SQLException {
        try (Database database = bands(target, 50, 20)) {
            Connection stock = database.stock();
            Connection braid = eager(target, database);

            for (String sql : List.of(
                    JOIN + " WHERE b.name IS NULL",
                    JOIN + " AND o.customer < b.lo",
                    JOIN + " OR o.id = 1",
                    JOIN.replace("BETWEEN", "NOT BETWEEN"),
                    JOIN.replace("b.name", "COALESCE(b.name, 'none') AS name"),
                    JOIN.replace("o.id BETWEEN", "o.weight BETWEEN"))) {
                Outcome outcome = Outcome.of(braid, sql);

                assertThat(outcome.sortedRows())
                        .as(sql)
                        .isEqualTo(Outcome.of(stock, sql).sortedRows());
                assertThat(outcome.plan()).contains("Remote: ").doesNotContainPattern(IN_MEMORY);
            }
        }
    }

    @OnServers
    void aTextKeyIsComparedAsTheSourceWould(Target target) throws SQLException {
        try (Database database = bands(target, 20, 5)) {
            database.execute("UPDATE orders SET note = CASE WHEN id < 3 THEN 'BAND 1 ' ELSE 'band 2' END");

            Outcome outcome = sameAs(
                    database.stock(), eager(target, database), JOIN.replace("LEFT ", "") + " AND o.note = b.name");

            assertThat(outcome.rows()).contains("4|band 2");
            assertThat(outcome.plan().contains("RangeJoin inner")).isEqualTo(target == Target.POSTGRES);
        }
    }

    @OnMysql
    void aConditionMayNameAColumnThatStarLeavesOut(Target target) throws SQLException {
        try (Database database = bands(target, 20, 5)) {
            database.execute(
                    "ALTER TABLE orders ADD flag INT INVISIBLE DEFAULT 0", "UPDATE orders SET flag = MOD(id, 2)");

            assertThat(sameAs(database.stock(), eager(target, database), JOIN + " AND flag = 1")
                            .rows())
                    .contains("1|band 1", "2|\\N");
        }
    }

    @Test
    void aJoinThatTheSourceRejectsIsRejected() throws SQLException {
        try (Database database = bands(Target.POSTGRES, 20, 5)) {
            database.execute("ALTER TABLE bands ADD tag uuid");
            String sql = "SELECT o.id FROM orders o, bands b WHERE o.id BETWEEN b.lo AND b.hi AND o.note = b.tag";

            for (Connection connection : List.of(database.stock(), database.braid())) {
                assertThatExceptionOfType(SQLException.class)
                        .isThrownBy(() -> Sql.rows(connection, sql))
                        .returns("42883", SQLException::getSQLState);
            }
        }
    }

    @Test
    void aDateAfterTheLastTimestampStillCompares() throws SQLException {
        try (Database database = Target.POSTGRES.database(
                "CREATE TABLE days AS SELECT DATE '300000-01-01' AS day",
                "CREATE TABLE eras AS SELECT TIMESTAMP '2025-01-01' AS lo, TIMESTAMP 'infinity' AS hi")) {
            String sql = "SELECT day FROM days JOIN eras ON day BETWEEN lo AND hi";

            assertThat(Sql.rows(eager(Target.POSTGRES, database), sql)).containsExactly("300000-01-01");
        }
    }

    @OnServers
    void seesItsTransactionsWritesAtEachIsolationLevel(Target target) throws SQLException {
        try (Database database = bands(target, 20, 5)) {
            for (int level : List.of(Connection.TRANSACTION_READ_COMMITTED, Connection.TRANSACTION_REPEATABLE_READ)) {
                Connection braid = eager(target, database);
                braid.setTransactionIsolation(level);
                braid.setAutoCommit(false);
                Sql.execute(braid, "UPDATE bands SET name = 'mine'");

                Outcome outcome = Outcome.of(braid, JOIN + " WHERE o.id < 4");
                braid.rollback();

                assertThat(outcome.rows()).containsExactlyInAnyOrder("1|mine", "2|mine", "3|\\N");
                // Two reads at READ COMMITTED could see two different moments.
                assertThat(outcome.plan().contains("RangeJoin outer"))
                        .as(outcome.plan())
                        .isEqualTo(level == Connection.TRANSACTION_REPEATABLE_READ);
            }
            assertThat(Sql.rows(database.stock(), "SELECT lo FROM bands WHERE name = 'mine'"))
                    .isEmpty();
        }
    }

    @Test
    void aReadCommittedTransactionWithNoWritesJoinsOnAReader() throws SQLException {
        try (Database database = bands(Target.POSTGRES, 3_000, 1_000)) {
            Connection braid = database.braid();
            braid.setAutoCommit(false);

            sameAs(database.stock(), braid, JOIN).assertRan("RangeJoin outer", "one snapshot");
        }
    }

    /** Remembering the refusal would send the next join of this shape to the source, for hours. */
    @OnServers
    void isChosenAgainOnceTheTransactionThatRuledItOutHasEnded(Target target) throws SQLException {
        try (Database database = bands(target, 1_500, 1_000)) {
            Connection braid = database.braid();
            braid.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            braid.setAutoCommit(false);
            Sql.execute(braid, "UPDATE bands SET name = 'mine' WHERE lo = 1");
            for (int run = 0; run < 3; run++) {
                assertThat(Outcome.of(braid, JOIN).plan()).doesNotContainPattern(IN_MEMORY);
            }

            braid.setAutoCommit(true);

            sameAs(database.stock(), braid, JOIN).assertRan("RangeJoin outer");
        }
    }

    @OnAllTargets
    void rangesPastTheMemoryLimitAreRefusedByNameOrJoinedAnotherWay(Target target) throws SQLException {
        try (Database database = bands(target, 20, 20_000)) {
            Connection stock = database.stock();
            Connection braid =
                    database.braid("braid.threshold", "0", "braid.snapshot", "none", "braid.memoryLimit", "1MB");

            SQLException refusal = catchThrowableOfType(
                    SQLException.class,
                    () -> assertThat(sameAs(stock, braid, JOIN).plan()).doesNotContainPattern(IN_MEMORY));

            assertThat((Throwable) refusal)
                    .satisfiesAnyOf(
                            none -> assertThat(none).isNull(),
                            error -> assertThat(error).hasMessageContainingAll("bands", "braid.memoryLimit"));
            sameAs(stock, braid, JOIN + " AND b.lo < 100").assertRan("RangeJoin outer");
        }
    }

    /** The orders, and bands of two ids each with a gap of one between them. */
    private static Database bands(Target target, int orders, int bands) throws SQLException {
        return Orders.in(
                target,
                orders,
                "CREATE TABLE bands (lo INT, hi INT, name VARCHAR(20))",
                "INSERT INTO bands SELECT 3 * i - 2, 3 * i - 1, CONCAT('band ', i) FROM " + Orders.numbers(bands),
                target == Target.POSTGRES ? "ANALYZE bands" : "ANALYZE TABLE bands");
    }

    private static Connection eager(Target target, Database database) throws SQLException {
        return database.braid("braid.threshold", "0", "braid.snapshot", target == Target.H2 ? "none" : "auto");
    }
}
