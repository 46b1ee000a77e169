package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import io.braid.testkit.PgBouncer;
import io.braid.testkit.Server;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Shipping leaves nothing behind, and the user's transaction behaves as it would without it. */
class ShippingTracesIT {
    private static final String ALL =
            "SELECT count(reverse(p.name)) FROM crm.people p LEFT JOIN orders o ON o.person = p.id";
    private static final String ONE =
            "SELECT o.id, reverse(p.name) IS NOT NULL FROM orders o LEFT JOIN crm.people p ON p.id = o.person WHERE o.id < 0";

    @OnServers
    void afterSuccessAFailureAndACancel(Target target) throws Exception {
        try (TwoDatabases databases = TwoDatabases.create(target)) {
            for (boolean readOnly : List.of(false, true)) {
                Connection braid = databases.braid("braid.joinAt", "server");
                Sql.execute(
                        braid,
                        !readOnly
                                ? "SELECT 1"
                                : target.choose(
                                        "SET default_transaction_read_only = on", "SET SESSION TRANSACTION READ ONLY"));
                assertThat(Sql.rows(braid, ALL + " WHERE p.born < CURRENT_DATE"))
                        .containsExactly("5000");
                assertThatThrownBy(
                                () -> Sql.rows(braid, ALL + " WHERE p.id = (SELECT id FROM orders WHERE id >= p.id)"))
                        .isInstanceOfSatisfying(
                                SQLException.class,
                                e -> assertThat(e.getSQLState()).isEqualTo("21000"));
                try (Statement statement = braid.createStatement()) {
                    statement.setQueryTimeout(1);
                    assertThatThrownBy(
                                    () -> statement.executeQuery(
                                            ALL
                                                    + " JOIN orders a ON a.id <> p.id JOIN orders b ON reverse(concat(a.id, b.id)) <> p.name"))
                            .isInstanceOf(SQLException.class);
                }
                requireClean(target, braid);
            }
        }
    }

    @Test
    void aDateThatTheSessionWouldRefuseCrossesInATableOrIsNamed() throws SQLException {
        try (Database own = Target.MYSQL.database("CREATE TABLE one AS SELECT '' AS n");
                Database legacy = Target.MYSQL.database(
                        "SET sql_mode = ''",
                        "CREATE TABLE people (id INT, born DATE)",
                        "INSERT INTO people VALUES (1, '2000-01-02'), (2, '1990-00-00'), (3, '0000-00-00')")) {
            Connection braid = own.braid("braid.catalog.legacy.url", legacy.url(), "braid.joinAt", "server");
            String sql = "SELECT CONCAT(p.born, x.n) FROM legacy.people p JOIN one x ORDER BY p.id";
            Sql.execute(braid, "SET sql_mode = 'TRADITIONAL'");

            assertThat(Sql.rows(braid, sql)).containsExactly("2000-01-02", "1990-00-00", "0000-00-00");
            assertThat(Sql.rows(braid, "SELECT @@sql_mode").get(0)).contains("NO_ZERO_DATE");
            braid.setReadOnly(true);
            assertThatThrownBy(() -> Sql.rows(braid, sql)).hasMessageContainingAll("people", "born", "sql_mode");
        }
    }

    /** The server expects one row of the common table, where there are 500. */
    @Test
    void nestedLoopsAreOffOnlyForTheStatementThatTheyWouldSlow() throws SQLException {
        String sql = """
                WITH t AS (
                  SELECT o.id, reverse(p.name) AS name FROM orders o JOIN crm.people p ON p.id = o.person
                  WHERE o.id <= 500 AND length(md5(p.name)) = 32 AND length(md5(o.id::text)) = 32)
                SELECT count(*), current_setting('enable_nestloop') FROM t JOIN t AS previous ON previous.id = t.id - 1""";
        try (TwoDatabases databases = TwoDatabases.create(Target.POSTGRES)) {
            for (boolean autoCommit : List.of(true, false)) {
                Connection braid = databases.braid("braid.joinAt", "server");
                braid.setAutoCommit(autoCommit);

                assertThat(Sql.rows(braid, sql)).containsExactly("499|off");
                assertThat(Sql.rows(braid, "SHOW enable_nestloop")).containsExactly("on");
            }
        }
    }

    @Test
    void theUsersTransactionKeepsItsWorkAndItsFailures() throws SQLException {
        try (TwoDatabases databases = TwoDatabases.create(Target.POSTGRES)) {
            Connection braid = databases.braid();
            braid.setAutoCommit(false);
            Sql.execute(braid, "DELETE FROM orders WHERE id > 1");
            assertThat(Sql.rows(braid, ALL)).containsExactly("5000");
            assertThat(Sql.rows(braid, "SELECT count(*) FROM pg_class WHERE relpersistence = 't'"))
                    .containsExactly("0");
            for (String failing :
                    List.of("SELECT 1 / (id - 4000), reverse(name) FROM crm.people", "SELECT nmae FROM crm.people")) {
                Savepoint before = braid.setSavepoint();
                assertThatThrownBy(() -> Sql.rows(braid, failing)).isInstanceOf(SQLException.class);
                assertThatThrownBy(() -> Sql.rows(braid, "SELECT 1")).hasMessageContaining("aborted");
                braid.rollback(before);
            }
            braid.commit();
            assertThat(Sql.rows(databases.own().stock(), "SELECT count(*) FROM orders"))
                    .containsExactly("1");
        }
    }

