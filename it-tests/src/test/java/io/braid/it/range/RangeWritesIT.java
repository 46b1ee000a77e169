package io.braid.it.range;

import static io.braid.it.range.RangeTables.JOIN;
import static io.braid.it.range.RangeTables.eager;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.braid.it.Answer;
import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.io.ByteArrayInputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Range joins inside writes: each changes what the stock driver's would, once. */
class RangeWritesIT {
    private static final String TARGET = "CREATE TABLE result (id INT PRIMARY KEY, k INT)";
    private static final String INSERT = "INSERT INTO result (id, k) SELECT p.id, r.k" + JOIN;
    private static final String BETWEEN = "p.x BETWEEN r.lo AND r.hi";

    @OnServers
    void eachKindOfWriteChangesTheSameRows(Target target) throws SQLException {
        List<String> writes = new ArrayList<>(List.of(
                INSERT,
                "INSERT INTO result WITH wide AS (SELECT k, lo, hi + 1 AS hi FROM ranges) SELECT p.id + 1000, r.k FROM points p, wide r WHERE "
                        + BETWEEN,
                "INSERT INTO result SELECT id + 2000, k FROM located",
                "CREATE TABLE made AS (WITH final AS (SELECT * FROM ranges) SELECT p.id, r.lo FROM points p LEFT JOIN final r ON "
                        + BETWEEN + ")"));
        writes.addAll(target.choose(
                List.of(
                        "SELECT p.id, r.lo INTO TEMP kept" + JOIN,
                        INSERT + " ON CONFLICT (id) DO UPDATE SET k = excluded.k + 5",
                        "UPDATE points p SET k = r.id FROM ranges r WHERE " + BETWEEN,
                        "UPDATE ranges r SET k = -1 FROM points p WHERE p.id < 50 AND " + BETWEEN,
                        "UPDATE points p SET k = k + (SELECT r.k FROM ranges r WHERE r.lo <= p.x ORDER BY r.lo DESC LIMIT 1)",
                        "DELETE FROM points p USING ranges r WHERE r.k = 1 AND " + BETWEEN),
                List.of(
                        INSERT + " ON DUPLICATE KEY UPDATE result.k = r.id",
                        "UPDATE points p JOIN ranges r ON " + BETWEEN + " SET p.k = r.id",
                        "UPDATE points p, ranges r SET r.k = -1 WHERE p.id < 50 AND " + BETWEEN,
                        "DELETE p" + JOIN + " WHERE r.k = 1")));
        writes.add("DELETE FROM points WHERE NOT EXISTS (SELECT 1 FROM ranges r WHERE points.x BETWEEN r.lo AND r.hi)");
        String view = "CREATE VIEW located AS SELECT p.id, r.k" + JOIN;
        try (Database expected = RangeTables.create(target, 300, 100, TARGET, view);
                Database actual = RangeTables.create(target, 300, 100, TARGET, view);
                Statement stock = expected.stock().createStatement();
                Statement braid = eager(actual).createStatement()) {
            for (String sql : writes) {
                try (PlanLog log = PlanLog.open()) {
                    String plan = Sql.explain(braid.getConnection(), sql);
                    assertThat(braid.executeUpdate(sql))
                            .as(sql)
                            .isEqualTo(stock.executeUpdate(sql))
                            .isPositive();
                    assertThat(log.last()).as("%s%n%s", sql, plan).contains("Rewrite ");
                }
            }
            for (String table : List.of("result", "made", "points", "ranges")) {
                String all = "SELECT * FROM " + table + " ORDER BY 1";
                assertThat(Sql.rows(actual.stock(), all)).isEqualTo(Sql.rows(expected.stock(), all));
            }
            assertThat(Sql.metadata(actual.stock(), "SELECT * FROM made").replace(actual.name(), ""))
                    .isEqualTo(
                            Sql.metadata(expected.stock(), "SELECT * FROM made").replace(expected.name(), ""));
        }
    }

    @Test
    void aWriteThatARewriteWouldFailIsSentOnlyAsTyped() throws SQLException {
        try (Database database = RangeTables.create(
                Target.POSTGRES, 100, 20, TARGET, "CREATE SEQUENCE calls", "INSERT INTO points VALUES (0, 9, 0)")) {
            String sql =
                    "INSERT INTO result SELECT nextval('calls'), r.k FROM points p JOIN ranges r ON p.k <= r.k AND 10000 / p.x BETWEEN r.lo AND r.hi";
            Connection braid = eager(database);
            assertThat(Sql.explain(braid, sql)).contains("Forward ", "22012");
            assertThat(Sql.explain(braid, sql + " AND p.x <> 0")).contains("Rewrite ");
            int rows = braid.createStatement().executeUpdate(sql)
                    + braid.createStatement().executeUpdate(sql + " AND p.x <> 0");
            assertThat(Sql.rows(braid, "SELECT last_value FROM calls")).containsExactly(String.valueOf(rows));
        }
    }

