package io.braid.it.partition;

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
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;

class PartitionHintsIT {
    private static final int ROWS = 1_000;
    private static final String BY_ID = "orders WITH ('numPartitions' 4, 'partitionColumn' 'id')";

    @OnAllTargets
    void aHintStandsBeforeOrAfterTheAliasInAnyCase(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS)) {
            Connection stock = database.stock();
            Connection braid = connect(target, database);

            for (String from : List.of(
                    "orders WITH ('numPartitions' 3) o",
                    "orders AS o WITH ('numPartitions' = 3)",
                    "orders with ('NUMPARTITIONS' '3') AS o WITH ('partitioncolumn'='ID')")) {
                sameAs(stock, braid, "SELECT o.* FROM " + from).assertRan("Partitions: 3 by");
            }
        }
    }

    @OnAllTargets
    void everyKindOfColumnGivesEachRowOnceWithOrWithoutBounds(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS)) {
            Connection stock = database.stock();
            Connection braid = connect(target, database);
            if (target == Target.MYSQL || target == Target.MARIADB) {
                Sql.execute(stock, "SET time_zone = '+05:30'");
                Sql.execute(braid, "SET time_zone = '+05:30'");
            }

            for (String column : List.of("id", "customer", "amount", "weight")) {
                assertSplitsBy(stock, braid, column, "5", "20.5");
            }
            assertSplitsBy(stock, braid, "placed", "'2025-03-01'", "DATE '2025-09-01'");
            assertSplitsBy(stock, braid, "paid", "'2025-03-01'", "'2025-09-01 12:30:00'");
            if (target != Target.H2) {
                assertSplitsBy(stock, braid, "shipped", "'2025-03-01T00:00:00+02:00'", "'2025-09-01'");
            }
        }
    }

    /** An index is searched with the cut converted to the column's type, which may round or overflow. */
    @OnServers
    void cutsThatAnIndexedColumnCannotHoldLoseNoRow(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS)) {
            Connection stock = database.stock();
            Connection braid = connect(target, database);
            Sql.execute(braid, target.choose("SET enable_seqscan = off", "SET time_zone = '+00:00'"));
            Sql.execute(
                    stock,
                    "ALTER TABLE orders ADD tenths %s, ADD small %s"
                            .formatted(target.choose("real", "FLOAT"), target.choose("int2", "TINYINT UNSIGNED")),
                    "UPDATE orders SET tenths = weight / 5, small = MOD(id, 256)");
            Map<String, List<String>> boundsByColumn = Map.of(
                    "tenths", List.of("0", "4"),
                    "small", List.of("-100000", "100000"),
                    "amount", List.of("0.001", "1.001"),
                    "shipped", List.of("'1800-01-01'", "'2200-01-01'"));

            for (Map.Entry<String, List<String>> bounds : boundsByColumn.entrySet()) {
                String column = bounds.getKey();
                Sql.execute(stock, "CREATE INDEX by_%1$s ON orders (%1$s)".formatted(column));
                String hints = "'numPartitions' 40, 'partitionColumn' '%s', 'lowerBound' %s, 'upperBound' %s"
                        .formatted(
                                column,
                                bounds.getValue().get(0),
                                bounds.getValue().get(1));

                sameAs(stock, braid, "SELECT id FROM orders WITH (" + hints + ")")
                        .assertRan("Partitions: 40 by");
            }
        }
    }

    @OnAllTargets
    void propertiesGiveTheSameHints(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS)) {
            Connection stock = database.stock();
            Connection braid = database.braid(
                    "braid.table.orders.snapshot", target == Target.H2 ? "none" : "auto",
                    "braid.table.orders.numPartitions", "2",
                    "braid.table.ORDERS.partitionColumn", "customer",
                    "braid.table.orders.lowerBound", "0",
                    "braid.table.orders.upperBound", "20",
                    "braid.table.orders.fetchsize", "70");

            sameAs(stock, braid, "SELECT * FROM orders").assertRan("Partitions: 2 by", ">= 10", "FetchSize: 70");
            sameAs(stock, braid, "SELECT * FROM orders WITH ('numPartitions' 4)")
                    .assertRan("Partitions: 4 by", ">= 15");
        }
    }

    @OnServers
    void partitionSizeSetsTheCountFromTheTablesSize(Target target) throws SQLException {
        try (Database database = Orders.in(target, 20_000)) {
            Connection stock = database.stock();
            Connection byProperty = database.braid("braid.table.orders.partition_size_in_mb", "1");

            for (Outcome outcome : List.of(
                    sameAs(stock, database.braid(), "SELECT id FROM orders WITH ('partition_size_in_mb' 1)"),
                    sameAs(stock, byProperty, "SELECT id FROM orders"))) {
                assertThat(outcome.plan()).containsPattern("Partitions: [3-6] by");
            }
            sameAs(stock, byProperty, "SELECT id FROM orders WITH ('partition_size_in_mb' 100)")
                    .assertReadAloneBecause("fits one partition");
        }
    }

    @OnAllTargets
    void morePartitionsThanReadersTakeTurns(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS)) {
            sameAs(
                            database.stock(),
                            connect(target, database),
                            "SELECT * FROM orders WITH ('numPartitions' 50, 'partitionColumn' 'id', 'fetchSize' 7)")
                    .assertRan("Partitions: 50 by", "FetchSize: 7");
        }
    }

    @OnAllTargets
    void sortedPartsAreMergedAndLimited(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS)) {
            Connection stock = database.stock();
            Connection braid = connect(target, database);
            String nulls = target == Target.H2 ? " NULLS LAST" : "";

            for (String tail : List.of(
                    "ORDER BY id DESC",
                    "ORDER BY customer" + nulls + ", id",
                    "ORDER BY amount DESC" + nulls + ", placed" + nulls + ", id DESC",
                    "ORDER BY weight" + nulls + ", paid DESC" + nulls + ", 1 LIMIT 40",
                    "ORDER BY negated" + nulls + " LIMIT 10 OFFSET 995",
                    "ORDER BY id LIMIT 5 OFFSET 5000",
                    "ORDER BY id LIMIT 0")) {
                sameAs(stock, braid, "SELECT id, -id AS negated, note FROM " + BY_ID + " " + tail)
                        .assertRan("Merge: ", "Partitions: 4 by");
            }
        }
    }

    @OnAllTargets
    void aLimitWithNoOrderGivesThatManyDifferentRows(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS)) {
            Outcome outcome =
                    Outcome.of(connect(target, database), "SELECT id FROM " + BY_ID + " LIMIT 300 OFFSET 600");

            assertThat(outcome.rows()).hasSize(300).doesNotHaveDuplicates();
            outcome.assertRan("Limit: 300, offset 600", "Partitions: 4 by");
        }
    }

    @OnAllTargets
    void maxRowsCutsTheMergedResult(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS);
                Statement statement = connect(target, database).createStatement();
                PlanLog log = PlanLog.open()) {
            statement.setMaxRows(3);

            Outcome outcome = Outcome.read(
                    statement.executeQuery("SELECT id FROM " + BY_ID + " ORDER BY id DESC LIMIT 9 OFFSET 1"), log);

            assertThat(outcome.rows()).containsExactly("999", "998", "997");
            outcome.assertRan("Partitions: 4 by");
        }
    }

    @OnAllTargets
    void parametersReachEveryPart(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS)) {
            sameAs(
                            database.stock(),
                            connect(target, database),
                            "SELECT id, CONCAT(note, ?) AS n FROM " + BY_ID
                                    + " WHERE placed > ? OR customer = ? ORDER BY id LIMIT ? OFFSET ?",
                            "'?",
                            LocalDate.of(2025, 6, 1),
                            7L,
                            400,
                            3)
                    .assertRan("Partitions: 4 by");
        }
    }

    @OnAllTargets
    void aQueryThatCannotBeSplitExactlyRunsWhole(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS)) {
            Connection stock = database.stock();
            Connection braid = connect(target, database);

            sameAs(stock, braid, "SELECT AVG(amount) FROM " + BY_ID).assertReadAloneBecause("AVG");
            sameAs(stock, braid, "SELECT DISTINCT customer FROM " + BY_ID).assertReadAloneBecause("DISTINCT");
            sameAs(stock, braid, "SELECT customer FROM " + BY_ID + " GROUP BY customer")
                    .assertReadAloneBecause("GROUP");
            sameAs(stock, braid, "SELECT id, RANK() OVER (ORDER BY id) FROM " + BY_ID + " ORDER BY id")
                    .assertReadAloneBecause("RANK");
            sameAs(stock, braid, "SELECT id FROM " + BY_ID + " ORDER BY note")
                    .assertReadAloneBecause("numbers and times");
        }
    }

    @OnAllTargets
    void aBadHintIsNamedWithItsRemedy(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS)) {
            Connection braid = connect(target, database);

            assertRefused(
                    braid, "'partitionColumn' 'idd'", "42703", "'idd', which is not a column of orders. Use one of");
            assertRefused(braid, "'partitionColumn' 'note'", "22023", "not a number, date or timestamp. Use one of");
            assertRefused(braid, "'partitionColumn' 'placed', 'lowerBound' 1", "22023", "Give a date");
            assertRefused(braid, "'numPartition' 2", "22023", "Did you mean 'numPartitions'?");
        }
    }

    private static Connection connect(Target target, Database database) throws SQLException {
        return database.braid("braid.snapshot", target == Target.H2 ? "none" : "auto");
    }

    private static void assertSplitsBy(Connection stock, Connection braid, String column, String lower, String upper)
            throws SQLException {
        String lowerBound = ", 'lowerBound' " + lower;
        String upperBound = ", 'upperBound' " + upper;
        for (String bounds : List.of("", lowerBound, upperBound, lowerBound + upperBound)) {
            String hints = "'numPartitions' 3, 'partitionColumn' '" + column + "'" + bounds;

            assertThat(sameAs(stock, braid, "SELECT * FROM orders WITH (" + hints + ")")
                            .plan())
                    .containsIgnoringCase("Partitions: 3 by " + column);
        }
    }

    private static void assertRefused(Connection braid, String hints, String state, String message) {
        assertThatExceptionOfType(SQLException.class)
                .isThrownBy(() -> Sql.rows(braid, "SELECT id FROM orders WITH (" + hints + ")"))
                .withMessageContaining(message)
                .returns(state, SQLException::getSQLState);
    }
}