    @Test
    void behindPgBouncer() throws Exception {
        try (TwoDatabases databases = TwoDatabases.create(Target.POSTGRES);
                Server pooler =
                        PgBouncer.inFrontOf(JdbcUrl.parse(databases.own().url()));
                Database pooled = databases.own().at(pooler.url())) {
            for (int run = 0; run < 8; run++) {
                Connection braid = databases.braid(pooled);
                assertThat(Sql.rows(braid, ALL + " WHERE p.id > ?", run * 600))
                        .containsExactly(String.valueOf(5_000 - run * 600));
                requireClean(Target.POSTGRES, braid);
            }
        }
    }

    /** The keys are asked for before the statement runs, and an order with a new one must not be left without its person. */
    @OnServers
    void ownKeysThatChangeMeanwhileLoseNoRow(Target target) throws Exception {
        try (TwoDatabases databases = TwoDatabases.create(target)) {
            Connection braid = databases.braid("braid.joinAt", "server");
            Connection writer = databases.own().stock();
            Sql.execute(writer, "INSERT INTO orders VALUES (-1, 1, NULL)");
            assertThat(Sql.explainAnalyze(braid, ONE))
                    .contains("PushedKeys", "Rows: 1,")
                    .doesNotContain("Rows: 5000");
            AtomicBoolean done = new AtomicBoolean();
            FutureTask<Void> writes = new FutureTask<>(() -> {
                while (!done.get()) {
                    Sql.execute(writer, "UPDATE orders SET person = person % 5000 + 1 WHERE id = -1");
                }
                return null;
            });
            new Thread(writes).start();
            try {
                for (int run = 0; run < 12; run++) {
                    braid.setAutoCommit(run % 2 == 0);
                    assertThat(Sql.rows(braid, ONE)).containsExactly(target.choose("-1|t", "-1|1"));
                }
            } finally {
                done.set(true);
                writes.get();
            }
        }
    }

    @OnServers
    void withLocalNoValueOfACatalogReachesTheOwnServer(Target target) throws Exception {
        try (TwoDatabases databases = TwoDatabases.create(target)) {
            String plan = Sql.explainAnalyze(
                    databases.braid("braid.joinAt", "local"),
                    "SELECT o.id, p.name FROM orders o JOIN crm.people p ON p.id = o.person WHERE p.born > '2001-01-01'");
            assertThat(plan).contains("Federate duckdb", "Rows: 3000,").doesNotContain("Ship", " IN (");
        }
    }

    @Test
    void moreThanAPacketGoesInPieces() throws SQLException {
        try (TwoDatabases databases = TwoDatabases.create(Target.MYSQL)) {
            long packet = Long.parseLong(Sql.rows(databases.own().stock(), "SELECT @@max_allowed_packet")
                    .get(0));
            databases
                    .other()
                    .execute(
                            "CREATE VIEW long_names AS SELECT id, repeat('\"', " + packet / 25_000
                                    + ") AS name FROM people",
                            "CREATE VIEW huge AS SELECT repeat('x', " + packet + ") AS name");
            Connection braid = databases.braid("braid.joinAt", "server");
            Sql.execute(braid, "SET SESSION TRANSACTION READ ONLY");
            assertThat(
                            Sql.rows(
                                    braid,
                                    "SELECT count(DISTINCT reverse(n.name)), count(*) FROM crm.long_names n JOIN orders o ON o.id = n.id + 0"))
                    .containsExactly("1|3000");
            assertThatThrownBy(() -> Sql.rows(braid, "SELECT reverse(name) FROM crm.huge"))
                    .hasMessageContainingAll("huge", "max_allowed_packet");
            requireClean(Target.MYSQL, braid);
        }
    }

    private static void requireClean(Target target, Connection braid) throws SQLException {
        assertThat(braid.getAutoCommit()).isTrue();
        assertThat(
                        Sql.rows(
                                braid,
                                target.choose(
                                        "SELECT count(*), txid_current_if_assigned() IS NULL FROM pg_class WHERE relpersistence = 't'",
                                        "SELECT coalesce(length(@braid_piece_1), 0), abs(@@timestamp - unix_timestamp(sysdate(6))) < 0.5")))
                .containsExactly(target.choose("0|t", "0|1"));
        if (target != Target.POSTGRES) {
            Map<String, String> counts = Sql.rows(
                            braid,
                            "SHOW SESSION STATUS WHERE Variable_name REGEXP '^Com_(create|drop)_(temporary_)?table$'")
                    .stream()
                    .collect(Collectors.toMap(
                            row -> row.split("_", -1)[1], row -> row.replaceAll(".*\\|", ""), (a, b) -> a + b));
            boolean mayCreate = Sql.rows(
                            braid, "SHOW VARIABLES WHERE Variable_name REGEXP '^(tx|transaction)_read_only$'")
                    .get(0)
                    .endsWith("OFF");
            if (mayCreate) {
                assertThat(counts.get("drop")).isEqualTo(counts.get("create"));
            }
        }
    }
}
