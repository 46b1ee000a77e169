package io.braid.it.range;

import io.braid.it.Answer;
import io.braid.it.Database;
import io.braid.it.Sql;
import io.braid.it.Tally;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each phrasing against the source's own nested loop, over hostile values and in every place where a join can stand. */
class GeneratedPhrasingsIT {
    private static final int ROUNDS = Integer.getInteger("phrasings.rounds", 1);
    private static final List<String> JOINS = List.of(
            "SELECT p.id, r.id + 0 FROM points p JOIN ranges r ON %s",
            "SELECT p.id, r.id + 0 FROM points p LEFT JOIN ranges r ON %s",
            "SELECT p.id, r.id + 0 FROM ranges r LEFT JOIN points p ON (%s) AND p.k <> 2",
            "SELECT p.id, r.id + 0 FROM points p JOIN ranges r USING (k) WHERE %s",
            "SELECT p.id FROM points p WHERE NOT EXISTS (SELECT 1 FROM ranges r WHERE r.id > 40 AND (%s))",
            "SELECT p.id, (SELECT SUM(r.id) FROM ranges r WHERE r.k = p.k AND (%s)) AS n FROM points p");
    private static final List<String> DISGUISED = List.of(
            "SELECT p.id, r.id + 0 AS n FROM points p LEFT JOIN ranges r ON %s",
            "SELECT k, p.id, r.id + 0 AS n FROM points p JOIN ranges r USING (k) WHERE %s",
            "SELECT k, p.id FROM points p NATURAL JOIN ranges r WHERE %s",
            "SELECT p.id FROM points p WHERE EXISTS (SELECT 1 FROM ranges r WHERE r.id > 40 AND (%s))");
    private static final String IN_ANOTHER_ORDER =
            "SELECT p.id, (SELECT r.id FROM ranges r WHERE r.lo <= p.x ORDER BY r.k, r.id DESC LIMIT 1) AS n FROM points p";
    private static final List<String> LOOKUPS = List.of(
            "SELECT p.id, (SELECT r.id FROM ranges r WHERE r.lo <= p.x ORDER BY r.lo DESC, r.id LIMIT 1) AS n FROM points p",
            "SELECT p.id, (SELECT r.id AS n FROM ranges r WHERE p.x < r.lo AND r.k = p.k AND r.id <> 7 ORDER BY lo, n DESC LIMIT 1) AS n FROM points p",
            "SELECT p.id, (SELECT r.id FROM ranges r WHERE r.lo < p.x AND r.hi = p.y ORDER BY r.lo DESC, r.id DESC LIMIT 1) AS n FROM points p");
    private static final String BY_MAXIMUM =
            "SELECT p.id, r.id FROM points p JOIN ranges r ON r.k = p.k AND r.lo = (SELECT MAX(o.lo) FROM ranges o WHERE o.k = p.k AND o.lo <= p.x)";
    private static final List<String> FIRST_MATCHES = List.of(
            "SELECT * FROM (SELECT p.id, r.id + 0 AS found, ROW_NUMBER() OVER (PARTITION BY p.id ORDER BY r.lo DESC, r.id) AS n FROM points p JOIN ranges r ON r.lo <= p.x) t WHERE n = 1",
            "WITH t AS (SELECT p.k, r.id + 0 AS found, row_number() OVER (PARTITION BY p.k, p.id % 40 ORDER BY r.lo, p.id, r.id DESC) n FROM points p LEFT JOIN ranges r ON r.k = p.k AND r.lo > p.x AND r.id <> 7) SELECT k, found FROM t WHERE t.n < 2",
            "SELECT p.id, MAX(NULLIF(r.id % 9, 4)) AS found FROM points p, ranges r WHERE r.lo < p.x AND r.k = p.k GROUP BY p.id HAVING MAX(NULLIF(r.id % 9, 4)) > 1",
            "SELECT p.id, (SELECT MIN(NULLIF(r.id, 1)) FROM ranges r WHERE k = p.k AND lo >= x) AS found FROM points p");
    private static final String DISTINCT_ON =
            "SELECT DISTINCT ON (p.id) p.id, r.id + 0 FROM ranges r RIGHT JOIN points p ON r.lo <= p.x ORDER BY 1, r.lo DESC NULLS LAST, r.id";

    private static final List<String> LATERALS = List.of(
            "SELECT p.id, n FROM points p LEFT JOIN LATERAL (SELECT r.id AS n FROM ranges r WHERE lo >= x ORDER BY lo, r.id FETCH FIRST ROW ONLY) l ON true",
            "SELECT p.id, l.id FROM points p, LATERAL (SELECT r.id FROM ranges r WHERE x BETWEEN lo AND hi) l");

