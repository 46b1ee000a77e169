package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.driver.cache.CachedViews;
import io.braid.it.Answer;
import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.ScratchRole;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Who gets a view's copy, and who reads it live. A row that is added after the load tells which. */
class CachedViewsIT {
    private static final String COUNT = "SELECT count(*) FROM braid.views.v";
    private static final String[] TABLE = {
        "CREATE TABLE t (id int, owner varchar(70))", "INSERT INTO t VALUES (1, 'a'), (2, 'b')"
    };
    private static final String ADD = "INSERT INTO t VALUES (3, 'c')";

    @AfterEach
    void dropCopies() {
        CachedViews.dropAll();
    }

    @OnServers
    void isSharedByOneLoginUntilItIsRefreshed(Target target) throws SQLException {
        try (Database database = target.database(TABLE)) {
            Connection first = cached(database, "SELECT * FROM t");
            assertThat(Sql.rows(first, COUNT)).containsExactly("2");
            database.execute(ADD);

            Connection second = cached(database, "SELECT * FROM t");
            assertThat(Sql.rows(second, COUNT + " WHERE id > ?", 0)).containsExactly("2");
            assertThat(
                            Sql.rows(
                                    second,
                                    "SELECT reason FROM braid.runtime.queries WHERE reason LIKE 'it read a copy of v that is % old'"))
                    .hasSize(2);
            assertThat(Sql.rows(
                            second,
                            "SELECT c.view, c.rows, hits FROM braid.runtime.caches c WHERE age >= 0 AND bytes > 0"))
                    .containsExactly("v|2|2");
            assertThat(Sql.explain(second, COUNT)).containsPattern("Cache: a copy of v that is .* old");
            assertThat(Sql.rows(database.braid("braid.view.v", "SELECT * FROM t"), COUNT))
                    .containsExactly("3");

            try (Statement statement = second.createStatement()) {
                assertThat(statement.executeUpdate("refresh BRAID.views.V;")).isZero();
            }
            database.execute(ADD);
            assertThat(Sql.rows(first, COUNT)).containsExactly("3");
            try (PreparedStatement statement = second.prepareStatement("REFRESH MATERIALIZED VIEW braid.views.v")) {
                assertThat(statement.execute()).isFalse();
            }
            assertThat(Sql.rows(first, COUNT)).containsExactly("4");
        }
    }

    @OnServers
    void aTransactionThatHasWrittenReadsLive(Target target) throws SQLException {
        try (Database database = target.database(TABLE)) {
            Connection braid = cached(database, "SELECT * FROM t");
            Sql.rows(braid, COUNT);
            database.execute(ADD);
            braid.setAutoCommit(false);
            assertThat(Sql.rows(braid, COUNT)).containsExactly("2");

            Sql.execute(braid, "DELETE FROM t WHERE id < 3");
            assertThat(Sql.rows(braid, COUNT)).containsExactly("1");
            assertThat(whyLive(braid, COUNT)).contains("written");
            braid.rollback();
            assertThat(Sql.rows(braid, COUNT)).containsExactly("2");
        }
    }

    @OnServers
    void writesAndLocksReadLive(Target target) throws SQLException {
        try (Database database = target.database(TABLE)) {
            Connection braid = cached(database, "SELECT * FROM t");
            Sql.rows(braid, COUNT);
            database.execute(ADD);

            assertThat(Sql.rows(braid, "SELECT id FROM braid.views.v FOR UPDATE"))
                    .hasSize(3);
            Sql.execute(braid, "CREATE TABLE kept AS SELECT * FROM braid.views.v");
            assertThat(Sql.rows(braid, "SELECT * FROM kept")).hasSize(3);
        }
    }

    @OnServers
    void otherSettingsGetAnotherCopyAndATemporaryTableNone(Target target) throws SQLException {
        try (Database database = target.database(TABLE)) {
            Connection braid = cached(database, "SELECT * FROM t");
            Sql.rows(braid, COUNT);
            database.execute(ADD);

            Sql.execute(braid, target.choose("SET TimeZone = 'Asia/Tokyo'", "SET time_zone = '+09:00'"));
            assertThat(Sql.rows(braid, COUNT)).containsExactly("3");
            assertThat(Sql.rows(braid, "SELECT c.rows FROM braid.runtime.caches c"))
                    .containsExactlyInAnyOrder("2", "3");

            Sql.execute(braid, "CREATE TEMPORARY TABLE t (id int, owner varchar(70))");
            assertThat(Sql.rows(braid, COUNT)).containsExactly("0");
            assertThat(whyLive(braid, COUNT)).contains("temporary");
        }
    }

    @OnServers
    void needsAConnectionToSpare(Target target) throws SQLException {
        try (Database database = target.database(TABLE)) {
            Connection braid = database.braid(
                    "braid.view.v", "SELECT * FROM t", "braid.cache.v", "1h", "braid.maxConnections", "0");

            assertThat(Sql.rows(braid, COUNT)).containsExactly("2");
            assertThat(whyLive(braid, COUNT)).contains("braid.maxConnections");
        }
    }

