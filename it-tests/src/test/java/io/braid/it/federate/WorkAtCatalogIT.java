package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.OnMysql;
import io.braid.it.OnServers;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;

/** The user's text runs at a catalog only if each name in it is known to mean the same there. */
class WorkAtCatalogIT {
    private static final String WHOLE = "the whole statement";
    private static final String PEOPLE = "CREATE TABLE people (id int, name varchar(20))";
    private static final String ROWS =
            "INSERT INTO people VALUES (1, 'Jonathan Smith'), (2, 'John Smyth'), (3, 'John Smith')";

    @Test
    void aDeleteHeedsTheSessionsThreshold() throws SQLException {
        try (Database own = Target.POSTGRES.database("CREATE EXTENSION pg_trgm", PEOPLE, ROWS);
                Database other = Target.POSTGRES.database("CREATE EXTENSION pg_trgm", PEOPLE, ROWS)) {
            Connection braid = own.braid("braid.catalog.crm.url", other.url());
            Sql.execute(
                    braid,
                    "SET pg_trgm.similarity_threshold = 0.95",
                    "DELETE FROM people p USING crm.public.people c WHERE c.id = p.id AND c.name % 'Jon Smith'");
            assertThat(Sql.rows(braid, "SELECT count(*) FROM people")).containsExactly("3");
        }
    }

    @Test
    void locksAndNotificationsAreTheOwnSessions() throws SQLException {
        try (Database own = Target.POSTGRES.database();
                Database other = Target.POSTGRES.database(PEOPLE, ROWS)) {
            Connection braid = own.braid("braid.catalog.crm.url", other.url());
            Sql.execute(braid, "LISTEN hired");
            Sql.rows(braid, "SELECT pg_try_advisory_lock(id), pg_notify('hired', name) FROM crm.public.people");
            assertThat(Sql.rows(
                            braid, "SELECT objid FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()"))
                    .containsExactlyInAnyOrder("1", "2", "3");
            assertThat(braid.unwrap(PGConnection.class).getNotifications()).hasSize(3);
        }
    }

