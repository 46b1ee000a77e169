package io.braid.it.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.braid.it.Answer;
import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.Split;
import io.braid.it.Sql;
import io.braid.it.Tally;
import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each setting that can change a value, on the own session, on a catalog's login and on the readers'. */
class SettingsIT {
    private static final int ROWS = 1_200;
    private static final String LONG = "x".repeat(70);
    private static final List<String> TEXTS = Arrays.asList(
            "Zoë",
            "great 👍",
            "",
            "say \"hi\"",
            "it's",
            "a\\b",
            "NULL",
            null,
            "東京",
            "?",
            "ab   ",
            LONG + "1",
            LONG + "2");

    private static final List<String> QUERIES = List.of(
            "SELECT id, s, c, r, f, d, ts, md5(b) FROM {t} WHERE id <= 14 ORDER BY id",
            "SELECT t.id, t.s, char_length(t.s), t.c, char_length(t.c), t.r * 1e0, t.f - 1 FROM {t} t JOIN few ON few.id = t.id ORDER BY 1",
            "SELECT few.id, count(*) FROM few JOIN {t} t ON t.s = few.s GROUP BY few.id ORDER BY 1",
            "SELECT few.id, count(*) FROM few JOIN {t} t ON t.c = few.c AND t.f = few.f GROUP BY few.id ORDER BY 1",
            "SELECT count(*), count(t.s), sum(char_length(t.s)), max(t.f) FROM {t} t LEFT JOIN t own ON own.id = t.id AND own.s <> t.s",
            "SELECT count(*), sum(t.id) / 7 FROM {t} t, few WHERE (t.s <> '' OR t.c = 'ab') AND NOT t.id BETWEEN 5 AND 9",
            "SELECT count(*) FROM {t} t, few WHERE t.s = NULL OR t.s = 'Zoë' OR t.s = 'great 👍' OR t.s LIKE 'a\\_%'",
            "SELECT min(t.id), count(*) FROM {t} t, few WHERE few.id = 1 GROUP BY t.s ORDER BY 1");
    // Between two databases of a kind.
    private static final List<String> OF_POSTGRES = List.of(
            "SELECT t.id, a, cardinality(array_remove(a, NULL)), i, i < '0', x::text, m::text, z FROM {t} t JOIN few ON few.id = t.id ORDER BY 1",
            "SELECT sum(cardinality(array_remove(t.a, NULL))), sum(t.i), max(t.x::text) FROM {t} t JOIN t own ON own.id = t.id AND own.s || t.s > ''",
            "SELECT t.id FROM {t} t, few WHERE t.id = few.id AND t.ts > TIMESTAMP '2024-03-02' + INTERVAL '-1 day 30 hours' AND t.z > '01/02/2024 EST' ORDER BY 1",
            "SELECT id, b, a, i, x::text, z, to_tsvector(s), xmlelement(name b, b)::text FROM {t} WHERE id <= 3 ORDER BY id");
    private static final List<String> OF_MYSQL = List.of(
            "SELECT id, id / 7, week(d), monthname(d), hex(aes_encrypt(id, 'k')), z FROM {t} WHERE id <= 3 ORDER BY id",
            "SELECT group_concat(id ORDER BY id), 'a' = 'A' FROM {t} WHERE id < 20",
            "WITH RECURSIVE n(i) AS (SELECT id FROM {t} WHERE id = 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9) SELECT count(*) FROM n");
    private static final String SCAN = "SELECT {columns} FROM t{hint} WHERE s <> 'Zoë' OR c = 'ab'";

    // Under those modes, a table's definition does not show its engine.
    private static final Pattern READS_ALONE = Pattern.compile(
            "sql_select_limit|sql_auto_is_null|default_collation_for_utf8mb4|sql_mode = '(ANSI|ORACLE)'");

    private static final Map<Target, Database> DATABASES = new EnumMap<>(Target.class);

    @AfterAll
    static void drop() throws SQLException {
        for (Database database : DATABASES.values()) {
            database.close();
        }
    }