    @Test
    void aRoleGetsNeitherAnothersRowsNorItsPrivileges() throws SQLException {
        try (Database database = Target.POSTGRES.database(TABLE);
                ScratchRole role = ScratchRole.create(Target.POSTGRES, database)) {
            Connection braid = cached(database, "SELECT * FROM t");
            Sql.rows(braid, COUNT);
            Sql.execute(braid, "SET ROLE " + role.name());
            assertThatThrownBy(() -> Sql.rows(braid, COUNT)).hasMessageContaining("permission denied");

            database.execute("GRANT SELECT ON t TO " + role.name());
            Sql.execute(braid, "REFRESH braid.views.v");
            database.execute(
                    "ALTER TABLE t ENABLE ROW LEVEL SECURITY",
                    "CREATE POLICY mine ON t USING (owner = current_setting('app.owner'))");
            Sql.execute(braid, "SET app.owner = 'a'");
            assertThat(Sql.rows(braid, COUNT)).containsExactly("1");
            assertThat(whyLive(braid, COUNT)).contains("row");
        }
    }

    @OnServers
    void aViewThatReadsItsSessionIsNotCopied(Target target) throws SQLException {
        try (Database database = target.database(TABLE)) {
            String owner = target.choose("current_setting('app.owner', true)", "@owner");
            database.execute(
                    target.choose(
                            "CREATE FUNCTION me() RETURNS text STABLE LANGUAGE sql AS $$SELECT " + owner + "$$",
                            "CREATE FUNCTION me() RETURNS char(1) NO SQL RETURN " + owner),
                    "CREATE VIEW mine AS SELECT * FROM t WHERE owner = me()");
            for (String view : List.of(
                    "SELECT * FROM t WHERE owner = " + owner,
                    "SELECT * FROM t WHERE owner = me()",
                    "SELECT * FROM mine")) {
                Connection braid = cached(database, view);
                Sql.execute(braid, target.choose("SET app.owner = 'b'", "SET @owner = 'b' COLLATE utf8mb4_general_ci"));

                assertThat(Sql.rows(braid, "SELECT id FROM braid.views.v"))
                        .as(view)
                        .containsExactly("2");
                assertThat(whyLive(braid, COUNT)).as(view).contains("session");
            }
        }
    }

    @Test
    void aFailedLoadLeavesNoCopyAndSparesTheTransaction() throws SQLException {
        try (Database database = Target.POSTGRES.database(TABLE)) {
            Connection braid = cached(database, "SELECT id, 1 / (id - 2) AS ratio FROM t");
            braid.setAutoCommit(false);

            assertThat(Sql.rows(braid, "SELECT ratio FROM braid.views.v WHERE id = 1"))
                    .containsExactly("-1");
            assertThat(whyLive(braid, COUNT)).contains("division by zero");
            assertThatThrownBy(() -> Sql.execute(braid, "REFRESH braid.views.v"))
                    .hasMessageContainingAll("cannot be copied", "division by zero");
            assertThat(Sql.rows(braid, "SELECT * FROM braid.runtime.caches")).isEmpty();
            assertThatThrownBy(() -> Sql.rows(braid, "SELECT nothing FROM braid.views.v"))
                    .hasFieldOrPropertyWithValue("SQLState", "42703");
            assertThatThrownBy(() -> Sql.rows(braid, "SELECT 1")).hasFieldOrPropertyWithValue("SQLState", "25P02");
        }
    }

