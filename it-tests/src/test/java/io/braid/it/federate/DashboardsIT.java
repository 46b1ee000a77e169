package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.driver.cache.CachedViews;
import io.braid.it.Answer;
import io.braid.it.Database;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A BI tool's queries read only a range of a catalog's table, its groups or its first rows. Each line has the most rows to read, and a query. */
class DashboardsIT {
    private static final String ON_BOTH = """
            300 SELECT count(*) FROM app.events e, period p WHERE e.at >= p.first_day AND e.at < p.next_day
            300 SELECT id FROM app.events WHERE at > (SELECT max(ended) FROM incidents)
            300 WITH p AS (SELECT DATE '2025-06-01' AS a, DATE '2025-06-08' AS b) SELECT e.id FROM app.events e JOIN p ON e.day BETWEEN p.a AND p.b
            0 SELECT id FROM app.events WHERE at > (SELECT ended FROM incidents WHERE id = 7)
            40 SELECT i.id, e.id FROM incidents i LEFT JOIN app.events e ON e.at BETWEEN i.began AND i.ended WHERE i.id IN (3, 7, 15)
            40 SELECT id FROM app.events e WHERE EXISTS (SELECT 1 FROM incidents i WHERE i.id < 3 AND e.at BETWEEN i.began AND i.ended)
            3000 SELECT id FROM app.events e WHERE NOT EXISTS (SELECT 1 FROM incidents i WHERE i.id < 3 AND e.at BETWEEN i.began AND i.ended)
            3000 SELECT e.id, i.id FROM app.events e LEFT JOIN incidents i ON e.at BETWEEN i.began AND i.ended
            3000 SELECT id FROM app.events WHERE at > (SELECT max(ended) FROM incidents) OR ms = 5
            20 SELECT id FROM app.events WHERE CAST(at AS date) = DATE '2025-03-09'
            0 SELECT id FROM app.events WHERE extract(year FROM at) = 2024
            200 SELECT id FROM app.events WHERE at + INTERVAL '30' DAY >= '2026-01-10'
            71 SELECT a.segment, count(*), count(e.ms), sum(e.price), sum(a.fee), min(e.at) FROM app.events e JOIN accounts a ON a.id = e.account GROUP BY 1
            71 SELECT a.id, count(*), count(e.id), sum(e.ms), sum(a.fee) FROM accounts a LEFT JOIN app.events e ON a.id = e.account AND e.ms > 99 GROUP BY 1
            71 SELECT a.segment, count(*), count(a.id), avg(e.ms), avg(a.fee) FROM app.events e LEFT JOIN accounts a ON a.id = e.account GROUP BY 1
            71 SELECT count(*), sum(e.ms) FROM app.events e JOIN accounts a ON a.id = e.account WHERE a.id < 0
            3000 SELECT a.segment, sum(100 % (e.account - 65)), sum(e.ms * e.ms) FROM app.events e JOIN accounts a ON a.id = e.account GROUP BY 1
            71 SELECT DISTINCT a.segment FROM app.events e JOIN accounts a ON a.id = e.account
            71 SELECT segment, count(DISTINCT account), sum(ms / 1000.0) FROM braid.views.used GROUP BY 1
            450 SELECT segment, sum(CASE WHEN kind = 'error' THEN 1 ELSE 0 END), count(*) FROM braid.views.used GROUP BY 1
            950 SELECT extract(month FROM at), count(DISTINCT account) FROM braid.views.used GROUP BY 1
            71 SELECT segment, count(*), rank() OVER (ORDER BY count(*), segment) FROM braid.views.used GROUP BY 1
            5 SELECT account, count(*) FROM app.events GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3 OFFSET 2
            1 SELECT count(DISTINCT account), count(DISTINCT ms), sum(ms) FROM app.events
            71 SELECT account, count(DISTINCT ms) FROM app.events GROUP BY 1 HAVING count(*) > 43 ORDER BY 1 LIMIT 3
            """;
    private static final String ON_POSTGRES = """
            300 SELECT id FROM app.events WHERE at >= now() - (now() - timestamptz '2025-12-01')
            300 SELECT id FROM app.events WHERE at >= first_day() AND at < first_day() + 30
            300 SELECT id FROM app.events WHERE date_trunc('month', at) = '2025-11-01'
            300 SELECT id FROM app.events WHERE date_trunc('week', seen) IN ('2025-03-03', '2025-10-27')
            60 SELECT id FROM app.events WHERE (seen AT TIME ZONE 'Asia/Kathmandu')::date = '2025-11-02'
            60 SELECT id FROM app.events WHERE seen::date = '2025-03-09'
            12 SELECT date_trunc('month', at), count(*) FROM app.events GROUP BY 1
            365 SELECT to_char(at, 'YYYY-MM'), date_trunc('week', at), avg(price) FROM app.events GROUP BY 1, 2
            3000 SELECT date_trunc('day', seen), extract(hour FROM seen AT TIME ZONE 'Asia/Kathmandu'), count(*) FROM app.events GROUP BY 1, 2
            450 SELECT segment, kind, count(*), grouping(kind), sum(ms) FILTER (WHERE price > 3) FROM braid.views.used GROUP BY ROLLUP (1, 2)
            71 SELECT a.segment, count(*), sum(e.ms) FROM app.events e FULL JOIN accounts a ON a.id = e.account GROUP BY 1
            650 SELECT kind, percentile_cont(0.9) WITHIN GROUP (ORDER BY ms), percentile_disc(0.37) WITHIN GROUP (ORDER BY ms) FROM app.events GROUP BY 1
            3000 SELECT account, percentile_cont(0.9) WITHIN GROUP (ORDER BY ms), percentile_disc(0) WITHIN GROUP (ORDER BY price) FROM braid.views.used GROUP BY 1
            0 SELECT percentile_cont(.5) WITHIN GROUP (ORDER BY ms), count(*) FROM app.events WHERE id < 0
            102 SELECT stddev(ms), mode() WITHIN GROUP (ORDER BY ms), count(*) FROM app.events
            """;
    private static final String ON_MYSQL = """
            300 SELECT id FROM app.events WHERE at >= now() - INTERVAL datediff(current_date, '2025-12-01') DAY - INTERVAL time_to_sec(current_time) SECOND
            300 SELECT id FROM app.events WHERE date_format(at, '%Y-%m') = '2025-11'
            60 SELECT id FROM app.events WHERE date(convert_tz(at, '+00:00', '-05:00')) = '2025-05-01'
            12 SELECT date_format(at, '%Y-%m-01'), count(*) FROM app.events GROUP BY 1
            3000 SELECT date(seen), hour(seen), count(*) FROM app.events GROUP BY 1, 2
            71 SELECT segment, count(*), sum(ms) FROM braid.views.used GROUP BY segment WITH ROLLUP
            450 SELECT segment, sum(kind = 'ERROR'), sum(if(kind LIKE 'v%', 2, 0.5)) FROM braid.views.used GROUP BY 1
            """;
    private static final String USED = "SELECT e.*, a.segment FROM app.events e JOIN accounts a ON a.id = e.account";
    private static final String LAST_READ =
            "SELECT catalog_rows FROM braid.runtime.queries ORDER BY id DESC LIMIT 1 OFFSET 1";

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL", "MARIADB"})
    void readsLittleAndGivesTheOwnServersAnswer(Target target) throws SQLException {
        try (Events events = create(target)) {
            Connection stock = zoned(events.own().stock(), target);
            Connection braid = zoned(
                    events.braid("braid.view.used", USED, "braid.threshold", "0", "braid.joinAt", "server"), target);
            SoftAssertions softly = new SoftAssertions();
            for (String line : cases(target)) {
                String sql = line.split(" ", 2)[1];
                softly.assertThat(difference(braid, sql, stock)).as(sql).isEmpty();
                softly.assertThat(Long.parseLong(Sql.rows(braid, LAST_READ).get(0)))
                        .as(sql)
                        .isLessThanOrEqualTo(Long.parseLong(line.split(" ", 2)[0]));
            }
            softly.assertAll();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL", "MARIADB"})
    void aCopyGivesTheSameAnswers(Target target) throws SQLException {
        try (Events events = create(target)) {
            Connection stock = zoned(events.own().stock(), target);
            Connection braid = zoned(
                    events.braid(
                            "braid.view.events",
                            "SELECT * FROM app.events",
                            "braid.cache.events",
                            "1h",
                            "braid.view.used",
                            USED,
                            "braid.cache.used",
                            "1h",
                            "braid.threshold",
                            "0"),
                    target);
            SoftAssertions softly = new SoftAssertions();
            for (String line : cases(target)) {
                String sql = line.split(" ", 2)[1].replace("app.events", "braid.views.events");
                softly.assertThat(difference(braid, sql, stock)).as(sql).isEmpty();
                softly.assertThat(Sql.explain(braid, sql)).as(sql).contains("Cache: a copy of ");
            }
            softly.assertAll();
        } finally {
            CachedViews.dropAll();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL"})
    void aLargeTableIsNarrowedUnderTheDefaults(Target target) throws SQLException {
        try (Events events = create(target)) {
            for (Database database : List.of(events.own(), events.other())) {
                database.execute(
                        "INSERT INTO events SELECT e.id + n.id * 3000, e.account, e.kind, e.ms, e.price, e.day, e.at, e.seen FROM events e, events n WHERE n.id < 40");
            }
            events.other().execute(target.choose("ANALYZE TABLE events", "ANALYZE events"));
            Connection braid = events.braid("braid.view.used", USED);
            Map<String, String> rules = Map.of(
                    "SELECT id FROM app.events WHERE at > (SELECT max(ended) FROM incidents)", "PushedBounds: ",
                    "SELECT segment, count(*), sum(ms) FROM braid.views.used GROUP BY 1",
                            "Remote: SELECT .*events.* GROUP BY ",
                    "SELECT id, segment FROM braid.views.used ORDER BY at DESC, id LIMIT 20",
                            "Remote: SELECT .*events.* ORDER BY .* LIMIT ");
            for (Map.Entry<String, String> rule : rules.entrySet()) {
                assertThat(difference(braid, rule.getKey(), events.own().stock()))
                        .as(rule.getKey())
                        .isEmpty();
                assertThat(Long.parseLong(Sql.rows(braid, LAST_READ).get(0)))
                        .as(rule.getKey())
                        .isLessThan(12_000);
                assertThat(Sql.explain(braid, rule.getKey())).containsPattern(rule.getValue());
            }
        }
    }

    @Test
    void groupsUnderARankingAreMadeLocallyWhenTheirRowsCannotBeSent() throws SQLException {
        try (Events events = create(Target.MYSQL)) {
            for (Database database : List.of(events.own(), events.other())) {
                database.execute(
                        "INSERT INTO events SELECT e.id + n.id * 3000, n.id, e.kind, e.id, e.price, e.day, e.at, e.seen FROM events e, events n WHERE n.id < 30");
            }
            events.other().execute("ANALYZE events");
            Connection braid = events.braid(
                    "braid.view.used", USED, "braid.disable", "temporaryTables", "braid.memoryLimit", "1MB");
            String sql =
                    "SELECT min(ms) FROM (SELECT ms, sum(count(*)) OVER (ORDER BY ms) AS up_to FROM braid.views.used GROUP BY 1) ranked WHERE up_to > 50000";

            assertThat(difference(braid, sql, events.own().stock())).isEmpty();
            assertThat(Sql.explainAnalyze(braid, sql)).contains("+- Federate duckdb as shipped_1");
        }
    }

    @Test
    void datesWithAZeroPartStayApartInACatalogsGroups() throws SQLException {
        String[] table = {
            "SET sql_mode = ''",
            "CREATE TABLE days (d date, kind varchar(5))",
            "INSERT INTO days VALUES ('2025-03-00', 'a'), ('2025-03-00', 'a'), ('2024-00-00', 'a'), ('0000-00-00', 'a'), ('2025-03-01', 'a')"
        };
        try (Database own = Target.MYSQL.database(table);
                Database other = Target.MYSQL.database(table)) {
            Connection braid =
                    own.braid("braid.catalog.app.url", other.url(), "braid.threshold", "0", "braid.joinAt", "server");
            Sql.execute(braid, "SET sql_mode = 'NO_BACKSLASH_ESCAPES'");
            String byDay = "SELECT count(*) FROM app.days x JOIN days y ON x.d = y.d AND x.kind = y.kind";
            String byYear =
                    "SELECT year(x.d), count(*) FROM app.days x JOIN days y ON x.kind = y.kind GROUP BY 1 ORDER BY 1";

            assertThat(Sql.rows(braid, byDay)).containsExactly("7");
            assertThat(
                            Sql.rows(
                                    braid,
                                    "SELECT count(DISTINCT d), CAST(min(nullif(d, '0000-00-00')) AS char) FROM app.days GROUP BY kind"))
                    .containsExactly("4|2024-00-00");
            assertThat(Sql.rows(
                            braid, "SELECT CAST(max(d) AS char) FROM app.days WHERE d < '2025-03-01' GROUP BY kind"))
                    .containsExactly("2025-03-00");
            assertThat(Sql.rows(braid, "SELECT count(*) FROM (SELECT DISTINCT d FROM app.days) each_day"))
                    .containsExactly("4");
            assertThat(Sql.rows(braid, byYear)).containsExactly("0|5", "2024|5", "2025|15");
            assertThat(List.of(Sql.explain(braid, byDay), Sql.explain(braid, byYear)))
                    .allMatch(plan -> plan.matches("(?s).*Scan .* GROUP BY .*"));
        }
    }

    /** The function gives a later day to the questions that come before the statement than to the statement itself. */
    @Test
    void aBoundThatHasMovedLosesNoRow() throws SQLException {
        try (Events events = create(Target.POSTGRES)) {
            events.own()
                    .execute(
                            "CREATE FUNCTION moving() RETURNS date STABLE LANGUAGE plpgsql AS $$BEGIN RETURN"
                                    + " CASE WHEN current_query() LIKE '%the_statement%' THEN DATE '2025-10-01' ELSE DATE '2025-12-01' END; END$$");
            Connection braid = events.braid("braid.threshold", "0");
            String sql = "SELECT id AS the_statement FROM app.events WHERE at >= moving()";

            assertThat(Sql.explain(braid, sql)).contains("PushedBounds: ");
            assertThat(difference(braid, sql, events.own().stock())).isEmpty();
        }
    }

    @Test
    void instantsAreGroupedByTheQuarterHourOnlyInZonesThatKeepToIt() throws SQLException {
        try (Events events = create(Target.POSTGRES)) {
            Connection braid = events.braid("braid.threshold", "0");
            String sql = "SELECT seen::date, count(*) FROM app.events GROUP BY 1";

            Sql.execute(braid, "SET TimeZone = 'Australia/Eucla'");
            assertThat(Sql.explain(braid, sql)).contains("DIV 900");
            Sql.execute(braid, "SET TimeZone = '+05:07'");
            assertThat(Sql.explain(braid, sql)).doesNotContain("DIV 900");
        }
    }

    private static Events create(Target target) throws SQLException {
        Events events = Events.create(target);
        if (target == Target.POSTGRES) {
            events.own()
                    .execute(
                            "CREATE FUNCTION first_day() RETURNS date STABLE LANGUAGE sql AS 'SELECT first_day FROM period'");
        }
        return events;
    }

    private static List<String> cases(Target target) {
        return (ON_BOTH + target.choose(ON_POSTGRES, ON_MYSQL)).lines().toList();
    }

    private static Connection zoned(Connection connection, Target target) throws SQLException {
        Sql.execute(connection, target.choose("SET TimeZone = 'America/New_York'", "SET time_zone = '+05:45'"));
        return connection;
    }

    private static Optional<String> difference(Connection braid, String sql, Connection stock) {
        String alone = sql.replace("braid.views.used", "(" + USED + ") used").replaceAll("app\\.|braid\\.views\\.", "");
        Answer expected = Answer.of(stock, alone);
        assertThat(expected.failed()).as("%s: %s", alone, expected.summary()).isFalse();
        Answer actual = Answer.of(braid, sql);
        // Even a float must have all its digits, as none of these is a sum.
        boolean isSorted = sql.contains(" LIMIT ");
        return actual.differenceFromCopy(expected, isSorted)
                .or(() -> Set.copyOf(actual.rows()).equals(Set.copyOf(expected.rows()))
                        ? Optional.empty()
                        : Optional.of("other digits"));
    }
}
