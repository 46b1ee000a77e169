package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.OnServers;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

/** A write on the connection's own database may read catalogs. */
class WritesIT {
    @OnServers
    void landsRowsInTheUsersTransaction(Target target) throws SQLException {
        try (TwoDatabases databases = TwoDatabases.create(target);
                Statement statement = databases.braid().createStatement()) {
            Connection braid = statement.getConnection();
            braid.setAutoCommit(false);
            assertThat(statement.executeUpdate(
                            "INSERT INTO orders SELECT id, id, name FROM crm.people WHERE id > 3000"))
                    .isEqualTo(2_000);
            assertThat(statement.executeLargeUpdate(target.choose(
                            "UPDATE orders o SET note = p.name FROM crm.people p WHERE p.id = o.person AND o.id < 3",
                            "UPDATE orders o JOIN crm.people p ON p.id = o.person SET o.note = p.name WHERE o.id < 3")))
                    .isEqualTo(2);
            assertThat(
                            statement.executeUpdate(
                                    "UPDATE orders SET note = (SELECT max(name) FROM crm.people p WHERE p.id = orders.person) WHERE id = 5"))
                    .isOne();
            assertThat(statement.execute(target.choose(
                            "DELETE FROM orders o USING crm.people p WHERE p.id = o.person AND p.born > '2001-01-01'",
                            "DELETE o FROM orders o JOIN crm.people p ON p.id = o.person WHERE p.born > '2001-01-01'")))
                    .isFalse();
            assertThat(statement.getUpdateCount()).isOne();
            assertThat(
                            statement.executeUpdate(
                                    "DELETE FROM orders WHERE person IN (SELECT id FROM crm.people WHERE name LIKE 'secret 499_')"))
                    .isEqualTo(10);
            assertThat(Sql.rows(braid, "SELECT count(*), count(note), min(note) FROM orders"))
                    .containsExactly("4989|1993|secret 1");
            assertThat(Sql.rows(databases.own().stock(), "SELECT count(*) FROM orders"))
                    .containsExactly("3000");
            braid.rollback();
            assertThat(Sql.rows(braid, "SELECT count(*), count(note) FROM orders"))
                    .containsExactly("3000|0");
        }
    }

    @OnServers
    void keepsAConditionOnTheGroupsOfAWithQuery(Target target) throws SQLException {
        try (TwoDatabases databases = TwoDatabases.create(target)) {
            databases.own().execute("CREATE TABLE totals (born DATE, n INT)");

            Sql.execute(
                    databases.braid(),
                    "INSERT INTO totals WITH w AS (SELECT born FROM crm.people)"
                            + " SELECT g.born, g.n FROM (SELECT born, count(*) AS n FROM w GROUP BY born) g, orders o"
                            + " WHERE o.id = 1 AND g.born = DATE '2001-02-03'");

            assertThat(Sql.rows(databases.own().stock(), "SELECT * FROM totals"))
                    .containsExactly("2001-02-03|1");
        }
    }

    @OnServers
    void createsATableWithTheColumnsTypes(Target target) throws SQLException {
        try (TwoDatabases databases = TwoDatabases.create(target)) {
            Sql.execute(
                    databases.braid(),
                    "CREATE TABLE landed AS SELECT * FROM crm.people",
                    "CREATE TABLE years AS SELECT born, count(*) AS n FROM crm.people GROUP BY born");
            Connection stock = databases.own().stock();
            assertThat(Sql.rows(stock, "SELECT count(*), max(name) FROM landed"))
                    .containsExactly("5000|secret 999");
            assertThat(Sql.metadata(stock, "SELECT * FROM landed"))
                    .containsPattern("label=name .* type=12 .* precision=20 ")
                    .containsPattern("label=born .* type=91 ");
            assertThat(Sql.rows(stock, "SELECT * FROM years ORDER BY 1"))
                    .containsExactly("2000-01-01|4999", "2001-02-03|1");
        }
    }

