package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.braid.it.Database;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.Engine;
import io.braid.testkit.Server;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL's instants on a MySQL connection whose zone has a summer time. The server is its own, as it is taught that zone. */
class TimeZonesIT {
    private static final String ZONE = "America/New_York";
    private static final String SET_ZONE = "SET time_zone = '" + ZONE + "'";

    private static Server server;
    private static Database own;
    private static Database other;

    @BeforeAll
    static void create() throws IOException, SQLException {
        assumeFalse("docker".equals(System.getenv("BRAID_TEST_SERVERS")), "It needs the server's programs");
        ZoneRules rules = ZoneId.of(ZONE).getRules();
        StringJoiner changes = new StringJoiner(", ", "INSERT INTO mysql.time_zone_transition VALUES ", "");
        for (ZoneOffsetTransition next = rules.nextTransition(Instant.EPOCH);
                next.getDateTimeAfter().getYear() < 2038;
                next = rules.nextTransition(next.getInstant())) {
            changes.add("(1, " + next.toEpochSecond() + ", " + (next.isGap() ? 1 : 0) + ")");
        }
        server = Engine.MYSQL.localServer();
        own = Target.MYSQL.databaseOn(
                server,
                "INSERT INTO mysql.time_zone VALUES (1, 'N')",
                "INSERT INTO mysql.time_zone_name VALUES ('" + ZONE + "', 1)",
                "INSERT INTO mysql.time_zone_transition_type VALUES (1, 0, -18000, 0, 'EST'), (1, 1, -14400, 1, 'EDT')",
                changes.toString(),
                "SET time_zone = '+00:00'",
                "CREATE TABLE calls (id INT, at TIMESTAMP(6) NULL)",
                "INSERT INTO calls VALUES (1, '2024-11-03 05:30:00'), (2, '2024-11-03 06:30:00'), (3, '2024-11-03 05:45:00'), (4, NULL)");
        other = Target.POSTGRES.database(
                "CREATE TABLE calls (id int, at timestamptz)",
                "INSERT INTO calls VALUES (1, '2024-11-03 05:30+00'), (2, '2024-11-03 06:30+00'), (3, '2024-11-03 05:45+00'), (4, NULL)",
                "CREATE TABLE far AS SELECT generate_series(timestamptz '2036-01-01 12:00+00', '2066-01-01', '1 day') AS at"
                        + " UNION ALL VALUES (timestamptz '1965-07-01 12:00+00'), ('1965-01-01 12:00+00'), ('2400-03-12 12:00+00'), ('9999-12-31 12:00+00')");
    }

    @AfterAll
    static void drop() throws IOException, SQLException {
        if (server != null) {
            other.close();
            own.close();
            server.close();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(DISTINCT at) FROM ~calls",
                "SELECT id FROM ~calls ORDER BY at",
                "SELECT id, CONCAT(at) FROM (SELECT * FROM ~calls ORDER BY 2 DESC LIMIT 1) q",
                "SELECT count(*) FROM (SELECT DISTINCT at FROM ~calls) q",
                "SELECT min(id), count(*) FROM ~calls GROUP BY at ORDER BY 1",
                "SELECT id, UNIX_TIMESTAMP(at) FROM ~calls ORDER BY id",
                "SELECT c.id, o.id FROM ~calls c JOIN calls o ON UNIX_TIMESTAMP(o.at) = UNIX_TIMESTAMP(c.at) ORDER BY 1, 2"
            })
    void twoInstantsOfOneLocalTimeStayTwo(String query) throws SQLException {
        try (Connection stock = own.stock()) {
            Sql.execute(stock, SET_ZONE);
            for (String threshold : List.of("0", "50000")) {
                assertThat(rows(query, "braid.threshold", threshold))
                        .isEqualTo(Sql.rows(stock, query.replace("~", "")));
            }
        }
    }

    @Test
    void aWriteStoresWhatItWouldFromAnOwnTable() throws SQLException {
        try (Connection braid = own.braid("braid.catalog.pg.url", other.url())) {
            Sql.execute(
                    braid,
                    SET_ZONE,
                    "CREATE TABLE copied LIKE calls",
                    "INSERT INTO copied SELECT * FROM pg.public.calls",
                    "CREATE TABLE expected LIKE calls",
                    "INSERT INTO expected SELECT * FROM calls");
            assertThat(Sql.rows(braid, "SELECT id, UNIX_TIMESTAMP(at) FROM copied"))
                    .containsExactlyInAnyOrderElementsOf(
                            Sql.rows(braid, "SELECT id, UNIX_TIMESTAMP(at) FROM expected"));
        }
    }

    @Test
    void withNoTemporaryTableOnlyWhatNeedsTheInstantIsRefused() throws SQLException {
        String[] none = {"braid.disable", "temporaryTables"};
        assertThat(rows("SELECT HOUR(at), count(*) FROM ~calls WHERE at > '2024-01-01' GROUP BY HOUR(at)", none))
                .containsExactly("1|3");
        assertThat(rows("SELECT count(DISTINCT at) FROM ~far", none)).containsExactly("10962");
        assertThatThrownBy(() -> rows("SELECT count(DISTINCT at) FROM ~calls", none))
                .isInstanceOf(SQLFeatureNotSupportedException.class)
                .hasMessageContainingAll("calls", "at", "time_zone");
    }

    @Test
    void yearsThatTheServerDoesNotKnowHaveTheirSummers() throws SQLException {
        try (Connection stock = other.stock()) {
            assertThat(rows("SELECT DATE_FORMAT(at, '%Y-%m-%d %H') FROM ~far ORDER BY at"))
                    .isEqualTo(Sql.rows(
                            stock,
                            "SELECT to_char(at AT TIME ZONE '" + ZONE + "', 'YYYY-MM-DD HH24') FROM far ORDER BY at"));
        }
    }

    private static List<String> rows(String query, String... properties) throws SQLException {
        List<String> all = new ArrayList<>(List.of("braid.catalog.pg.url", other.url()));
        all.addAll(List.of(properties));
        try (Connection braid = own.braid(all.toArray(String[]::new))) {
            Sql.execute(braid, SET_ZONE);
            return Sql.rows(braid, query.replace("~", "pg.public."));
        }
    }
}
