package io.braid.it.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Answer;
import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.ScratchRole;
import io.braid.it.ScratchUser;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No reader, pool or cache may show rows that the user's own connection could not see. */
class IsolationIT {
    private static final String[] EAGER = {"braid.threshold", "0", "braid.snapshot", "lock"};
    private static final int ROWS = 3_000;

    @Test
    void eachUserInOneJvmSeesOnlyWhatRowLevelSecurityAllows() throws Exception {
        try (Database database = Orders.in(Target.POSTGRES, ROWS, "ALTER TABLE orders ENABLE ROW LEVEL SECURITY");
                ScratchUser even = ScratchUser.create(Target.POSTGRES, database, "even");
                ScratchUser odd = ScratchUser.create(Target.POSTGRES, database, "odd")) {
            database.execute(
                    "CREATE POLICY own ON orders USING (id % 2 = (current_user::text LIKE '%odd')::int)",
                    // Before version 15, policies apply only through a view whose owner is subject to them.
                    "CREATE VIEW seen" + (Target.postgresVersion() >= 15 ? " WITH (security_invoker)" : "")
                            + " AS SELECT * FROM orders",
                    Target.postgresVersion() >= 15 ? "SELECT" : "ALTER VIEW seen OWNER TO " + even.name(),
                    "GRANT SELECT ON orders, seen TO PUBLIC");
            Outcome.sameAs(database.stock(), database.braid(EAGER), "SELECT id FROM orders");
            for (String table : List.of("orders", "seen")) {
                atOnce(List.of(even.view(), odd.view()), user -> {
                    assertThat(assertEveryWayAgrees(user.stock(), user.braid(EAGER), table)
                                    .rows())
                            .hasSize(ROWS / 2);
                });
            }
        }
    }

    /** The server lists no custom settings, so a reader could not be given them. */
    @Test
    void aTenantThatIsSetInTheSessionHoldsInPoliciesAndViews() throws SQLException {
        try (Database database = Orders.in(Target.POSTGRES, ROWS, "CREATE TABLE guarded AS TABLE orders");
                ScratchUser user = ScratchUser.create(Target.POSTGRES, database, "app")) {
            String own = "id % 3 = coalesce(nullif(current_setting('app.tenant', true), '')::int, id % 3)";
            database.execute(
                    "ALTER TABLE guarded ENABLE ROW LEVEL SECURITY",
                    "CREATE POLICY tenant ON guarded USING (" + own + ")",
                    "CREATE VIEW mine AS SELECT * FROM orders WHERE " + own,
                    "CREATE FUNCTION is_mine(id int) RETURNS bool IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN RETURN " + own
                            + "; END $$",
                    "CREATE VIEW by_function AS SELECT * FROM orders WHERE is_mine(id)");
            user.grant("SELECT ON guarded, mine, by_function");
            Connection stock = user.view().stock();
            Connection braid = user.view().braid(EAGER);
            for (String tenant : List.of("1", "2")) {
                Sql.execute(stock, "SET app.tenant = " + tenant);
                Sql.execute(braid, "SET app.tenant = " + tenant);
                for (String table : List.of("guarded", "mine", "by_function")) {
                    assertThat(assertEveryWayAgrees(stock, braid, table).rows()).hasSize(ROWS / 3);
                }
            }
        }
    }

    /** The two connections have one login, and so one pool of readers. */
    @ParameterizedTest
    @ValueSource(strings = {"SET ROLE", "SET SESSION AUTHORIZATION"})
    void aLesserRoleDoesNotBorrowTheReadersOfAGreaterOne(String change) throws SQLException {
        try (Database database = Orders.in(Target.POSTGRES, ROWS, "CREATE TABLE secret AS TABLE orders");
                ScratchRole role = ScratchRole.create(Target.POSTGRES, database)) {
            database.execute("GRANT SELECT ON orders TO " + role.name());
            Connection owner = database.braid(EAGER);
            Connection lesser = database.braid(EAGER);
            Connection stock = database.stock();
            Sql.execute(lesser, change + " " + role.name());
            Sql.execute(stock, change + " " + role.name());
            for (int round = 0; round < 2; round++) {
                Outcome.of(owner, "SELECT id FROM secret").assertRan("Partitions: ");
                assertDenied(stock, lesser, "secret");
                assertEveryWayAgrees(stock, lesser, "orders");
            }
        }
    }

    @OnServers
    void columnGrantsAndRevokesHold(Target target) throws Exception {
        try (Database database = Orders.in(target, ROWS);
                ScratchUser full = ScratchUser.create(target, database, "full");
                ScratchUser narrow = ScratchUser.create(target, database, "narrow")) {
            full.allowReading("orders");
            narrow.grant("SELECT (id, customer) ON orders");
            atOnce(
                    List.of(full.view(), narrow.view()),
                    user -> assertEveryWayAgrees(user.stock(), user.braid(EAGER), "orders"));
            Connection stock = narrow.view().stock();
            Connection braid = narrow.view().braid(EAGER);
            assertSameError(stock, braid, "SELECT note FROM orders%s", " WITH ('numPartitions' 3)");
            assertSameError(stock, braid, "SELECT id FROM orders%s WHERE note LIKE 'N'", " WITH ('numPartitions' 3)");
            // Its cuts would tell of a column that the user may not read.
            assertThat(Answer.of(braid, "SELECT id FROM orders WITH ('numPartitions' 3, 'partitionColumn' 'amount')")
                            .plan())
                    .doesNotContainPattern("amount.? [<>]");

            Connection revoked = full.view().braid(EAGER);
            // Once autovacuum has come by, the key alone would be read from its index, in one piece.
            Outcome.of(revoked, "SELECT * FROM orders").assertRan("Partitions: ");
            database.execute("REVOKE SELECT ON orders FROM " + full.name());
            assertDenied(full.view().stock(), revoked, "orders");
        }
    }