    @OnServers
    void takesParametersAndGivesGeneratedKeys(Target target) throws SQLException {
        try (TwoDatabases databases = TwoDatabases.create(target)) {
            databases.own().execute("CREATE TABLE notes (id SERIAL PRIMARY KEY, body VARCHAR(40))");
            try (PreparedStatement insert = databases
                    .braid()
                    .prepareStatement(
                            "INSERT INTO notes (body) SELECT concat(?, name) FROM crm.people WHERE id = ?",
                            new String[] {"id"})) {
                for (int id = 1; id <= 7; id++) {
                    insert.setString(1, "'?");
                    insert.setInt(2, id * 2);
                    assertThat(insert.executeUpdate()).isOne();
                    assertThat(Sql.rows(insert.getGeneratedKeys())).hasSize(1);
                }
                assertThatThrownBy(insert::addBatch).hasMessageContaining("batch");
            }
            assertThat(Sql.rows(databases.own().stock(), "SELECT body FROM notes ORDER BY id"))
                    .hasSize(7)
                    .endsWith("'?secret 14");
        }
    }

    @OnServers
    void aWriteThatFailsLeavesNothing(Target target) throws SQLException {
        try (TwoDatabases databases = TwoDatabases.create(target)) {
            Connection braid = databases.braid();
            assertThatThrownBy(
                            () -> Sql.execute(braid, "INSERT INTO orders SELECT 8000 - id, id, name FROM crm.people"))
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).startsWith("23"));
            assertThat(braid.getAutoCommit()).isTrue();
            assertThat(Sql.rows(braid, "SELECT count(*) FROM orders")).containsExactly("3000");
        }
    }

    @OnServers
    void refusesAViewAndAnyChangeToACatalog(Target target) throws SQLException {
        try (TwoDatabases databases = TwoDatabases.create(target)) {
            Connection braid = databases.braid();
            assertThatThrownBy(() -> Sql.execute(braid, "create or replace view v as select * from crm.people"))
                    .hasMessageContainingAll("view", "crm", "CREATE TABLE AS");
            assertThatThrownBy(() -> Sql.execute(braid, "INSERT INTO crm.people SELECT id, note, NULL FROM orders"))
                    .hasMessageContaining("only be read");
            assertThatThrownBy(() ->
                            Sql.execute(braid, "UPDATE orders o JOIN crm.people p ON p.id = o.id SET p.name = 'x'"))
                    .isInstanceOf(SQLException.class);
            assertThatThrownBy(() -> Sql.execute(
                            databases.braid("braid.joinAt", "local"),
                            "CREATE TABLE landed AS SELECT * FROM crm.people"))
                    .hasMessageContaining("braid.joinAt");
        }
    }

    @Test
    void mergesAndReturns() throws SQLException {
        Target.assumePostgres(15);
        try (TwoDatabases databases = TwoDatabases.create(Target.POSTGRES)) {
            Connection braid = databases.braid();
            Sql.execute(braid, "DELETE FROM orders WHERE id > 3", """
                    MERGE INTO orders o USING crm.people p ON p.id = o.person AND p.id > 1
                    WHEN MATCHED THEN UPDATE SET note = p.name WHEN NOT MATCHED AND p.id < 6 THEN INSERT VALUES (-p.id, p.id, 'new')""");
            assertThat(Sql.rows(braid, "SELECT id, note FROM orders ORDER BY 1"))
                    .containsExactly("-5|new", "-4|new", "-1|new", "1|\\N", "2|secret 2", "3|secret 3");
            assertThat(
                            Sql.rows(
                                    braid,
                                    "INSERT INTO orders SELECT id, id, name FROM crm.people WHERE id IN (3, 9) ON CONFLICT (id) DO NOTHING RETURNING note"))
                    .containsExactly("secret 9");
            assertThat(
                            Sql.rows(
                                    braid,
                                    "WITH gone AS (DELETE FROM orders WHERE id < 0 RETURNING person) SELECT max(p.name) FROM gone JOIN crm.people p ON p.id = person"))
                    .containsExactly("secret 5");
            Sql.execute(braid, "SELECT name INTO TEMPORARY names FROM crm.people");
            assertThat(Sql.rows(braid, "SELECT count(*) FROM names")).containsExactly("5000");
        }
    }
}
