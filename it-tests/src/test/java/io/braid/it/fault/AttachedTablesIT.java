package io.braid.it.fault;

import static io.braid.it.fault.Faults.ROWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.braid.it.Database;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.PlanLog;
import io.braid.it.ScratchUser;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL attaches a table without waiting for readers, and their later statements see it under any snapshot. */
class AttachedTablesIT {
    private static final String BY_KEY = " WITH ('numPartitions' 40, 'partitionColumn' 'id')";
    private static final String ATTACH = "ALTER TABLE sales ATTACH PARTITION late FOR VALUES IN (2)";
    private static final String INHERIT = "ALTER TABLE late INHERIT orders";

    private static Database sales(int rows, String... more) throws SQLException {
        Stream<String> tables = Stream.of(
                "CREATE TABLE sales (LIKE orders, batch int) PARTITION BY LIST (batch)",
                "CREATE TABLE early PARTITION OF sales FOR VALUES IN (1)",
                "INSERT INTO sales SELECT *, 1 FROM orders",
                "CREATE TABLE late (LIKE sales)",
                "INSERT INTO late SELECT *, 2 FROM orders",
                "ANALYZE");
        return Orders.in(
                Target.POSTGRES, rows, Stream.concat(tables, Stream.of(more)).toArray(String[]::new));
    }

    @ParameterizedTest
    @CsvSource({"sales, true", "orders, true", "sales, false", "orders, false"})
    void oneAttachedDuringAReadIsInNoPart(String table, boolean byKey) throws SQLException {
        assumeTrue(byKey || Target.POSTGRES.splitsUnasked());
        try (Database database = sales(ROWS);
                PlanLog log = PlanLog.open()) {
            ResultSet result = database.braid("braid.memoryLimit", "1MB", "braid.parallelism", "2")
                    .createStatement()
                    .executeQuery("SELECT * FROM " + table + (byKey ? BY_KEY : " WITH ('numPartitions' 40)"));
            Sql.execute(database.stock(), table.equals("sales") ? ATTACH : INHERIT);

            assertThat(Sql.rows(result).size()).isEqualTo(ROWS);
            assertThat(log.last()).contains("Partitions: 40");
        }
    }

    @ParameterizedTest
    @CsvSource({"sales, true", "orders, true", "sales, false", "orders, false"})
    void oneAttachedDuringTheUsersTransactionIsReadWhole(String table, boolean byKey) throws SQLException {
        assumeTrue(byKey || Target.POSTGRES.splitsUnasked());
        try (Database database = sales(100)) {
            Connection stock = withSnapshot(database.stock());
            Connection braid = withSnapshot(database.braid());
            Sql.execute(database.stock(), table.equals("sales") ? ATTACH : INHERIT);

            Outcome outcome = Outcome.sameAs(
                    stock, braid, "SELECT * FROM " + table + (byKey ? BY_KEY : " WITH ('numPartitions' 4)"));

            assertThat(outcome.rows()).hasSize(200);
            outcome.assertReadAloneBecause("late was attached");
        }
    }

    @Test
    void knownPartitionsAreSplitInATransactionWhateverTheirNames() throws SQLException {
        try (Database database = sales(100, ATTACH, "ALTER TABLE late RENAME TO \"a \"\"b\"\" \\: c\"")) {
            Connection stock = database.stock();
            Connection braid = withSnapshot(database.braid());

            Outcome.sameAs(stock, braid, "SELECT * FROM sales" + BY_KEY).assertRan("Partitions: 40");
            Target.assumePostgres(14);
            Outcome.sameAs(stock, braid, "SELECT * FROM sales WITH ('numPartitions' 4)")
                    .assertRan("by ctid");
        }
    }

    @Test
    void aPartitionThatIsHalfDetachedIsNotRead() throws SQLException {
        Target.assumePostgres(14);
        try (Database database = sales(
                100,
                ATTACH,
                "CREATE SCHEMA old",
                "ALTER TABLE late SET SCHEMA old",
                "ALTER TABLE old.late RENAME TO early")) {
            Connection stock = database.stock();
            Sql.rows(withSnapshot(database.stock()), "SELECT count(*) FROM sales");
            Sql.execute(stock, "SET statement_timeout = 500");
            assertThatThrownBy(() -> Sql.execute(stock, "ALTER TABLE sales DETACH PARTITION old.early CONCURRENTLY"))
                    .hasMessageContaining("timeout");

            Outcome outcome =
                    Outcome.sameAs(database.stock(), database.braid(), "SELECT * FROM sales WITH ('numPartitions' 4)");

            assertThat(outcome.rows()).hasSize(100);
            outcome.assertRan("by ctid");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"sold" + BY_KEY, "ordered" + BY_KEY, "sales" + BY_KEY + " WHERE id IN (SELECT id FROM sales)"})
    void behindAViewOrASubqueryItIsAnErrorBeforeAnyOfItsRows(String from) throws SQLException {
        try (Database database = sales(
                ROWS,
                "CREATE VIEW sold AS SELECT * FROM sales",
                "CREATE VIEW ordered AS SELECT * FROM orders",
                "UPDATE late SET note = 'late'")) {
            String sql = "SELECT * FROM " + from;
            Connection stock = database.stock();
            Connection braid = database.braid("braid.memoryLimit", "1MB", "braid.parallelism", "2");
            ResultSet result = braid.createStatement().executeQuery(sql);
            Sql.execute(stock, from.startsWith("ordered") ? INHERIT : ATTACH);

            SQLException error = catchThrowableOfType(SQLException.class, () -> {
                while (result.next()) {
                    assertThat(result.getString("note")).isNotEqualTo("late");
                }
            });

            assertThat(error.getSQLState()).isEqualTo("40001");
            assertThat(error.getMessage()).contains("public.late was attached");
            Outcome.sameAs(stock, braid, sql).assertRan("Partitions: 40");
        }
    }

    @Test
    void aGrantOnTheParentOrOnItsColumnsIsEnough() throws SQLException {
        try (Database database = sales(100);
                ScratchUser user = ScratchUser.create(Target.POSTGRES, database, "a");
                Database users = user.view()) {
            Connection stock = database.stock();
            String sql = "SELECT id FROM sales" + BY_KEY;

            Sql.execute(
                    stock,
                    "GRANT SELECT ("
                            + String.join(
                                    ", ",
                                    Sql.rows(
                                            stock,
                                            "SELECT column_name FROM information_schema.columns WHERE table_name = 'sales'"))
                            + ") ON sales TO PUBLIC");
            Outcome.sameAs(stock, users.braid(), sql).assertRan("Partitions: 40");

            user.allowReading("sales");
            Outcome.sameAs(stock, users.braid(), sql).assertRan("Partitions: 40", "tableoid");
        }
    }

    private static Connection withSnapshot(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        Sql.rows(connection, "SELECT 1");
        return connection;
    }
}