    @OnServers
    void everySettingOfTheServerIsClassified(Target target) throws SQLException {
        Settings known = Settings.of(target);
        List<String> unclassified = new ArrayList<>();
        try (Connection stock = database(target).stock()) {
            List<String> rows = Sql.rows(stock, target.choose("SELECT name FROM pg_settings", "SHOW VARIABLES"));
            assertThat(rows).hasSizeGreaterThan(300);
            for (String row : rows) {
                String name = row.split("\\|", 2)[0];
                if (!known.names(name)
                        && !(known.hasStarFor(name)
                                && Answer.of(stock, "SELECT @@session." + name).failed())) {
                    unclassified.add(name);
                }
            }
        }
        assertThat(unclassified)
                .as("Decide what each can change, and add it to resources/settings")
                .isEmpty();
    }

    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("values")
    void theOwnSessionsValueHoldsAcrossDatabases(Target target, Settings.Value value) throws SQLException {
        Database own = database(target);
        assumeTrue(value.isTakenBy(own));
        for (Target other : List.of(Target.POSTGRES, Target.MYSQL)) {
            try (Database connections = own.at(JdbcUrl.parse(own.url()))) {
                compare(target, connections, other, database(other).url(), "SET " + value.assignment());
            }
        }
    }

    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("values")
    void aCatalogsValueChangesNothing(Target target, Settings.Value value) throws SQLException {
        assumeTrue(value.isTakenBy(database(target)));
        String url = loggingInWith(target, value).text();
        for (Target own : List.of(Target.POSTGRES, Target.MYSQL)) {
            try (Database connections =
                    database(own).at(JdbcUrl.parse(database(own).url()))) {
                compare(own, connections, target, url, own.choose("SELECT 1", "DO 1"));
            }
        }
    }

    /** The session has the value and the readers' login lacks it, and then the other way round. */
    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("values")
    void readersHaveTheSessionsValue(Target target, Settings.Value value) throws SQLException {
        Database plain = database(target);
        assumeTrue(value.isTakenBy(plain));
        try (Database set = plain.at(JdbcUrl.parse(plain.url()))) {
            String usual = Sql.rows(
                            set.stock(),
                            target.choose("SELECT quote_literal(current_setting('%s'))", "SELECT QUOTE(@@%s)")
                                    .formatted(value.name()))
                    .get(0);
            compareScans(target, set, "SET " + value.assignment());
            try (Database unset = plain.at(loggingInWith(target, value))) {
                compareScans(
                        target,
                        unset,
                        target.choose(
                                "SELECT set_config('%s', %s, false)".formatted(value.name(), usual),
                                "SET " + value.name() + " = " + usual.replaceFirst("^'(\\d+)'$", "$1")));
            }
        }
    }

    @OnServers
    void aLimitOnRowsDoesNotCutACopy(Target target) throws SQLException {
        String catalog = loggingInWith(Target.MYSQL, new Settings.Value("sql_select_limit", "1000"))
                .text();
        try (Database own = target.database()) {
            Connection braid = own.braid("braid.catalog.other.url", catalog);
            Sql.execute(
                    braid,
                    target.choose("SELECT 1", "SET sql_select_limit = 2"),
                    "CREATE TABLE copy AS SELECT id FROM other."
                            + database(Target.MYSQL).name() + ".t");
            assertThat(Sql.rows(braid, "SELECT count(*) FROM copy")).containsExactly(String.valueOf(ROWS));
            assertThat(Sql.rows(braid, "SELECT id FROM copy")).hasSize(target.choose(ROWS, 2));
        }
    }

    @Test
    void aCatalogsFuzzyIndexLeavesNoRowOut() throws SQLException {
        try (Database own = Target.POSTGRES.database(
                "CREATE TABLE tagged AS SELECT ARRAY[i % 20] AS tags FROM generate_series(1, 40000) i",
                "CREATE INDEX ON tagged USING gin (tags)", "ANALYZE tagged")) {
            Connection braid = own.braid(
                    "braid.catalog.other.url",
                    own.url(),
                    "braid.catalog.other.options",
                    "-c gin_fuzzy_search_limit=10");
            assertThat(Sql.rows(braid, "SELECT count(*) FROM other.public.tagged WHERE tags @> '{1}'"))
                    .containsExactly("2000");
        }
    }

    static Stream<Arguments> values() {
        return Stream.of(Target.POSTGRES, Target.MYSQL)
                .flatMap(target -> Settings.of(target).values().stream().map(value -> Arguments.of(target, value)));
    }

