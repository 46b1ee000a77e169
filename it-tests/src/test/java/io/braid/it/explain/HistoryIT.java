package io.braid.it.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.ScratchUser;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The table {@code braid.runtime.queries}. */
class HistoryIT {
    private static final String HISTORY =
            "SELECT query, way, row_count, sql_state FROM braid.runtime.queries WHERE query NOT LIKE '%runtime%' ORDER BY id";

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL", "MARIADB"})
    void showsWhatWasDoneWithEachStatementAndNoConstant(Target target) throws SQLException {
        try (Database database = Orders.in(target, 60_000)) {
            Connection braid = database.braid("braid.threshold", "40000");
            Sql.rows(braid, "SELECT id FROM orders /* hush */ WHERE id = 4711 AND note <> 'hush'");
            Sql.rows(braid, "SELECT id FROM orders WHERE id IN (?, 7)", 4711);
            Sql.rows(braid, "SELECT id, note FROM orders");
            braid.createStatement().executeUpdate("UPDATE orders SET note = 'hush' WHERE id < 4");
            Statement statement = braid.createStatement();
            statement.execute("DELETE FROM orders WHERE id < 3");
            assertThat(statement.getUpdateCount()).isEqualTo(2);
            statement.addBatch("DELETE FROM orders WHERE id < 10");
            assertThat(statement.executeBatch()).containsExactly(7);
            statement.getUpdateCount();
            assertThatThrownBy(() -> Sql.rows(braid, "SELECT hush_up FROM orders"))
                    .isInstanceOf(SQLException.class);
            braid.close();

            List<String> rows = Sql.rows(database.braid(), HISTORY);
            assertThat(rows).hasSize(6);
            assertThat(rows.get(0)).isEqualTo("SELECT id FROM orders WHERE id = ? AND note <> ?|Forward|1|\\N");
            assertThat(rows.get(1)).isEqualTo("SELECT id FROM orders WHERE id IN (?, ?)|Forward|2|\\N");
            assertThat(rows.get(2)).matches("SELECT id, note FROM orders\\|(Scan|Partitions)\\|60000\\|\\\\N");
            assertThat(rows.get(3)).isEqualTo("UPDATE orders SET note = ? WHERE id < ?|Forward|3|\\N");
            assertThat(rows.get(4)).isEqualTo("DELETE FROM orders WHERE id < ?|Forward|2|\\N");
            assertThat(rows.get(5)).endsWith("|\\N|" + target.choose("42703", "42S22"));
            assertThat(
                            Sql.rows(
                                    database.braid(),
                                    "select count(*) from BRAID.RUNTIME.QUERIES where millis > 0 and started <= now() + interval '1' day and way = 'Forward' and reason is not null and sql_state is null"))
                    .containsExactly("4");
        }
    }

    @Test
    void givesTheEstimateAsTypedOfARangeJoinAndTheReasonForLeavingOne() throws SQLException {
        try (Database database = Orders.in(
                Target.POSTGRES,
                20_000,
                "CREATE TABLE bands AS SELECT id * 3 AS lo, id * 3 + 1 AS hi FROM orders",
                "ANALYZE")) {
            Connection braid = database.braid();
            Sql.rows(braid, "SELECT count(*) FROM orders o JOIN bands b ON o.customer + 4711 BETWEEN b.lo AND b.hi");
            Sql.rows(braid, "SELECT id FROM orders WHERE note = 'hush' FOR UPDATE");
            assertThat(Sql.rows(
                            braid, "SELECT way FROM braid.runtime.queries WHERE estimated_millis_as_typed > millis"))
                    .containsExactly("Rewrite");
            assertThat(Sql.rows(braid, "SELECT reason FROM braid.runtime.queries WHERE query LIKE '%FOR UPDATE'"))
                    .singleElement()
                    .asString()
                    .contains("lock");
            assertThat(String.join("\n", Sql.rows(braid, "SELECT query, reason FROM braid.runtime.queries")))
                    .doesNotContain("hush", "4711");
        }
    }

    @Test
    void aLoginSeesOnlyItsOwnStatementsInItsOwnDatabase() throws SQLException {
        try (Database database = Target.POSTGRES.database();
                Database other = Target.POSTGRES.database();
                ScratchUser user = ScratchUser.create(Target.POSTGRES, database, "guest")) {
            Sql.rows(database.braid(), "SELECT 1 AS mine");
            Sql.execute(database.braid(), "CREATE USER nobody_at_all PASSWORD 'hush'; DROP USER nobody_at_all");
            assertThat(Sql.rows(user.view().braid(), HISTORY)).isEmpty();
            assertThat(Sql.rows(other.braid(), HISTORY)).isEmpty();
            assertThat(Sql.rows(database.braid(), HISTORY))
                    .map(row -> row.split("\\|", -1)[0])
                    .containsExactly("SELECT ? AS mine", "CREATE USER ...");
        }
    }

    @Test
    void keepsOnlyTheLastStatementsAndTheSlowOnes() throws SQLException {
        try (Database database = Target.POSTGRES.database()) {
            Connection braid = database.braid();
            Sql.rows(braid, "SELECT pg_sleep(0.11)");
            for (int i = 0; i < 1_500; i++) {
                Sql.rows(braid, "SELECT " + i);
            }
            assertThat(
                            Sql.rows(
                                    braid,
                                    "SELECT count(*) FILTER (WHERE id > 478 OR millis < 100), min(id), max(id) FROM braid.runtime.queries"))
                    .containsExactly("1024|1|1502");
        }
    }

    @OnServers
    void noConstantShowsThroughAnErrorOrAnOddName(Target target) throws SQLException {
        try (Database database = Orders.in(target, 10)) {
            Connection braid = database.braid();
            Sql.execute(braid, target.choose("SELECT 1", "SET sql_mode = 'ANSI_QUOTES'"));
            Statement statement = braid.createStatement();
            for (String sql : target.choose(
                    List.of("SELECT 'Hush.x'::regclass FROM orders", "SELECT 'hush(int)'::regprocedure FROM orders"),
                    List.of(
                            "SELECT id AS \"a\\\", 'x\" hush' FROM orders",
                            "SELECT id AS \"a\\\", '\"', 'hush' FROM orders"))) {
                for (String typed : List.of("EXPLAIN FORMATTED " + sql, sql)) {
                    try {
                        statement.execute(typed);
                    } catch (SQLException e) {
                        // The history has it either way.
                    }
                }
            }
            assertThat(Sql.rows(database.braid(), "SELECT query, reason FROM braid.runtime.queries"))
                    .hasSize(6)
                    .noneMatch(row -> row.contains("hush"));
        }
    }
}
