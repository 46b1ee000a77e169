package io.braid.it.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.braid.it.Activity;
import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.Orders;
import io.braid.it.Outcome;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Wherever a row is copied, every getter gives for every type what the vendor's own result gives. */
class CopiedRowsIT {
    private static final String ALONE = "braid.parallelism=1";

    /** Each query has the sample columns first, and a {@code position} that is positive in the rows to compare. */
    private enum Route {
        STREAMED(ALONE, "\nScan ", "SELECT s.*, id AS position FROM samples s"),
        PREPARED(ALONE, "\nScan ", "SELECT s.*, id AS position FROM samples s WHERE id > ?"),
        PARTITIONED(
                "braid.table.samples.numPartitions=2&braid.table.samples.partitionColumn=id",
                "Partitions: 2",
                "SELECT s.*, id AS position FROM samples s"),
        // The first rows fill the memory, so that the rest go to the file.
        SPOOLED(ALONE + "&braid.memoryLimit=1MB", "\nScan ", """
                SELECT s.*, i - 8 AS position, REPEAT('x', 600000) AS ballast
                FROM %s LEFT JOIN samples s ON id = i - 8 ORDER BY i""".formatted(Orders.numbers(8 + SampleTable.ROWS))),
        POINTS(
                ALONE,
                "RangeJoin inner",
                "SELECT s.*, id AS position FROM samples s JOIN spans ON id BETWEEN lo AND hi WHERE lo > ?"),
        RANGES(
                ALONE,
                "RangeJoin inner",
                "SELECT s.*, lo AS position FROM samples s JOIN spans ON lo BETWEEN id AND id"),
        UNMATCHED(ALONE, "RangeJoin outer", """
                SELECT s.*, lo AS position FROM spans LEFT JOIN samples s ON hi BETWEEN id AND id WHERE lo = 9""");

        final String properties;
        final String plan;
        final String sql;

        Route(String properties, String plan, String sql) {
            this.properties = properties;
            this.plan = plan;
            this.sql = sql;
        }
    }

    private record Answers(String metadata, Map<String, String> values) {}

    static Stream<Arguments> drivers() {
        return Stream.of(
                arguments(Target.POSTGRES, "binaryTransfer=true"),
                arguments(Target.MYSQL, "useServerPrepStmts=false"),
                arguments(Target.MYSQL, "useServerPrepStmts=true"),
                arguments(
                        Target.MYSQL,
                        "zeroDateTimeBehavior=CONVERT_TO_NULL&tinyInt1isBit=false&padCharsWithSpace=true"),
                arguments(Target.MARIADB, "useServerPrepStmts=false"));
    }

    @ParameterizedTest
    @MethodSource("drivers")
    void everyGetterAgreesOnEveryRoute(Target target, String vendorProperties) throws Exception {
        SampleTable table = new SampleTable(target);
        SoftAssertions softly = new SoftAssertions();
        try (Database database = table.create(
                "CREATE TABLE spans (lo INT, hi INT)",
                "INSERT INTO spans VALUES (1, 1), (2, 2), (3, 3), (4, 4), (9, 9)")) {
            for (Route route : Route.values()) {
                try (Connection stock = database.stock(pairs(vendorProperties));
                        Connection braid =
                                database.braid(pairs(vendorProperties + "&braid.threshold=0&" + route.properties));
                        PlanLog log = PlanLog.open()) {
                    Answers expected = read(stock, route, table.types());
                    Answers actual = read(braid, route, table.types());
                    if (route == Route.UNMATCHED) {
                        // No row of the vendor's lies behind these NULLs, so a getter that it refuses gives NULL too.
                        expected.values.replaceAll(
                                (getter, value) -> value.matches("throws .*|.*SQLXML.*") ? "NULL null" : value);
                    }

                    softly.assertThat(log.last()).as("the plan of %s", route).contains(route.plan);
                    softly.assertThat(actual.metadata.lines())
                            .as("the metadata of %s", route)
                            .containsExactlyElementsOf(expected.metadata.lines().toList());
                    softly.assertThat(differences(expected.values, actual.values))
                            .as("the values of %s", route)
                            .isEmpty();
                }
            }
        }
        softly.assertAll();
    }

