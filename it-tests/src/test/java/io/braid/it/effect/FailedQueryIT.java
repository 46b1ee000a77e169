package io.braid.it.effect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.Orders;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.Way;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A query that fails leaves a PostgreSQL transaction as it would with pgjdbc, however Braid ran it. */
class FailedQueryIT {
    private static final int ROWS = 60_000;
    private static final String FAILING = "SELECT id, note, 1 / (id - 59000) FROM orders WHERE id > 0";
    private static final String SLOW =
            "SELECT id, md5(repeat(note, CASE WHEN id > 1000 THEN 100000 ELSE 1 END)) FROM orders WHERE id > 0";
    private static final String WRITE = "INSERT INTO log VALUES (1)";

    private static Database database;

    @BeforeAll
    static void create() throws SQLException {
        database = Orders.in(
                Target.POSTGRES,
                ROWS,
                "CREATE TABLE log (n int)",
                "CREATE TABLE bands AS SELECT i * 10 AS lo, i * 10 + 9 AS hi FROM generate_series(0, 6000) i",
                "ANALYZE");
    }

    @AfterAll
    static void drop() throws SQLException {
        database.close();
    }

    @BeforeEach
    void emptyTheLog() throws SQLException {
        database.execute("DELETE FROM log");
    }

    @ParameterizedTest
    @EnumSource(Way.class)
    void aLateErrorAbortsTheTransaction(Way way) throws SQLException {
        try (Connection braid = inTransaction(way)) {
            ResultSet result = way.prepare(braid, FAILING).execute();
            assertState("22012", () -> Sql.rows(result));
            assertState("25P02", () -> Sql.execute(braid, WRITE));
            assertNothingIsCommitted(braid);
        }
    }

    @ParameterizedTest
    @EnumSource(Way.class)
    void soDoesATimeout(Way way) throws SQLException {
        try (Connection braid = inTransaction(way)) {
            Way.Scan scan = way.prepare(braid, SLOW);
            scan.statement().setQueryTimeout(1);
            assertState("57014", () -> Sql.rows(scan.execute()));
            assertState("25P02", () -> Sql.execute(braid, WRITE));
            assertNothingIsCommitted(braid);
        }
    }

    @ParameterizedTest
    @EnumSource(Way.class)
    void anErrorWhileSpoolingStopsTheNextWrite(Way way) throws SQLException {
        try (Connection braid = inTransaction(way)) {
            ResultSet result = way.prepare(braid, FAILING).execute();
            assertState("25P02", () -> Sql.execute(braid, WRITE));
            assertState("22012", () -> Sql.rows(result));
            assertNothingIsCommitted(braid);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"commit", "COMMIT", "setAutoCommit"})
    void aCommitThatMeetsAnUnseenErrorSaysSo(String how) throws SQLException {
        try (Connection braid = inTransaction(Way.STREAMED)) {
            Way.STREAMED.prepare(braid, FAILING).execute();
            assertThatThrownBy(() -> {
                        switch (how) {
                            case "commit" -> braid.commit();
                            case "setAutoCommit" -> braid.setAutoCommit(true);
                            default -> Sql.execute(braid, how);
                        }
                    })
                    .hasMessageContainingAll("Nothing was committed", "division by zero");
            assertThat(Sql.rows(braid, "SELECT n FROM log")).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT sum(1 / (o.id - 59000)) FROM orders o JOIN bands b ON o.id BETWEEN b.lo AND b.hi | Rewrite",
                "SELECT sum(1 / (o.id - 59000)) FROM orders o JOIN bands b ON o.id + 0 BETWEEN b.lo AND b.hi AND o.id > 58990 | Rewrite",
                "SELECT o.id, b.lo FROM orders o JOIN bands b ON o.id BETWEEN b.lo AND b.hi WHERE 1 / (o.id - 59000) < 5 | RangeJoin"
            })
    void soDoesAFailedRangeJoin(String sql, String step) throws SQLException {
        try (Connection braid = database.braid("braid.threshold", "0")) {
            braid.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            braid.setAutoCommit(false);
            Sql.execute(braid, WRITE);
            assertThat(Sql.explain(braid, sql)).contains("\n" + step);
            assertState("22012", () -> Sql.rows(braid, sql));
            assertNothingIsCommitted(braid);
        }
    }

