package io.braid.it.serve;

import static io.braid.it.serve.Wire.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Activity;
import io.braid.it.Database;
import io.braid.it.Eventually;
import io.braid.it.Orders;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.Front;
import io.braid.testkit.JdbcUrl;
import java.net.SocketException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a client can hold, and what is left once it has gone. */
class BoundsIT {
    private static final String WIDE = "SELECT id, repeat(note, 30) FROM orders";
    private static final String HINT = " WITH ('numPartitions' 4)";
    private static final Duration LONG = Duration.ofSeconds(30);

    private static Database database;
    private static Front front;

    @BeforeAll
    static void open() throws Exception {
        database = Orders.in(Target.POSTGRES, 50_000, "CREATE TABLE notes (n int)");
        front = new Front(
                Fronts.java("-Xmx64m"), JdbcUrl.parse(database.url()), "-Dbraid.catalog.same.url=" + database.url());
    }

    @AfterAll
    static void close() throws SQLException {
        front.close();
        database.close();
    }

    @Test
    void clientsPastTheLimitsAreTurnedAway() throws Exception {
        try (Front small = Fronts.before(database, "--max-clients=1", "--login-timeout=5");
                Wire silent = Wire.to(small.url())) {
            try (Connection only = small.url().connect()) {
                assertThatThrownBy(small.url()::connect)
                        .hasMessageContaining("--max-clients")
                        .hasFieldOrPropertyWithValue("SQLState", "53300");
                assertThat(silent.read()).isNull();
                assertThat(Sql.rows(only, "SELECT 1")).containsExactly("1");
            }
            Eventually.soon(() -> assertThat(small.log()).contains("did not log in within 5 s", " left"));
            small.url().connect().close();
        }
    }

    @Test
    void aMessagePastTheLimitIsRefusedAtItsHeader() throws Exception {
        try (Wire before = Wire.to(front.url());
                Wire after = Wire.loggedIn(front.url())) {
            before.sendBytes(new byte[] {0, 1, 0, 0});
            after.sendBytes(new byte[] {'Q', 0x7f, 0, 0, 0});

            assertThat(List.of(before.read(), after.read())).containsOnly("E 08P01");
            assertThat(after.read()).isNull();
        }
    }

    /** The result has over twice the bytes of the heap. */
    @ParameterizedTest
    @ValueSource(strings = {"", HINT})
    void aSlowClientHoldsItsQueryBack(String hint) throws Exception {
        Activity activity = new Activity(Target.POSTGRES, database);
        try (Wire slow = Wire.loggedIn(front.url())) {
            slow.send(query(WIDE + hint));
            slow.until("D");
            Eventually.within(LONG, () -> assertThat(activity.busy()).isNotEmpty());

            int rows = 1;
            for (String answer = slow.read(); answer.startsWith("D"); answer = slow.read()) {
                rows++;
            }
            assertThat(rows).isEqualTo(50_000);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {WIDE + HINT, "SELECT pg_sleep(100)", "SELECT pg_sleep(100) FROM same.orders LIMIT 1"})
    void aClientThatVanishesStopsItsQueryAndRollsBack(String sql) throws Exception {
        Activity activity = new Activity(Target.POSTGRES, database);
        try (Wire vanishing = Wire.loggedIn(front.url())) {
            vanishing.exchange(query(sql.contains("sleep") ? "BEGIN; INSERT INTO notes VALUES (1)" : "BEGIN"));
            vanishing.send(query(sql));
            Eventually.within(LONG, () -> assertThat(activity.running()).isNotEmpty());
        }

        Eventually.within(LONG, () -> assertThat(activity.busy()).isEmpty());
        assertThat(Sql.rows(database.stock(), "TABLE notes")).isEmpty();
    }

    @Test
    void aShutdownLetsRunningStatementsEnd() throws Exception {
        try (Front stopped = Fronts.before(database);
                Connection locker = database.stock();
                Wire idle = Wire.loggedIn(stopped.url());
                Wire running = Wire.loggedIn(stopped.url())) {
            Sql.execute(locker, "SELECT pg_advisory_lock(1)");
            running.send(query("SELECT pg_advisory_lock(1)"));
            Eventually.soon(() -> assertThat(
                            Sql.rows(locker, "SELECT 1 FROM pg_locks WHERE NOT granted AND locktype = 'advisory'"))
                    .isNotEmpty());

            stopped.process().destroy();
            assertThat(idle.read()).isEqualTo("E 57P01");
            Sql.execute(locker, "SELECT pg_advisory_unlock(1)");

            assertThat(running.until("E")).endsWith("C SELECT 1", "Z I", "E 57P01");
            assertThat(stopped.process().waitFor(LONG.toSeconds(), TimeUnit.SECONDS))
                    .isTrue();
        }
    }

    @Test
    void damagedRequestsEndAtMostTheirOwnSession() throws Exception {
        Random random = new Random(1);
        byte[] whole = Wire.bytes(
                Wire.parse("a", "SELECT note FROM same.orders WHERE id < $1"),
                Wire.bind("p", "a", true, 3),
                Wire.Request.of('D', 'P', "p"),
                Wire.execute("p", 1),
                Wire.Request.of('C', 'S', "a"),
                Wire.sync(),
                query("SELECT 1; FETCH p"),
                Wire.Request.of('X'));
        for (int round = 0; round < 60; round++) {
            byte[] damaged = whole.clone();
            damaged[random.nextInt(damaged.length)] =
                    (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(3));
            try (Wire wire = Wire.loggedIn(front.url())) {
                wire.sendBytes(damaged);
                wire.stopSending();
                for (String answer = wire.read(); answer != null; answer = wire.read()) {
                    assertThat(answer).as("round %d", round).isNotEqualTo("E XX000");
                }
            } catch (SocketException closedWithBytesUnread) {
                assertThat(front.process().isAlive()).isTrue();
            }
        }

        assertThat(front.log()).doesNotContain("Exception");
        try (Connection connection = front.url().connect()) {
            assertThat(Sql.rows(connection, "SELECT count(*) FROM same.notes")).containsExactly("0");
        }
    }
}
