package io.braid.it.partition;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Activity;
import io.braid.it.Database;
import io.braid.it.Link;
import io.braid.it.OnMysql;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.PlanLog;
import io.braid.it.ScratchUser;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;

/** A distant MySQL server is read in parallel with no lock, by an account that has only {@code SELECT}. */
class CheckedPartsIT {
    private static final Duration FAR = Duration.ofMillis(6);
    private static final String[] EAGER = {"braid.threshold", "0"};
    private static final String CHECKED = "held to by checksums";

    /** If the two sides wrote a value differently, the rows would still be right, but the first reader would read them all. */
    @OnMysql
    void theChecksumsOfEveryTypeAgree(Target target) throws Exception {
        try (Database database = Orders.in(
                        target,
                        800,
                        "CREATE TABLE kinds (PRIMARY KEY (id)) AS SELECT * FROM orders",
                        "ALTER TABLE kinds ADD f FLOAT, ADD b BIT(9), ADD y YEAR, ADD t TIME(3), ADD z INT(6) ZEROFILL, ADD e ENUM('a,', ''), ADD j JSON,"
                                + " ADD latin VARCHAR(9) CHARACTER SET latin1, ADD bytes MEDIUMBLOB, ADD flag TINYINT(1), ADD g POINT,"
                                + " ADD wide VARCHAR(9) CHARACTER SET utf16, ADD wider TEXT CHARACTER SET utf32, ADD cased VARCHAR(9) COLLATE utf8mb4_bin",
                        "UPDATE kinds SET f = id / 7, b = id % 512, y = 1990 + id % 30, t = SEC_TO_TIME(id / 3), z = id, e = 1 + id % 2, j = JSON_ARRAY(id, 'é'),"
                                + " latin = 'é,1:', bytes = REPEAT(X'FF00', IF(id % 200 = 0, 40000, id % 200)), flag = id % 3, g = POINT(id, 1),"
                                + " wide = 'é😀', wider = id, cased = 'é' WHERE id % 5 > 0 OR id % 200 = 0");
                ScratchUser user = ScratchUser.create(target, database, "reader");
                Link link = Link.to(user.view(), FAR)) {
            user.grant("SELECT ON " + database.name() + ".*");
            Connection braid = link.database().braid(EAGER);
            for (String sql : List.of(
                    "SELECT * FROM kinds",
                    "SELECT id, wide, note FROM kinds",
                    "SELECT id, note, wider, latin FROM kinds",
                    "SELECT id, CONCAT(note, '😀'), weight / 3, NULL, '' FROM kinds k WHERE k.customer > ?")) {
                Object[] parameters = sql.contains("?") ? new Object[] {0} : new Object[0];
                Outcome.sameAs(user.view().stock(), braid, sql, parameters).assertRan(CHECKED);
                assertThat(Sql.explainAnalyze(braid, sql, parameters))
                        .containsPattern("connections: 8, parts read by the first: 1\\b");
            }
        }
    }

    /** The writers move rows from part to part, and swap values, which keeps each part's count and sums. */
    @OnMysql
    void noRowIsLostOrDoubledWhileWritersAreAtWork(Target target) throws Exception {
        try (Database database = Orders.in(target, 2_000);
                Link link = Link.to(database, FAR)) {
            String sql = "SELECT note FROM orders";
            List<String> notes = Outcome.of(database.stock(), sql).sortedRows();
            Connection braid = link.database().braid(EAGER);
            Connection writer = database.stock();
            AtomicBoolean reading = new AtomicBoolean(true);
            FutureTask<Integer> writes = new FutureTask<>(() -> {
                int count = 0;
                for (Random random = new Random(1); reading.get(); count++) {
                    int id = 1 + random.nextInt(1_000);
                    Sql.execute(
                            writer,
                            count % 2 == 0
                                    ? "UPDATE orders SET id = -id WHERE id IN (%d, -%<d)".formatted(id)
                                    : "UPDATE orders a JOIN (SELECT * FROM orders WHERE id IN (%d, %d) LIMIT 2) b ON a.id + b.id = 3001 SET a.note = b.note"
                                            .formatted(1000 + id, 2001 - id));
                }
                return count;
            });
            new Thread(writes).start();
            boolean hasDiffered = false;
            try {
                for (int run = 0; run < 4 || (!hasDiffered && run < 40); run++) {
                    Outcome outcome = Outcome.of(braid, sql);
                    assertThat(outcome.sortedRows()).isEqualTo(notes);
                    outcome.assertRan(CHECKED);
                    hasDiffered = hasDiffered || !Sql.explainAnalyze(braid, sql).contains("parts read by the first: 1");
                }
            } finally {
                reading.set(false);
            }
            assertThat(writes.get()).isPositive();
            assertThat(hasDiffered).isTrue();
        }
    }

    @OnMysql
    void partsThatCannotBeCheckedAreReadByTheFirstReader(Target target) throws Exception {
        try (Database database = Orders.in(target, 2_000);
                Link link = Link.to(database, FAR)) {
            Connection braid = link.database().braid("braid.threshold", "0", "braid.parallelism", "2");
            String tooLarge = "SELECT id, REPEAT(note, 100) FROM orders";

            Outcome.sameAs(database.stock(), braid, tooLarge).assertRan(CHECKED);
            Outcome.sameAs(database.stock(), braid, "SELECT id, note, id FROM orders")
                    .assertRan(CHECKED);
            assertThat(Sql.explainAnalyze(braid, tooLarge)).contains("parts read by the first: 2");
        }
    }

    @OnMysql
    void closingEarlyStopsEveryReader(Target target) throws Exception {
        try (Database database = Orders.in(target, 40_000);
                Link link = Link.to(database, FAR);
                Statement statement = link.database().braid(EAGER).createStatement();
                PlanLog log = PlanLog.open()) {
            try (ResultSet rows = statement.executeQuery("SELECT id, REPEAT(note, 10) FROM orders")) {
                assertThat(rows.next()).isTrue();
            }

            assertThat(log.last()).contains(CHECKED);
            assertThat(new Activity(target, database).running()).isEmpty();
            database.execute("SET lock_wait_timeout = 2", "ALTER TABLE orders ADD extra INT");
        }
    }

    @OnMysql
    void aScanThatWouldNotRepayTheReadersIsReadAlone(Target target) throws Exception {
        try (Database database = Orders.in(target, 20_000);
                Link link = Link.to(database, FAR)) {
            Connection braid = link.database().braid("braid.threshold", "1000");

            assertThat(Sql.explain(braid, "SELECT * FROM orders WHERE customer = 3"))
                    .contains("before the others could start");
            assertThat(Sql.explain(link.database().braid("braid.threshold", "10000"), "SELECT * FROM orders"))
                    .contains("before the others could start");
            assertThat(Sql.explain(braid, "SELECT * FROM orders WHERE customer > 3"))
                    .contains(CHECKED);
        }
    }
}