    private static void compare(Target target, Database own, Target other, String catalog, String session)
            throws SQLException {
        Tally tally = new Tally(session);
        Split split = new Split(own, database(other).at(JdbcUrl.parse(catalog)), tally, session);
        String table = "other." + other.choose("public", database(other).name()) + ".t";
        List<String> differences = new ArrayList<>();
        for (String query : Stream.concat(
                        QUERIES.stream(),
                        target == other ? target.choose(OF_POSTGRES, OF_MYSQL).stream() : Stream.empty())
                .toList()) {
            split.compare(query.replace("{t}", "t"), query.replace("{t}", table))
                    .ifPresent(difference -> differences.add(query + " gives " + difference));
        }
        assertThat(differences).as("from %s to %s", target, other).isEmpty();
        assertThat(tally.get("auto: shipped")).isPositive();
    }

    private static void compareScans(Target target, Database database, String setting) throws SQLException {
        Connection stock = database.stock();
        Connection braid = database.braid();
        Sql.execute(stock, setting);
        Sql.execute(braid, setting);
        String scan = SCAN.replace("{columns}", target.choose("id, s, c, r, f, d, ts, b, z, a, i, x, m::text", "*"));
        Answer actual = Answer.of(braid, scan.replace("{hint}", " WITH ('partitionColumn' 'id', 'numPartitions' 2)"));
        assertThat(actual.differenceFrom(Answer.of(stock, scan.replace("{hint}", "")), false))
                .as("%s%n%s", setting, actual.plan())
                .isEmpty();
        if (!READS_ALONE.matcher(setting).find()) {
            assertThat(actual.way()).as("%s%n%s", setting, actual.plan()).isEqualTo("partitioned");
        }
    }

    private static JdbcUrl loggingInWith(Target target, Settings.Value value) throws SQLException {
        JdbcUrl url = Settings.atLogin(target, database(target), List.of(value));
        assumeTrue(Settings.letsStockDriverIn(url), "the stock driver works");
        return url;
    }

    private static Database database(Target target) throws SQLException {
        if (!DATABASES.containsKey(target)) {
            Database database = target.database(
                    target.choose(
                            "CREATE TABLE t (id int PRIMARY KEY, s varchar(80), c char(5), r real, f float8, d date, ts timestamp(6), b bytea, z timestamptz DEFAULT '2024-01-20 12:00+00',"
                                    + " a text[] DEFAULT ARRAY['NULL', NULL], i interval DEFAULT '-1 day +02:03:04', x xml DEFAULT 'no <b>document</b>', m money DEFAULT 1234.5)",
                            "CREATE TABLE t (id int PRIMARY KEY, s varchar(80), c char(5), r float, f double, d date, ts datetime(6), b mediumblob, z timestamp NULL DEFAULT '2024-01-20 12:00:00')"));
            fill(database);
            database.execute(
                    "CREATE TABLE few AS SELECT id, s, c, f FROM t WHERE id <= " + TEXTS.size(),
                    target.choose("ANALYZE", "ANALYZE TABLE t, few"));
            DATABASES.put(target, database);
        }
        return DATABASES.get(target);
    }

    private static void fill(Database database) throws SQLException {
        try (Connection stock = database.stock();
                PreparedStatement insert = stock.prepareStatement(
                        "INSERT INTO t (id, s, c, r, f, d, ts, b) VALUES (?, ?, ?, ?, ?, ?, ?, ?)")) {
            stock.setAutoCommit(false);
            for (int id = 1; id <= ROWS; id++) {
                Object[] row = {
                    id,
                    TEXTS.get(id % TEXTS.size()),
                    id % 3 == 0 ? "ab" : id % 3 == 1 ? "" : "é",
                    16_777_216f + 2 * id,
                    id % 7 + 0.1 + 0.2,
                    LocalDate.of(2022, 12, 30).plusDays(id),
                    LocalDateTime.of(2024, 3, 1, 0, 0, 0).plusHours(3L * id),
                    new byte[] {0, '\\', (byte) id, -1}
                };
                for (int i = 0; i < row.length; i++) {
                    insert.setObject(i + 1, row[i]);
                }
                insert.addBatch();
            }
            insert.executeBatch();
            stock.commit();
        }
    }
}
