package io.braid.it.range;

import static io.braid.it.Outcome.sameAs;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Eventually;
import io.braid.it.Link;
import io.braid.it.OnServers;
import io.braid.it.Outcome;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.TestClock;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A range join that first runs as typed, for a limited time, as its first rows find their matches at once. */
class TrialsIT {
    private static final String MATCHED =
            "SELECT p.id, (SELECT r.k FROM ranges r WHERE p.x BETWEEN r.lo AND r.hi LIMIT 1) FROM points p";
    private static final String QUICK = MATCHED + " WHERE p.id <= 20000";
    private static final String EXPECTED = "SELECT id, CASE WHEN x = 12 THEN 1 END FROM points";

    @OnServers
    void oneThatEndsInTimeIsLeftAsTypedAndRemembered(Target target) throws SQLException {
        try (Database database = create(target)) {
            Connection braid = database.braid(new TestClock());

            sameAs(database.stock(), braid, QUICK).assertRan("Trial: ");
            assertThat(sameAs(database.stock(), braid, QUICK).plan())
                    .contains("(Braid changed nothing)")
                    .doesNotContain("Trial: ");
        }
    }

    @OnServers
    void oneThatDoesNotIsStoppedWithNoHarmToTheTransaction(Target target) throws Exception {
        try (Database database = create(target)) {
            TestClock clock = new TestClock();
            Connection braid = database.braid(clock);
            braid.setAutoCommit(false);
            Sql.execute(braid, "INSERT INTO points VALUES (100000, 1, 12)");

            Outcome outcome = whileTimePasses(target, database, clock, () -> Outcome.of(braid, MATCHED));

            braid.commit();
            assertStopped(outcome, database);
        }
    }

    /** On MySQL the result is Braid's by then, as it has passed its cap on rows. */
    @OnServers
    void manyRowsThatComeSlowlyDoNotSaveIt(Target target) throws Exception {
        try (Database database = create(target)) {
            TestClock clock = new TestClock();
            Connection braid = database.braid(clock, "braid.threshold", "100");

            assertStopped(whileTimePasses(target, database, clock, () -> Outcome.of(braid, MATCHED)), database);
        }
    }

    /** Its last 1,000 points keep the server busy for a second or more after the wide rows have come. */
    @OnServers
    void oneWhoseRowsPourInGoesOn(Target target) throws Exception {
        String wide = MATCHED.replace(" FROM points p", ", repeat('x', 600) FROM points p WHERE p.id <= 21000");
        try (Database database = create(target);
                Link link = Link.to(database, Duration.ZERO)) {
            TestClock clock = new TestClock();
            Connection braid = link.database().braid(clock);
            FutureTask<Outcome> running = new FutureTask<>(() -> Outcome.of(braid, wide));

            new Thread(running).start();
            Eventually.within(
                    Duration.ofMinutes(2),
                    () -> assertThat(link.relay().bytesFromServer()).isGreaterThan(11_000_000));
            clock.advance(Duration.ofSeconds(30));

            assertThat(running.get().plan()).contains("Trial: ").doesNotContain("stopped after", "Rewrite ");
            assertThat(running.get().sortedRows())
                    .isEqualTo(Outcome.of(
                                    database.stock(),
                                    EXPECTED.replace(
                                            " FROM points", ", repeat('x', 600) FROM points WHERE id <= 21000"))
                            .sortedRows());
        }
    }

    @OnServers
    void aProgramThatAsksForACursorHasATrialToo(Target target) throws Exception {
        try (Database database = create(target);
                PlanLog log = PlanLog.open()) {
            TestClock clock = new TestClock();
            Connection braid = database.braid(clock);
            braid.setAutoCommit(false);
            Statement statement = braid.createStatement();
            int fetchSize = target == Target.MYSQL ? Integer.MIN_VALUE : 100;
            statement.setFetchSize(fetchSize);

            ResultSet result = statement.executeQuery(QUICK);
            assertThat(result.getFetchSize()).isEqualTo(Math.max(0, fetchSize));
            Outcome quick = Outcome.read(result, log);
            quick.assertRan("Trial: ");
            assertThat(quick.sortedRows())
                    .isEqualTo(Outcome.of(database.stock(), QUICK).sortedRows());
            assertStopped(
                    whileTimePasses(target, database, clock, () -> Outcome.read(statement.executeQuery(MATCHED), log)),
                    database);
            assertThat(statement.getFetchSize()).isEqualTo(fetchSize);
            braid.commit();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void theCompilerIsLeftAsItWas(String jit) throws Exception {
        try (Database database = create(Target.POSTGRES)) {
            TestClock clock = new TestClock();
            Connection braid = database.braid(clock);
            Sql.execute(braid, "SET jit = " + jit);
            braid.setAutoCommit(false);

            Outcome.of(braid, QUICK).assertRan("Trial: ");
            assertThat(Sql.rows(braid, "SHOW jit")).containsExactly(jit);
            assertStopped(
                    whileTimePasses(Target.POSTGRES, database, clock, () -> Outcome.of(braid, MATCHED)), database);
            assertThat(Sql.rows(braid, "SHOW jit")).containsExactly(jit);
            braid.commit();
            assertThat(Sql.rows(braid, "SHOW jit")).containsExactly(jit);
        }
    }

    /** Each later point is compared with every range, which takes the server minutes. */
    private static Database create(Target target) throws SQLException {
        return RangeTables.create(
                target,
                1,
                40_000,
                "TRUNCATE TABLE points",
                RangeTables.insert("points", 70_000, id -> id <= 20_000 ? "1, 12" : "1, " + -id),
                target.choose("ANALYZE", "ANALYZE TABLE points"));
    }

    /** Moves the clock on only once the server has the statement as typed. */
    private static Outcome whileTimePasses(Target target, Database database, TestClock clock, Callable<Outcome> query)
            throws Exception {
        Connection observer = database.stock();
        String asTyped = target.choose(
                "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND state = 'active' AND query_start < now() - interval '0.3 s' AND trim(query) LIKE 'SELECT p.id, (%'",
                "SELECT ID FROM information_schema.PROCESSLIST WHERE DB = DATABASE() AND TIME > 0 AND INFO LIKE 'SELECT p.id, (%'");
        FutureTask<Outcome> running = new FutureTask<>(query);
        new Thread(running).start();
        Eventually.within(
                Duration.ofMinutes(2),
                () -> assertThat(
                                running.isDone() || !Sql.rows(observer, asTyped).isEmpty())
                        .isTrue());
        clock.advance(Duration.ofSeconds(30));
        return running.get();
    }

    private static void assertStopped(Outcome outcome, Database database) throws SQLException {
        outcome.assertRan("Rewrite ", "as typed, it was stopped after");
        assertThat(outcome.sortedRows())
                .isEqualTo(Outcome.of(database.stock(), EXPECTED).sortedRows());
    }
}