    static Stream<Arguments> phrasings() {
        return Stream.of(Target.POSTGRES, Target.MYSQL)
                .flatMap(target -> Phrasing.all(target).stream().map(phrasing -> Arguments.of(target, phrasing)));
    }

    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("phrasings")
    void losesNoRow(Target target, Phrasing phrasing) throws SQLException {
        Random random = new Random(phrasing.toString().hashCode());
        Tally tally = new Tally(target + " " + phrasing);
        try (Database database = target.database(
                "CREATE TABLE points (id INT PRIMARY KEY, k INT, x %1$s, y %1$s)".formatted(phrasing.pointType()),
                "CREATE TABLE ranges (id INT PRIMARY KEY, k INT, lo %1$s, hi %1$s)".formatted(phrasing.rangeType()))) {
            Connection stock = database.stock();
            Connection braid = database.braid("braid.threshold", "0");
            for (Connection connection : List.of(stock, braid)) {
                Sql.execute(
                        connection,
                        target.choose(
                                "SET TIME ZONE 'Europe/Berlin'; SET jit = off",
                                "SET sql_mode = 'ALLOW_INVALID_DATES'"));
            }
            for (int round = 0; round < ROUNDS; round++) {
                fill(target, stock, "points", 400, phrasing, random);
                fill(target, stock, "ranges", 50, phrasing, random);
                for (String sql : statements(target, phrasing, random)) {
                    Answer expected = Answer.of(stock, sql);
                    Answer actual = Answer.of(braid, sql);
                    tally.count(expected.failed() ? "failed as typed" : actual.way());
                    if (!expected.failed()) {
                        Origins.difference(target, actual, expected, false)
                                .ifPresent(difference -> tally.fault(sql, difference));
                        if (!actual.way().equals("rewritten")
                                && !actual.plan()
                                        .matches(
                                                "(?s).*(as typed may spare|SQLState 22|another collation|time of another type).*")) {
                            tally.fault(sql, "no rewrite: " + actual.plan());
                        }
                    }
                }
                try (Disguise disguise = new Disguise(target, database, random)) {
                    for (String condition : phrasing.conditions()) {
                        if (random.nextInt(4) == 0) {
                            disguise.check(
                                    DISGUISED
                                            .get(random.nextInt(DISGUISED.size()))
                                            .formatted(condition),
                                    tally);
                        }
                    }
                }
            }
        }
        tally.conclude("rewritten");
    }

    private static List<String> statements(Target target, Phrasing phrasing, Random random) {
        List<String> all = new ArrayList<>();
        phrasing.conditions()
                .forEach(condition ->
                        all.add(JOINS.get(random.nextInt(JOINS.size())).formatted(condition)));
        if (phrasing.lookups()) {
            all.addAll(LOOKUPS);
            all.addAll(List.of(BY_MAXIMUM, IN_ANOTHER_ORDER));
            all.addAll(FIRST_MATCHES);
            all.addAll(target == Target.POSTGRES ? List.of(DISTINCT_ON) : List.of());
            if (phrasing.pointType().equals(phrasing.rangeType())
                    && phrasing.pointType().matches("(?i)numeric|date.*|timestamp")) {
                // These read no stored table.
                Stream.concat(
                                LOOKUPS.stream(),
                                Stream.of(BY_MAXIMUM, LOOKUPS.get(0).replace(" AS n FROM points", " FROM points")))
                        .forEach(sql -> all.add("WITH some_ranges AS (SELECT * FROM ranges WHERE id <> 9) "
                                + sql.replace("ranges", "some_ranges")));
                all.addAll(
                        target == Target.POSTGRES
                                ? List.of(LATERALS.get(0).replace("ranges", "(SELECT * FROM ranges)"))
                                : List.of());
            }
            all.addAll(target == Target.POSTGRES || Target.hasOracleMysql() ? LATERALS : List.of());
        }
        return all;
    }

    private static void fill(
            Target target, Connection connection, String table, int rows, Phrasing phrasing, Random random)
            throws SQLException {
        Supplier<String> value = () -> {
            String text = phrasing.values().get(random.nextInt(phrasing.values().size()));
            return random.nextInt(12) == 0 ? "NULL" : "'" + target.choose(text, text.replace("\\", "\\\\")) + "'";
        };
        Sql.execute(
                connection,
                "DELETE FROM " + table,
                IntStream.rangeClosed(1, rows)
                        .mapToObj(id ->
                                "(" + id + ", " + random.nextInt(3) + ", " + value.get() + ", " + value.get() + ")")
                        .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", "")),
                target.choose("ANALYZE ", "ANALYZE TABLE ") + table);
    }
}
