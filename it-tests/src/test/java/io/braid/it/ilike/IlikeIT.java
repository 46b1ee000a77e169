package io.braid.it.ilike;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.braid.it.Database;
import io.braid.it.OnMysql;
import io.braid.it.Outcome;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class IlikeIT {
    private static final String[] PEOPLE = {"CREATE TABLE people (id INT PRIMARY KEY, name VARCHAR(20), date DATE)", """
        INSERT INTO people VALUES (1, 'John', '2025-06-01'), (2, 'JOHN', '2025-04-01'), (3, 'Jöhn', '2025-06-01'),
          (4, 'john ', '2025-06-01'), (5, NULL, '2025-06-01'), (6, '50%', NULL), (7, '500', '2025-04-01'),
          (8, 'ÉMILE', '2025-06-01')"""
    };

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB", "H2"})
    void sendsTheDateAndFiltersTheName(Target target) throws SQLException {
        try (Database database = target.database(PEOPLE)) {
            String sql = "SELECT id, date FROM people WHERE name ILIKE 'john' AND date > '2025-05-01'";

            Outcome outcome = Outcome.of(database.braid(), sql);

            assertThat(outcome.rows()).containsExactly("1|2025-06-01");
            assertThat(outcome.metadata()).isEqualTo(Sql.metadata(database.stock(), sql.replace("ILIKE", "LIKE")));
            outcome.assertRan("Filter: [name ILIKE 'john']", "has no ILIKE", "PushedFilters: [date > '2025-05-01']");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB", "H2"})
    void filtersInThreeValuedLogic(Target target) throws SQLException {
        try (Database database = target.database(PEOPLE)) {
            Connection braid = database.braid();

            assertFilters(braid, "name NOT ILIKE 'j%'", "6 7 8");
            assertFilters(braid, "NOT name ILIKE 'j%'", "6 7 8");
            assertFilters(braid, "name ILIKE '50!%' ESCAPE '!'", "6");
            assertFilters(braid, "name ILIKE 'john' OR id = 5", "1 2 5");
            assertFilters(braid, "NOT (name ILIKE 'j%' OR date > '2025-05-01')", "7");
            assertFilters(braid, "NOT (name ILIKE '5%' AND date < '2025-05-01')", "1 2 3 4 5 8");
            assertFilters(braid, "name ILIKE 'j%' AND name NOT ILIKE '%n'", "4");
            assertFilters(braid, "'JOHN' ILIKE name", "1 2");
            assertFilters(braid, "(name)NOT ILIKE'j%'AND(name)ILIKE('5%')", "6 7");
            assertFilters(braid, "name NOT ILIKE NULL OR id = 1", "1");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB", "H2"})
    void keepsEachParameterWithItsExpression(Target target) throws SQLException {
        try (Database database = target.database(PEOPLE)) {
            Connection braid = database.braid();

            assertFilters(braid, "name ILIKE ?", "8", "émi%");
            assertFilters(braid, "(id = ? OR name ILIKE ?) AND id > ?", "2 7", 7, "john", 1);
            assertFilters(braid, "name ILIKE ? ESCAPE ?", "6", "50x%", "x");
            assertFilters(braid, "name ILIKE CONCAT(?, '%') AND id < ?", "1 2", "JO", 4);
            assertFilters(braid, "name NOT ILIKE ? OR id = ?", "3", null, 3);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB", "H2"})
    void limitsAfterItFilters(Target target) throws SQLException {
        try (Database database = target.database(PEOPLE)) {
            Outcome outcome = Outcome.of(
                    database.braid(),
                    "SELECT id FROM people WHERE name ILIKE 'j%' OR id = 7 ORDER BY id DESC LIMIT ? OFFSET ?",
                    2,
                    1);

            assertThat(outcome.rows()).containsExactly("4", "3");
            assertThat(outcome.plan()).containsSubsequence("Limit: 2, offset 1", "Filter: ");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB", "H2"})
    void hidesTheColumnsThatItAdded(Target target) throws SQLException {
        try (Database database = target.database(PEOPLE);
                Statement statement = database.braid().createStatement();
                ResultSet result = statement.executeQuery("SELECT id FROM people WHERE name ILIKE 'émile'")) {
            assertThat(result.next()).isTrue();

            assertThat(Sql.row(result)).isEqualTo("8");
            assertThatExceptionOfType(SQLException.class).isThrownBy(() -> result.getString(2));
            assertThatExceptionOfType(SQLException.class).isThrownBy(() -> result.getString("braid_1"));
            assertThatExceptionOfType(SQLException.class).isThrownBy(() -> result.getString("name"));
            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(() -> result.getMetaData().getColumnLabel(2));
        }
    }

    @OnMysql
    void translatesWhereNoFilterCanRunOnTop(Target target) throws SQLException {
        try (Database database = target.database(PEOPLE)) {
            Connection braid = database.braid();

            assertTranslates(braid, "SELECT COUNT(*) FROM people WHERE name ILIKE 'john'", "2");
            assertTranslates(braid, "SELECT COUNT(*) FROM people WHERE(name)ILIKE'é%'", "1");
            assertTranslates(braid, "SELECT DISTINCT date FROM people WHERE name ILIKE 'j_hn_'", "2025-06-01");
            assertTranslates(braid, "SELECT name ILIKE 'john' FROM people WHERE id IN (1, 3, 5)", "1", "0", "\\N");
            assertTranslates(braid, "SELECT MAX(id) FROM people GROUP BY date HAVING MAX(name) ILIKE '50_'", "6");
            assertTranslates(
                    braid, "SELECT id FROM people WHERE id - 1 IN (SELECT id FROM people WHERE name ILIKE 'JÖ%')", "4");
            assertTranslates(
                    braid,
                    "SELECT a.id, b.id FROM people a LEFT JOIN people b ON b.name ILIKE a.name WHERE a.id IN (5, 6)",
                    "5|\\N",
                    "6|6",
                    "6|7");
        }
    }

    @OnMysql
    void translatesInUpdatesDeletesAndBatches(Target target) throws SQLException {
        try (Database database = target.database(PEOPLE);
                Connection braid = database.braid();
                Statement update = braid.createStatement();
                PreparedStatement delete = braid.prepareStatement("DELETE FROM people WHERE name ILIKE ?")) {
            assertThat(update.executeUpdate("UPDATE people SET id = -id WHERE name ILIKE 'john'"))
                    .isEqualTo(2);
            for (String pattern : new String[] {"50\\%", "émile", "emile"}) {
                delete.setString(1, pattern);
                delete.addBatch();
            }

            assertThat(delete.executeBatch()).containsExactly(1, 1, 0);
            assertThat(Sql.rows(database.stock(), "SELECT id FROM people ORDER BY id"))
                    .containsExactly("-2", "-1", "3", "4", "5", "7");
        }
    }

    @OnMysql
    void refusesATranslationThatCouldNotBeExact(Target target) throws SQLException {
        try (Database database = target.database(PEOPLE)) {
            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(() -> Sql.rows(
                            database.braid(), "SELECT COUNT(*) FROM people WHERE name ILIKE ? ESCAPE 'X'", "x%"))
                    .withMessageContaining("punctuation mark")
                    .returns("0A000", SQLException::getSQLState);
        }
    }

    @Test
    void leavesPostgresItsOwnIlike() throws SQLException {
        try (Database database = Target.POSTGRES.database(PEOPLE)) {
            String sql = "SELECT id FROM people WHERE name ILIKE 'john'";

            Outcome.sameAs(database.stock(), database.braid(), sql).assertRan("Forward", "Remote: " + sql);
        }
    }

    private static void assertFilters(Connection braid, String condition, String ids, Object... parameters)
            throws SQLException {
        Outcome outcome = Outcome.of(braid, "SELECT id FROM people WHERE " + condition, parameters);

        assertThat(String.join(" ", outcome.sortedRows())).as(outcome.plan()).isEqualTo(ids);
        outcome.assertRan("Filter: [");
    }

    private static void assertTranslates(Connection braid, String sql, String... rows) throws SQLException {
        Outcome outcome = Outcome.of(braid, sql);

        assertThat(outcome.rows()).as(outcome.plan()).containsExactlyInAnyOrder(rows);
        outcome.assertRan("Rewritten: ILIKE");
    }
}