    @Test
    void soDoesALockThatIsNotGrantedWhileBraidPlans() throws SQLException {
        try (Connection braid = inTransaction(Way.STREAMED);
                Connection other = database.stock()) {
            other.setAutoCommit(false);
            Sql.execute(other, "LOCK orders");
            Sql.execute(braid, "SET LOCAL lock_timeout = 50");
            assertState("55P03", () -> Sql.rows(braid, "SELECT * FROM orders"));
            assertNothingIsCommitted(braid);
        }
    }

    @ParameterizedTest
    @EnumSource(Way.class)
    void aSavepointStillRecovers(Way way) throws SQLException {
        try (Connection braid = inTransaction(way)) {
            Savepoint before = braid.setSavepoint();
            assertState("22012", () -> Sql.rows(way.prepare(braid, FAILING).execute()));
            braid.rollback(before);
            Sql.execute(braid, WRITE);
            braid.commit();
            assertThat(committed()).hasSize(way == Way.PARTITIONED ? 1 : 2);
        }
    }

    @Test
    void soDoesAutosave() throws SQLException {
        for (Connection connection :
                List.of(database.stock("autosave", "always"), database.braid("autosave", "always"))) {
            connection.setAutoCommit(false);
            Sql.execute(connection, WRITE);
            assertState("22012", () -> Sql.rows(connection, FAILING));
            connection.commit();
        }
        assertThat(committed()).hasSize(2);
    }

    @Test
    void aLaterTransactionIsNotHarmed() throws SQLException {
        try (Connection braid = inTransaction(Way.PARTITIONED)) {
            ResultSet result = Way.PARTITIONED.prepare(braid, FAILING).execute();
            braid.rollback();
            assertThat(Sql.rows(braid, "SELECT 1")).containsExactly("1");
            assertState("22012", () -> Sql.rows(result));
            Sql.execute(braid, WRITE);
            braid.commit();
            assertThat(committed()).hasSize(1);
        }
    }

    /** Tools cancel a statement before they close it, which does nothing to a result that pgjdbc holds. */
    @ParameterizedTest
    @EnumSource(Way.class)
    void cancellingAResultThatIsNoLongerWantedHarmsNothing(Way way) throws SQLException {
        try (Connection braid = inTransaction(way)) {
            Way.Scan scan = way.prepare(braid, SLOW);
            scan.execute().next();
            scan.statement().cancel();
            scan.statement().close();
            Sql.execute(braid, WRITE);
            braid.commit();
            assertThat(committed()).hasSize(way == Way.PARTITIONED ? 1 : 2);
        }
    }

    /** Readers cannot join a transaction that has written. */
    private static Connection inTransaction(Way way) throws SQLException {
        Connection braid = way.connect(database);
        braid.setAutoCommit(false);
        Sql.execute(braid, way == Way.PARTITIONED ? "SELECT 1" : WRITE);
        return braid;
    }

    private static void assertNothingIsCommitted(Connection braid) throws SQLException {
        braid.commit();
        assertThat(committed()).isEmpty();
        assertThat(Sql.rows(braid, "SELECT 1")).containsExactly("1");
    }

    private static List<String> committed() throws SQLException {
        try (Connection stock = database.stock()) {
            return Sql.rows(stock, "SELECT n FROM log");
        }
    }

    private static void assertState(String sqlState, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        SQLException.class,
                        error -> assertThat(error.getSQLState())
                                .as(error.getMessage())
                                .isEqualTo(sqlState));
    }
}
