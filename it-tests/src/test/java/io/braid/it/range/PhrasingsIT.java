package io.braid.it.range;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Answer;
import io.braid.it.Database;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.testkit.RangeQuery;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The benchmarks' range joins, on a sample that the server's nested loop can finish. */
class PhrasingsIT {
    private static final Map<Target, Database> DATABASES = new EnumMap<>(Target.class);

    static Stream<Arguments> queries() throws IOException {
        List<Arguments> all = new ArrayList<>();
        for (Target target : List.of(Target.POSTGRES, Target.MYSQL)) {
            for (RangeQuery.Suite suite : RangeQuery.Suite.values()) {
                RangeQuery.all(suite, target.engine()).forEach(query -> all.add(Arguments.of(target, query)));
            }
        }
        return all.stream();
    }

    @BeforeAll
    static void load() throws Exception {
        for (Target target : List.of(Target.POSTGRES, Target.MYSQL)) {
            Database database = target.database(
                    "CREATE TABLE hits (id BIGINT PRIMARY KEY, ip BIGINT, bytes INT, ts "
                            + target.choose("TIMESTAMP", "DATETIME") + ", amount DECIMAL(12, 2), url VARCHAR(9))",
                    "CREATE TABLE geo (ipstart BIGINT, ipend BIGINT, country VARCHAR(2))",
                    insert(
                            "hits",
                            1_000,
                            n -> "%d, %s, NULLIF(%d, 31), '%s', %d * 0.25, NULLIF('/a/%d', '/a/0')"
                                    .formatted(
                                            3 * n,
                                            n == 1 ? "NULL" : 16_777_216 + n * 7919 % 50_021,
                                            n * 31 % 1000,
                                            Timestamp.valueOf(LocalDateTime.of(2024, 12, 31, 23, 0)
                                                    .plusSeconds(7L * n)),
                                            n % 50,
                                            n % 9)),
                    insert(
                            "geo",
                            200,
                            n -> "%d, %d, NULLIF('%s', '')"
                                    .formatted(
                                            16_777_216 + n * 256,
                                            16_777_216 + n * 256 + n % 5 * 70,
                                            List.of("", "US", "FR", "de", "ZZ").get(n % 5))),
                    target.choose("ANALYZE", "ANALYZE TABLE hits, geo"));
            DATABASES.put(target, database);
            RangeQuery.setUp(target.engine(), database.stock());
        }
    }

    @AfterAll
    static void drop() throws SQLException {
        for (Database database : DATABASES.values()) {
            database.close();
        }
    }

    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("queries")
    void givesTheStockRowsAndMetadata(Target target, RangeQuery query) throws SQLException {
        try (Connection stock = DATABASES.get(target).stock();
                Connection braid = DATABASES.get(target).braid("braid.threshold", "0")) {
            String sql = query.sql();
            if (query.writes()) {
                try (PlanLog log = PlanLog.open()) {
                    Sql.execute(braid, sql);
                    assertThat(log.last()).contains("Rewrite ");
                }
                Sql.execute(stock, sql);
                sql = "SELECT * FROM result";
            }
            Answer expected = Answer.of(stock, sql);
            Answer actual = Answer.of(braid, sql);
            assertThat(expected.failed()).as(expected.summary()).isFalse();
            assertThat(Origins.difference(
                            target, actual, expected, query.name().matches(".*(preview|left-join|time-grain)")))
                    .as(actual.plan())
                    .isEmpty();
            if (query.name().equals("zero-row-schema-probe")) {
                assertThat(actual.plan()).contains("RangeJoin: the statement asks for no rows");
            } else {
                assertThat(actual.plan())
                        .containsPattern(
                                query.writes()
                                        ? ""
                                        : query.name().matches("comma-join.*|index-on-the-points")
                                                ? "RangeJoin inner"
                                                : "\nRewrite ");
                assertThat(actual.rows()).isNotEmpty();
            }
        }
    }

    private static String insert(String table, int rows, IntFunction<String> values) {
        return IntStream.rangeClosed(1, rows)
                .mapToObj(values)
                .collect(Collectors.joining("), (", "INSERT INTO " + table + " VALUES (", ")"));
    }
}