    /** Each definition is made in both databases, with a 1 in the own one and a 2 in the other. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT 1 | pg_backend_pid() = pg_backend_pid() AND current_database() = '{own}'
            CREATE FUNCTION lower(varchar) RETURNS text IMMUTABLE LANGUAGE sql AS $$SELECT '#'$$ | lower(name) = '1'
            CREATE FUNCTION octet_length(varchar) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT #' | octet_length(name) = 1
            CREATE FUNCTION gcd(int, text) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT #' | gcd(id, name::text) = 1
            CREATE SCHEMA s; CREATE FUNCTION s.abs(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT #' | s.abs(id) = 1
            CREATE FUNCTION f(int, int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT #'; CREATE OPERATOR @@@ (leftarg = int, rightarg = int, function = f) | (id @@@ 5) = 1
            CREATE DOMAIN short AS varchar(#) | name::short = 'J'
            CREATE DOMAIN short AS varchar(#) | CAST(name AS short) = 'J'
            CREATE DOMAIN short AS varchar(#) | left(name, 1) = short 'Jo'
            CREATE TEXT SEARCH CONFIGURATION mine (parser = default); DO $$BEGIN IF # = 1 THEN ALTER TEXT SEARCH CONFIGURATION mine ADD MAPPING FOR asciiword WITH simple; END IF; END$$ | length(to_tsvector('mine', name)) = 2
            """)
    void aNameMeansWhatItMeansInTheOwnDatabase(String definition, String condition) throws SQLException {
        try (Database own = Target.POSTGRES.database(PEOPLE, ROWS, definition.replace("#", "1"));
                Database other = Target.POSTGRES.database(PEOPLE, ROWS, definition.replace("#", "2"))) {
            String where = " WHERE " + condition.replace("{own}", own.name());
            List<String> expected = Sql.rows(own.stock(), "SELECT count(*) FROM people" + where);
            Connection braid = own.braid("braid.catalog.crm.url", other.url());
            assertThat(expected).containsExactly("3");
            assertThat(Sql.rows(braid, "SELECT count(*) FROM crm.public.people" + where))
                    .isEqualTo(expected);
            assertThat(Sql.rows(
                            braid,
                            "SELECT count(*) FROM crm.public.people JOIN (SELECT id AS i FROM people) o ON i = id"
                                    + where))
                    .isEqualTo(expected);
        }
    }

    @OnMysql
    void aStoredFunctionIsTheOwnDatabases(Target target) throws SQLException {
        String function = "CREATE FUNCTION grade(i int) RETURNS int DETERMINISTIC RETURN ";
        try (Database own = target.database(function + 1);
                Database other = target.database(function + 2, PEOPLE, ROWS)) {
            Connection braid = own.braid("braid.catalog.crm.url", other.url());
            String from = " FROM crm." + other.name() + ".people";
            assertThat(Sql.rows(braid, "SELECT sum(grade(id))" + from)).containsExactly("3");
            Sql.execute(braid, "DO GET_LOCK('" + own.name() + "', 0)");
            assertThat(Sql.explain(braid, "SELECT IS_USED_LOCK('" + own.name() + "')" + from))
                    .doesNotContain(WHOLE);
            assertThat(Sql.explain(braid, "SELECT JSON_OBJECT('id', id), SOUNDEX(name)" + from))
                    .contains(WHOLE);
        }
    }

    @Test
    void builtInFunctionsOfTheirArgumentsStillGoWhole() throws SQLException {
        try (Database own = Target.POSTGRES.database("CREATE EXTENSION citext");
                Database other = Target.POSTGRES.database("CREATE EXTENSION pg_trgm", PEOPLE, ROWS)) {
            Connection braid = own.braid("braid.catalog.crm.url", other.url());
            String query =
                    "SELECT format('%s', n), quote_nullable(name), CAST(id AS double precision), DATE '2025-01-01' FROM crm.public.people, generate_series(1, 2) g(n) WHERE name LIKE 'J%'";
            assertThat(Sql.explain(braid, query)).contains(WHOLE);
            assertThat(Sql.rows(braid, query))
                    .containsExactlyInAnyOrderElementsOf(Sql.rows(other.stock(), query.replace("crm.", "")));
            assertThat(
                            Sql.rows(
                                    braid,
                                    "SELECT oid::regclass, pg_relation_size(oid) > 0 FROM crm.pg_catalog.pg_class WHERE relname = 'people'"))
                    .containsExactly("people|t");
        }
    }

    @OnServers
    void aFunctionThatOnlyTheCatalogHasDoesNotTakeTheSessionsAlong(Target target) throws SQLException {
        try (Database own = target.database();
                Database other = target.database(
                        PEOPLE,
                        ROWS,
                        target.choose(
                                "CREATE FUNCTION grade(int) RETURNS int LANGUAGE sql AS 'SELECT 2'",
                                "CREATE FUNCTION grade(i int) RETURNS int DETERMINISTIC RETURN 2"))) {
            Connection braid = own.braid("braid.catalog.crm.url", other.url());
            String from = " FROM crm." + target.choose("public", other.name()) + ".people WHERE id = 1";
            assertThat(Sql.rows(braid, "SELECT grade(id), now() > '2020-01-01'" + from))
                    .containsExactly(target.choose("2|t", "2|1"));
            for (String ofSession : target.choose(
                    List.of("current_user", "pg_backend_pid()", "pg_try_advisory_lock(1)"),
                    List.of("CURRENT_USER", "@v", "IS_FREE_LOCK('a')", "VERSION()"))) {
                assertThatThrownBy(() -> Sql.rows(braid, "SELECT grade(id), " + ofSession + from))
                        .hasMessageContaining("Only catalog crm could run this statement")
                        .hasMessageContaining("own session");
            }
        }
    }

    @Test
    void otherRulesOfSortingMakeAnotherLocale() throws SQLException {
        Target.assumePostgres(16);
        try (Database admin = Target.POSTGRES.database()) {
            String create = "CREATE DATABASE %s TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'";
            List<String> names = List.of(admin.name() + "_plain", admin.name() + "_ruled");
            try {
                admin.execute(create.formatted(names.get(0)), create.formatted(names.get(1)) + " ICU_RULES '&z < a'");
                Database other = admin.at(JdbcUrl.parse(admin.url()).withDatabase(names.get(1)));
                other.execute("CREATE TABLE t AS SELECT unnest('{a,b}'::text[]) AS s");
                try (Database own = admin.at(JdbcUrl.parse(admin.url()).withDatabase(names.get(0)))) {
                    assertThat(Sql.rows(
                                    own.braid("braid.catalog.crm.url", other.url()),
                                    "SELECT s FROM crm.public.t ORDER BY s"))
                            .containsExactly("a", "b");
                }
            } finally {
                for (String name : names) {
                    admin.execute("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)");
                }
            }
        }
    }
}
