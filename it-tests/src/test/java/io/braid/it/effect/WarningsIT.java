package io.braid.it.effect;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.OnAllTargets;
import io.braid.it.OnMysql;
import io.braid.it.OnServersEachWay;
import io.braid.it.Orders;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.Way;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a program can see of a statement besides its rows. */
class WarningsIT {
    @OnServersEachWay
    void theServersWarningsReachTheStatement(Target target, Way way) throws SQLException {
        try (Database database = Orders.in(target, 2_000)) {
            String sql =
                    "SELECT id FROM orders WHERE CASE WHEN id IN (7, 1900) THEN CAST(note AS SIGNED) ELSE 0 END >= 0";
            if (target == Target.POSTGRES) {
                database.execute(
                        "CREATE FUNCTION abs(t text) RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$BEGIN IF t ~ '^Note (7|1900)[.]' THEN RAISE WARNING '%', t; END IF; RETURN 1; END$$");
                sql = "SELECT id FROM orders WHERE abs(note) >= 0";
            }
            Statement stock = database.stock().createStatement();
            Sql.rows(stock.executeQuery(sql));
            Connection braid = way.connect(database);
            Way.Scan scan = way.prepare(braid, sql);
            try (ResultSet result = scan.execute()) {
                assertThat(Sql.rows(result)).hasSize(2_000);
            }

            assertThat(warnings(scan.statement())).hasSize(2).containsExactlyInAnyOrderElementsOf(warnings(stock));
            if (target == Target.POSTGRES) {
                assertThat((Throwable) braid.getWarnings()).isNull();
            }
            scan.statement().clearWarnings();
            assertThat(warnings(scan.statement())).isEmpty();
        }
    }

    @OnAllTargets
    void aPreparedStatementPrintsAsTheVendorsDoes(Target target) throws SQLException {
        try (Database database = target.database("CREATE TABLE t (name VARCHAR(9))")) {
            List<String> texts = new ArrayList<>();
            for (Connection connection : List.of(database.stock(), database.braid())) {
                PreparedStatement statement = connection.prepareStatement("SELECT name FROM t WHERE name = ?");
                statement.setString(1, "Ann");
                // H2 numbers its statements.
                texts.add(statement.toString().replaceFirst("^prep\\d+", ""));
            }
            assertThat(texts.get(1)).isEqualTo(texts.get(0)).contains("SELECT name FROM t");
        }
    }

    /** Closing a streamed result stops its query, and so would stop the writes part of the way. */
    @Test
    void anAddedOperatorThatWritesRunsForEveryRow() throws SQLException {
        try (Database database = Orders.in(
                        Target.POSTGRES,
                        60_000,
                        "CREATE TABLE seen (id int)",
                        "CREATE FUNCTION note(n int) RETURNS int LANGUAGE sql AS 'INSERT INTO seen VALUES (n) RETURNING id'",
                        "CREATE OPERATOR @# (RIGHTARG = int, FUNCTION = note)");
                PlanLog log = PlanLog.open()) {
            Connection braid = database.braid("braid.memoryLimit", "1MB");
            braid.createStatement()
                    .executeQuery("SELECT @# id, note FROM orders")
                    .close();
            assertThat(log.last()).contains("Forward", "the operator @# has an added form that is volatile");
            assertThat(Sql.rows(braid, "SELECT count(*) FROM seen")).containsExactly("60000");
        }
    }

    private static List<String> warnings(Statement statement) throws SQLException {
        return Stream.iterate(statement.getWarnings(), Objects::nonNull, SQLWarning::getNextWarning)
                .map(warning -> warning.getSQLState() + " " + warning.getErrorCode() + " " + warning.getMessage())
                .toList();
    }

    @OnMysql
    void aShippedFlagBringsNoWarningOfItsOwn(Target target) throws SQLException {
        try (Database own = target.database("CREATE TABLE t (id INT)", "INSERT INTO t VALUES (1)");
                Database other = Target.POSTGRES.database(
                        "CREATE TABLE flags (id int, flag boolean)", "INSERT INTO flags VALUES (1, true)");
                Statement statement = own.braid("braid.catalog.pg.url", other.url(), "braid.joinAt", "server")
                        .createStatement()) {
            assertThat(Sql.rows(statement.executeQuery(
                            "SELECT t.id FROM t JOIN pg.public.flags f ON f.id = t.id WHERE f.flag = t.id")))
                    .containsExactly("1");
            assertThat((Throwable) statement.getWarnings()).isNull();
        }
    }
}