    @OnServers
    void valuesKeepTheirTextsTypesAndOrders(Target target) throws SQLException {
        String[] table = target.choose(
                new String[] {
                    "CREATE TYPE size AS ENUM ('small', 'big')",
                    "CREATE TABLE t (id int, size size, flag bool, name varchar(9), code char(3), amount numeric, price numeric(30, 12), ratio float8, at timestamptz, span interval, doc jsonb, tags text[], raw bytea, day date)",
                    "INSERT INTO t VALUES (1, 'big', true, 'é', 'a', 1.50, 0, 1e-7, '2025-11-02 05:30:00.25Z', '1 mon', '{\"a\": 1}', '{x,NULL}', '\\x00ff', 'infinity'),"
                            + " (2, 'small', false, 'E ', 'b c', 2, 1e-12, 'NaN', '1900-01-01Z', '30 days', 'null', '{}', '', '0044-03-15 BC'), (3, NULL, NULL, 'e', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)"
                },
                new String[] {
                    "CREATE TABLE t (id int unsigned, size enum('small', 'big'), flag tinyint(1), name varchar(9) COLLATE utf8mb4_bin, code char(3), amount decimal(50, 2), price decimal(30, 12), ratio double, at timestamp(3) NULL, span time, day date)",
                    "INSERT INTO t VALUES (1, 'big', 2, 'é', 'a', 1.50, 0, 1e-7, '2025-11-02 05:30:00.25', '-100:00:00', '1000-01-01'), (2, 'small', 0, 'E ', 'A', 2, 1e-12, 1e300, '1999-01-01', '00:00:01', '2025-02-03'),"
                            + " (3, NULL, NULL, 'e', NULL, NULL, NULL, NULL, NULL, NULL, NULL)"
                });
        String view = "SELECT t.*, id * 1.5 AS more, upper(code) AS big, coalesce(at, at) AS again FROM t";
        try (Database database = target.database(table)) {
            Connection braid = cached(database, view);
            for (String sql : List.of(
                    "SELECT * FROM %s ORDER BY id",
                    "SELECT size, id FROM %s ORDER BY size",
                    "SELECT id FROM %s WHERE flag",
                    "SELECT name FROM %s ORDER BY name",
                    "SELECT count(DISTINCT name), count(DISTINCT code), count(DISTINCT big), count(DISTINCT span) FROM %s",
                    "SELECT sum(amount), avg(price), sum(more), max(at), min(day) FROM %s",
                    "SELECT id FROM %s WHERE name = 'e' OR code = 'a ' ORDER BY 1")) {
                Answer expected = Answer.of(database.stock(), sql.formatted("(" + view + ") v"));

                assertThat(expected.failed()).as(expected.summary()).isFalse();
                assertThat(Answer.of(braid, sql.formatted("braid.views.v")).differenceFromCopy(expected, true))
                        .as(sql)
                        .isEmpty();
                assertThat(whyLive(braid, sql.formatted("braid.views.v")))
                        .as(sql)
                        .isEmpty();
            }
        }
    }

    @Test
    void aCatalogsEnumAndFlagBehaveAsTheyDoLiveAndAColumnThatCannotBeHeldIsReadLive() throws SQLException {
        try (Database own = Target.POSTGRES.database();
                Database other = Target.MYSQL.database(
                        "CREATE TABLE t (size enum('small', 'big'), active tinyint(1))",
                        "INSERT INTO t VALUES ('big', 1), ('small', 1), ('big', 0)")) {
            Connection braid = own.braid(
                    "braid.catalog.app.url",
                    other.url(),
                    "braid.view.v",
                    "SELECT size, active, coalesce(size, size) AS mixed FROM app.t",
                    "braid.cache.v",
                    "1h");
            String sql = "SELECT size FROM braid.views.v WHERE active ORDER BY size";

            assertThat(Sql.rows(braid, sql)).containsExactly("small", "big");
            assertThat(whyLive(braid, sql)).isEmpty();
            assertThat(Sql.rows(braid, "SELECT mixed FROM braid.views.v ORDER BY mixed"))
                    .containsExactly("small", "big", "big");
            assertThat(whyLive(braid, "SELECT mixed FROM braid.views.v")).contains("v.mixed");
        }
    }

    @OnServers
    void aRangeJoinIsCopied(Target target) throws SQLException {
        try (Events events = Events.create(target)) {
            String view =
                    "SELECT i.id AS incident, e.ms FROM events e JOIN incidents i ON e.at BETWEEN i.began AND i.ended";
            Connection braid = events.braid("braid.view.v", view, "braid.cache.v", "1 hour", "braid.threshold", "0");
            String sql = "SELECT incident, sum(ms) FROM %s GROUP BY 1 ORDER BY 1";

            assertThat(Sql.rows(braid, sql.formatted("braid.views.v")))
                    .hasSize(19)
                    .isEqualTo(Sql.rows(events.own().stock(), sql.formatted("(" + view + ") v")));
            assertThat(whyLive(braid, sql.formatted("braid.views.v"))).isEmpty();
        }
    }

    @Test
    void mistakesAreNamed() throws SQLException {
        try (Database database = Target.H2.database("CREATE TABLE t (id int)")) {
            assertThatThrownBy(() -> database.braid("braid.view.v", "SELECT 1", "braid.cache.v", "10"))
                    .hasMessageContaining("such as 30s, 10m");
            assertThatThrownBy(() -> database.braid("braid.cache.w", "10m")).hasMessageContaining("braid.view.w");
            Connection braid = cached(database, "SELECT * FROM t");

            assertThat(Sql.rows(braid, COUNT)).containsExactly("0");
            assertThat(whyLive(braid, COUNT)).contains("only on connections to PostgreSQL and MySQL");
            assertThatThrownBy(() -> Sql.execute(braid, "REFRESH braid.views.w"))
                    .hasMessageContaining("There is no cached view w");
        }
    }

    private static Connection cached(Database database, String view) throws SQLException {
        return database.braid("braid.view.v", view, "braid.cache.v", "1h");
    }

    /** Empty if a copy is used. */
    private static String whyLive(Connection braid, String sql) throws SQLException {
        try (Statement statement = braid.createStatement()) {
            Sql.rows(statement.executeQuery(sql));
            SQLWarning warning = statement.getWarnings();
            return warning != null && warning.getMessage().startsWith("No copy") ? warning.getMessage() : "";
        }
    }
}