    /** A getter that had to ask the server about a type would wait for the stream, or end it. */
    @OnServers
    void noGetterNeedsTheConnectionThatIsStreaming(Target target) throws Exception {
        SampleTable table = new SampleTable(target);
        String sql = "SELECT s.*, REPEAT('x', 10000) FROM samples s, " + Orders.numbers(5_000) + " WHERE id = 1";
        try (Database database = table.create();
                Statement statement = database.braid("braid.threshold", "0").createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            Activity activity = new Activity(target, database);
            assertThat(result.next()).isTrue();

            Sql.metadata(result.getMetaData());
            for (int column = 1; column <= table.types().size(); column++) {
                Getters.content(result.getObject(column));
            }

            assertThat(activity.running()).hasSize(1);
        }
    }

    /** Connector/J reads a UUID rightly only from a row that has no large column, so the samples cannot show this. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL"})
    void aUuidIsReadFromItsOwnColumn(Target target) throws SQLException {
        UUID uuid = UUID.fromString("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11");
        String value = target.choose("'%s'::uuid", "UNHEX('%s')")
                .formatted(uuid.toString().replace("-", ""));
        try (Database database = target.database("CREATE TABLE tokens AS SELECT 1 AS id, " + value + " AS token")) {
            String sql = "SELECT id, token FROM tokens";
            Sql.Reader<UUID> getter = result -> result.next() ? result.getObject(2, UUID.class) : null;

            assertThat(Sql.query(database.braid("braid.threshold", "0"), sql, getter))
                    .isEqualTo(Sql.query(database.stock(), sql, getter))
                    .isEqualTo(uuid);
        }
    }

    /** pgjdbc has by then prepared the text at the server, and asks for its rows in binary. */
    @Test
    void aTextThatPgjdbcHasOftenRunIsStillCopiedRightly() throws SQLException {
        try (Database database = Orders.in(Target.POSTGRES, 10)) {
            Connection braid = database.braid("braid.threshold", "0", "braid.parallelism", "1");
            String sql = "SELECT id, weight, placed, note::bytea FROM orders WHERE id > ?";
            try (PreparedStatement forwarded =
                    braid.prepareStatement(sql, ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY)) {
                forwarded.setInt(1, 0);
                for (int run = 0; run < 7; run++) {
                    forwarded.executeQuery().close();
                }
            }

            for (int run = 0; run < 7; run++) {
                Outcome.sameAs(database.stock(), braid, sql, 0).assertRan("\nScan ");
            }
        }
    }

    private static Answers read(Connection connection, Route route, List<String> types) throws Exception {
        if (!route.sql.contains("?")) {
            try (Statement statement = connection.createStatement()) {
                return read(statement.executeQuery(route.sql), route, types);
            }
        }
        try (PreparedStatement statement = connection.prepareStatement(route.sql)) {
            statement.setInt(1, 0);
            return read(statement.executeQuery(), route, types);
        }
    }

    private static Answers read(ResultSet result, Route route, List<String> types) throws Exception {
        if (route == Route.SPOOLED) {
            assertThat(result.getStatement().getConnection().isValid(10)).isTrue();
        }
        Map<String, String> values = new TreeMap<>();
        while (result.next()) {
            int position = result.getInt("position");
            if (position > 0) {
                Getters.of(result, types).forEach((getter, value) -> values.put(getter + " in row " + position, value));
            }
        }
        assertThat(values).isNotEmpty();
        return new Answers(Sql.metadata(result.getMetaData()), values);
    }

    private static List<String> differences(Map<String, String> expected, Map<String, String> actual) {
        return Stream.concat(expected.keySet().stream(), actual.keySet().stream())
                .distinct()
                .filter(key -> !String.valueOf(expected.get(key)).equals(actual.get(key)))
                .map(key -> "%n%s: expected <%s> but was <%s>".formatted(key, expected.get(key), actual.get(key)))
                .toList();
    }

    private static String[] pairs(String properties) {
        return properties.split("[&=]", -1);
    }
}
