package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.braid.it.Sql;
import io.braid.it.Target;
import java.io.ByteArrayInputStream;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** JDBC works on a statement across databases as on any other, wherever it is joined. */
class JdbcAcrossIT {
    private static final String JOIN = "SELECT p.id, p.born FROM orders o JOIN crm.people p ON p.id = o.person";
    private static final Map<Target, TwoDatabases> DATABASES = new EnumMap<>(Target.class);

    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @CsvSource({"POSTGRES, server", "POSTGRES, local", "MYSQL, server", "MYSQL, local", "MARIADB, local", "H2, auto"})
    private @interface EachWay {}

    @AfterAll
    static void drop() throws SQLException {
        for (TwoDatabases databases : DATABASES.values()) {
            databases.close();
        }
    }

    @EachWay
    void aTargetTypeConvertsTheValue(Target target, String joinAt) throws SQLException {
        try (Connection braid = braid(target, joinAt);
                PreparedStatement statement = braid.prepareStatement(JOIN + " WHERE p.born = ? AND p.id = ?")) {
            assertThat(statement.getMetaData().getColumnType(2)).isEqualTo(Types.DATE);
            // MariaDB's driver sends a Timestamp whole, whatever the type.
            statement.setObject(
                    1,
                    target == Target.MARIADB ? Date.valueOf("2001-02-03") : Timestamp.valueOf("2001-02-03 10:11:12"),
                    Types.DATE);
            statement.setObject(2, "7", Types.INTEGER);
            assertThat(Sql.rows(statement.executeQuery())).containsExactly("7|2001-02-03");
        }
    }

    @EachWay
    void aCalendarGivesTheZone(Target target, String joinAt) throws SQLException {
        Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
        long midnight = LocalDate.of(2001, 2, 3)
                .atStartOfDay(ZoneId.of("Asia/Tokyo"))
                .toInstant()
                .toEpochMilli();
        try (Connection braid = braid(target, joinAt);
                PreparedStatement statement = braid.prepareStatement(JOIN + " WHERE p.born = ?")) {
            statement.setDate(1, new Date(midnight), tokyo);
            ResultSet result = statement.executeQuery();
            assertThat(result.next()).isTrue();
            assertThat(result.getDate(2, tokyo)).isEqualTo(new Date(midnight));
        }
    }

    @EachWay
    void aResultScrolls(Target target, String joinAt) throws SQLException {
        try (Connection braid = braid(target, joinAt);
                Statement statement =
                        braid.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY)) {
            ResultSet result = statement.executeQuery(JOIN + " ORDER BY 1 DESC");
            assertThat(result.getType()).isEqualTo(ResultSet.TYPE_SCROLL_INSENSITIVE);
            assertThat(Sql.rows(result)).hasSize(3_000);
            assertThat(result.isAfterLast()).isTrue();
            List<String> seen = new ArrayList<>();
            for (Callable<Boolean> move : List.<Callable<Boolean>>of(
                    result::previous,
                    result::first,
                    result::previous,
                    result::next,
                    () -> result.absolute(-2),
                    () -> result.relative(-98),
                    result::next,
                    result::last)) {
                seen.add(assertDoesNotThrow(move::call) ? result.getRow() + ":" + result.getInt("id") : "none");
            }
            assertThat(seen)
                    .containsExactly("3000:1", "1:3000", "none", "1:3000", "2999:2", "2901:100", "2902:99", "3000:1");
        }
    }

    @EachWay
    void aPlainExplainGivesAPlan(Target target, String joinAt) throws SQLException {
        try (Connection braid = braid(target, joinAt)) {
            assertThat(String.join("\n", Sql.rows(braid, "EXPLAIN " + JOIN)))
                    .containsPattern("(?i)orders|\\bo\\b|no matching");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"server", "local"})
    void anArrayIsSetAndRead(String joinAt) throws SQLException {
        try (Connection braid = braid(Target.POSTGRES, joinAt);
                PreparedStatement statement =
                        braid.prepareStatement("EXPLAIN ANALYZE FORMATTED " + JOIN + " WHERE p.id = ANY (?)")) {
            statement.setArray(1, braid.createArrayOf("int4", new Integer[] {7, 9}));
            assertThat(Sql.rows(statement.executeQuery()))
                    .anyMatch(line -> line.contains("IN (7, 9)"))
                    .anyMatch(line -> line.contains("Rows: 2,"));
            Sql.execute(braid, "CREATE TEMPORARY TABLE lists AS SELECT 7 AS id, ARRAY[1, 2] AS list");
            Object list = Sql.query(
                    braid,
                    "SELECT list FROM lists JOIN crm.people USING (id)",
                    result -> result.next() ? result.getArray(1).getArray() : null);
            assertThat((Integer[]) list).containsExactly(1, 2);
        }
    }

    @Test
    void parametersAreDescribedAndMayBeStreams() throws SQLException {
        try (Connection braid = braid(Target.POSTGRES, "auto");
                PreparedStatement statement =
                        braid.prepareStatement(JOIN + " WHERE p.born > ? AND convert_to(p.name, 'UTF8') = ?")) {
            assertThat(statement.getParameterMetaData().getParameterType(1)).isEqualTo(Types.DATE);
            statement.setDate(1, Date.valueOf("2001-01-01"));
            statement.setBinaryStream(2, new ByteArrayInputStream("secret 7".getBytes(StandardCharsets.UTF_8)), 8);
            assertThat(Sql.rows(statement.executeQuery())).containsExactly("7|2001-02-03");
        }
    }

    private static Connection braid(Target target, String joinAt) throws SQLException {
        if (!DATABASES.containsKey(target)) {
            DATABASES.put(target, TwoDatabases.create(target));
        }
        return DATABASES.get(target).braid("braid.joinAt", joinAt);
    }
}