    @OnServers
    void aFailedWriteLeavesTheTransactionAsTheStockDriverWould(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 300, 100, TARGET)) {
            List<List<String>> outcomes = new ArrayList<>();
            for (Connection connection : List.of(database.stock(), eager(database))) {
                connection.setAutoCommit(false);
                try (PreparedStatement insert = connection.prepareStatement(INSERT + " WHERE p.id > ?")) {
                    insert.setInt(1, 100);
                    int rows = insert.executeUpdate();
                    SQLException duplicate = catchThrowableOfType(SQLException.class, insert::executeUpdate);
                    outcomes.add(List.of(
                            "" + rows,
                            duplicate.getSQLState(),
                            Answer.of(connection, "SELECT * FROM result")
                                    .summary()
                                    .substring(0, 5)));
                }
                connection.rollback();
                assertThat(Sql.rows(connection, "SELECT * FROM result")).isEmpty();
                connection.rollback();
            }
            assertThat(outcomes.get(1)).isEqualTo(outcomes.get(0));
        }
    }

    @OnServers
    void noRewrittenTextIsStored(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 30, 10)) {
            Connection braid = eager(database);
            Sql.execute(braid, "CREATE " + target.choose("MATERIALIZED", "") + " VIEW kept AS SELECT p.id" + JOIN);
            assertThat(Sql.rows(braid, target.choose("SELECT pg_get_viewdef('kept')", "SHOW CREATE VIEW kept"))
                            .get(0))
                    .contains("ranges")
                    .doesNotContain("braid_bucket");
        }
    }

    @Test
    void planningAWriteSetsOffNothingAndUsesUpNoStream() throws SQLException {
        try (Database database = RangeTables.create(
                Target.POSTGRES,
                30,
                10,
                "CREATE TABLE notes (note text)",
                "CREATE SEQUENCE calls",
                "CREATE VIEW noisy AS SELECT nextval('calls') AS n, lo, hi FROM ranges")) {
            Connection braid = database.braid();
            try (PreparedStatement insert =
                    braid.prepareStatement("INSERT INTO notes SELECT convert_from(?, 'UTF8')" + JOIN)) {
                insert.setBinaryStream(1, new ByteArrayInputStream(new byte[] {'a'}), 1);
                insert.executeUpdate();
            }
            assertThat(Sql.rows(braid, "SELECT DISTINCT note FROM notes")).containsExactly("a");
            Sql.execute(eager(database), "DELETE FROM points p USING noisy r WHERE " + BETWEEN);
            assertThat(Sql.rows(braid, "SELECT last_value FROM calls")).containsExactly("10");
        }
    }

    /** pgjdbc asks for them with {@code RETURNING *}, which covers all that the write joins. */
    @Test
    void theGeneratedKeysHaveNoAddedColumn() throws SQLException {
        try (Database database = RangeTables.create(Target.POSTGRES, 300, 100)) {
            Connection stock = database.stock();
            Connection braid = eager(database);
            braid.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            String ofTable = "UPDATE points p SET k = p.k FROM ranges r WHERE " + BETWEEN;
            String ofSubquery = ofTable.replace("ranges", "(SELECT * FROM ranges)");
            for (String sql : List.of(ofTable, ofSubquery)) {
                try (PlanLog log = PlanLog.open()) {
                    assertThat(keys(braid, sql)).isNotEmpty().containsExactlyInAnyOrderElementsOf(keys(stock, sql));
                    assertThat(log.last().contains("Rewrite ")).isEqualTo(sql.equals(ofTable));
                }
            }
            assertThat(Sql.explain(braid, ofSubquery)).contains("Rewrite ");
        }
    }

    private static List<String> keys(Connection connection, String sql) throws SQLException {
        try (PreparedStatement prepared = connection.prepareStatement(sql, Statement.RETURN_GENERATED_KEYS);
                Statement plain = connection.createStatement()) {
            prepared.executeUpdate();
            plain.execute(sql, new String[] {"*"});
            List<String> rows = new ArrayList<>(Sql.rows(prepared.getGeneratedKeys()));
            rows.addAll(Sql.rows(plain.getGeneratedKeys()));
            return rows;
        }
    }

    @Test
    void aWithQueryThatWritesRunsOnce() throws SQLException {
        try (Database database = RangeTables.create(Target.POSTGRES, 300, 100, TARGET)) {
            String matches =
                    Sql.rows(database.stock(), "SELECT COUNT(*)" + JOIN).get(0);
            Sql.execute(
                    eager(database),
                    "WITH gone AS (DELETE FROM ranges RETURNING *) " + INSERT.replace("ranges r", "gone r"));
            assertThat(Sql.rows(database.stock(), "SELECT COUNT(*) FROM result"))
                    .containsExactly(matches);
        }
    }
}