    @OnServers
    void twoLoginsToOneCatalogDoNotMix(Target target) throws SQLException {
        try (Database database = Orders.in(target, ROWS, "CREATE TABLE open_to_all (id INT)");
                ScratchUser outsider = ScratchUser.create(target, database, "out");
                Database own = Target.H2.database()) {
            outsider.allowReading("open_to_all");
            String sql = "SELECT count(*) FROM shop." + target.choose("public", database.name()) + ".orders";
            Connection admitted = own.braid("braid.catalog.shop.url", database.url());
            Connection refused =
                    own.braid("braid.catalog.shop.url", outsider.view().url());
            for (int round = 0; round < 2; round++) {
                assertThat(Sql.rows(admitted, sql)).containsExactly("" + ROWS);
                assertThat(Answer.of(refused, sql).summary()).startsWith("42");
            }
        }
    }

    @OnServers
    void hintValuesAndColumnNamesStayData(Target target) throws SQLException {
        String name = "a\"`'); DROP TABLE t; -- %s ?";
        String quoted = target.choose('"' + name.replace("\"", "\"\"") + '"', '`' + name.replace("`", "``") + '`');
        try (Database database = target.database(
                "CREATE TABLE t (id INT, " + quoted + " INT)", "INSERT INTO t VALUES (1, 10), (2, 20), (3, NULL)")) {
            Connection stock = database.stock();
            Connection byProperty =
                    database.braid("braid.table.t.partitionColumn", name, "braid.table.t.numPartitions", "2");
            Outcome.sameAs(stock, byProperty, "SELECT * FROM t WHERE id > ?", 0).assertRan("Partitions: 2");

            Connection braid = database.braid();
            for (String hint :
                    List.of("partitionColumn", "lowerBound", "upperBound", "numPartitions", "snapshot", "fetchSize")) {
                for (String value : List.of("1); DROP TABLE t; --", "id OR 1 = 1", "2025-01-01'' OR ''1")) {
                    assertThat(Answer.of(braid, "SELECT id FROM t WITH ('" + hint + "' '" + value + "')")
                                    .summary())
                            .matches("(22023|42703) Hint '" + hint + "'.*");
                }
            }
            assertThat(Sql.rows(stock, "SELECT count(*) FROM t")).containsExactly("3");
        }
    }

    /** Returns the outcome of the plain scan. */
    private static Outcome assertEveryWayAgrees(Connection stock, Connection braid, String table) throws SQLException {
        for (String sql : List.of(
                "SELECT id FROM # WITH ('numPartitions' 3)",
                "SELECT id FROM # WITH ('numPartitions' 3, 'partitionColumn' 'customer', 'snapshot' 'none')",
                "SELECT a.id, b.id FROM # a JOIN # b ON a.id BETWEEN b.customer AND b.id WHERE b.id < 20",
                "SELECT count(*), sum(b.id) FROM # a JOIN # b ON a.id BETWEEN b.id AND b.id + 2 WHERE b.id < 200")) {
            Outcome.sameAs(stock, braid, sql.replace("#", table));
        }
        return Outcome.sameAs(stock, braid, "SELECT id FROM " + table);
    }

    private static void assertDenied(Connection stock, Connection braid, String table) {
        assertSameError(stock, braid, "SELECT id FROM " + table + "%s", "");
        assertSameError(stock, braid, "SELECT id FROM " + table + "%s", " WITH ('numPartitions' 3)");
        assertSameError(
                stock,
                braid,
                "SELECT id FROM " + table + "%s",
                " WITH ('partitionColumn' 'id', 'numPartitions' 3, 'lowerBound' 1, 'upperBound' 9)");
    }

    private static void assertSameError(Connection stock, Connection braid, String sql, String hints) {
        Answer expected = Answer.of(stock, sql.formatted(""));
        assertThat(expected.failed()).isTrue();
        assertThat(Answer.of(braid, sql.formatted(hints)).differenceFrom(expected, false))
                .isEmpty();
    }

    private interface AsUser {
        void run(Database user) throws SQLException;
    }

    private static void atOnce(List<Database> users, AsUser work) throws Exception {
        List<FutureTask<Boolean>> tasks = users.stream()
                .map(user -> new FutureTask<>(() -> {
                    work.run(user);
                    return true;
                }))
                .toList();
        tasks.forEach(task -> new Thread(task).start());
        for (FutureTask<Boolean> task : tasks) {
            task.get();
        }
    }
}
