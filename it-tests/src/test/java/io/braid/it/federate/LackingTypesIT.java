package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns of a PostgreSQL catalog whose types the connection's own database lacks keep their order and equality, or are refused by name. */
class LackingTypesIT {
    private static final String PICKS =
            "CREATE TABLE picks AS SELECT i AS id, 'Post@example.org'::text AS mail FROM generate_series(1, 5) i";

    private static Database own;
    private static Database other;

    @BeforeAll
    static void create() throws SQLException {
        own = Target.POSTGRES.database(PICKS);
        other = Target.POSTGRES.database(
                PICKS,
                "CREATE EXTENSION citext",
                "CREATE EXTENSION hstore",
                "CREATE TYPE level AS ENUM ('low', 'medium', 'high', 'critical')",
                "CREATE TYPE place AS (street text, town text)",
                "CREATE DOMAIN price AS numeric(6,2)",
                "CREATE DOMAIN net_price AS price",
                "CREATE COLLATION any_case (provider = icu, locale = 'und-u-ks-level2', deterministic = false)",
                "CREATE COLLATION german (provider = icu, locale = 'de')",
                "CREATE TABLE t (id int PRIMARY KEY, level level, seen level[], mail citext, attrs hstore, dest place, net net_price, code text COLLATE any_case, town text COLLATE german)",
                """
                INSERT INTO t VALUES (1, 'high', '{low}', 'Post@Example.org', 'a=>1', ROW(NULL, NULL), 1.5, 'Ab', 'Zell'), (2, 'low', '{high,low}', 'desk@example.org', 'a=>2', ROW('a', 'b'), 2, 'aB', 'Ölde'),
                  (3, 'critical', '{}', 'Zed@example.org', NULL, NULL, NULL, 'c', 'am See'), (4, 'medium', NULL, 'post@example.org', '', NULL, 9.99, NULL, NULL), (5, NULL, NULL, NULL, NULL, NULL, 0, 'C', 'Rain'),
                  (6, 'low', NULL, NULL, NULL, NULL, 0, 'd', 'x')""");
    }

    @AfterAll
    static void drop() throws SQLException {
        own.close();
        other.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT t.* FROM @ ORDER BY t.id",
                "SELECT t.id, level FROM @ ORDER BY level DESC NULLS LAST",
                "SELECT level AS urgency, count(*) FROM @ GROUP BY 1 ORDER BY urgency",
                "SELECT t.* FROM @ ORDER BY 2, 1",
                "SELECT DISTINCT t.level, p.mail FROM @ ORDER BY p.mail, t.level",
                "SELECT level FROM @ UNION SELECT level FROM other.public.t ORDER BY 1",
                "SELECT DISTINCT ON (level) t.id FROM @ ORDER BY level, t.id",
                "SELECT min(level), max(t.level), max(level) FILTER (WHERE p.id > 3) FROM @",
                "SELECT t.id, greatest(level, 'medium'), level >= 'high', 'low' < level, level BETWEEN 'medium' AND 'high' FROM @ ORDER BY 1",
                "SELECT t.id FROM @ WHERE level > 'medium' OR p.id = 2 ORDER BY coalesce(level, 'low'), 1",
                "SELECT t.id, rank() OVER (ORDER BY level), lag(level) OVER (ORDER BY t.id) < level FROM @ ORDER BY 1",
                "SELECT string_agg(t.id::text, ',' ORDER BY level) FROM @",
                "WITH x AS (SELECT t.id, CASE WHEN p.id > 1 THEN level END AS l FROM @) SELECT * FROM (SELECT * FROM x) y ORDER BY l, id",
                "SELECT t.id FROM @ WHERE level < (SELECT max(level) FROM other.public.t WHERE id IN (1, 2)) ORDER BY 1",
                "SELECT t.id, level::text FROM @ ORDER BY level::text",
                "SELECT t.id, 'low' = ANY (seen) FROM @ WHERE seen @> '{low}' ORDER BY 1",
                "SELECT t.id FROM @ WHERE t.mail = 'POST@example.org' ORDER BY 1",
                "SELECT t.id FROM @ WHERE t.mail LIKE 'z%' OR t.mail IN ('DESK@example.org') ORDER BY 1",
                "SELECT t.id, t.mail = 'POST@example.org', t.mail = p.mail, lower(t.mail) = lower(p.mail) FROM @ ORDER BY t.mail, 1",
                "SELECT t.id, attrs FROM @ WHERE attrs -> 'a' = '2' AND attrs ? 'a'",
                "SELECT t.id, dest FROM @ WHERE dest IS NULL ORDER BY 1",
                "SELECT t.id FROM @ WHERE (dest).town = 'b'",
                "SELECT sum(net), max(net / 3) FROM @",
                "SELECT t.id, code FROM @ WHERE code = 'AB' ORDER BY 1",
                "SELECT town FROM @ ORDER BY town"
            })
    void givesTheAnswerOfTheDatabaseThatHasThem(String template) throws SQLException {
        try (Connection stock = other.stock()) {
            List<String> expected = Sql.rows(
                    stock,
                    template.replaceAll("@(?!example|>)", "t JOIN picks p ON p.id = t.id")
                            .replace("other.public.", ""));
            for (String threshold : List.of("0", "50000")) {
                assertThat(rows(template, threshold)).isNotEmpty().isEqualTo(expected);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT count(DISTINCT t.mail) FROM @                              | citext   | mail
            SELECT t.mail, count(*) FROM @ GROUP BY 1                         | citext   | mail
            SELECT strpos(t.mail, 'POST') FROM @                              | citext   | mail
            SELECT dest IS NULL FROM @                                        | place    | dest
            SELECT code, count(*) FROM @ GROUP BY code                        | any_case | code
            SELECT t.id FROM @ WHERE code = p.mail                            | any_case | code
            SELECT mode() WITHIN GROUP (ORDER BY level) FROM @                | enum     | level
            SELECT t.id FROM @ WHERE (level, p.id) > ('low', 2)               | enum     | level
            SELECT t.id FROM @ WHERE level > ALL (SELECT level FROM other.public.t WHERE id = 2) | enum | level
            """)
    void refusesByName(String template, String type, String column) {
        assertThatThrownBy(() -> rows(template, "50000"))
                .isInstanceOf(SQLFeatureNotSupportedException.class)
                .hasMessageContainingAll(type, column);
    }

    private static List<String> rows(String template, String threshold) throws SQLException {
        try (Connection braid = own.braid(
                "braid.catalog.other.url", other.url(), "braid.joinAt", "server", "braid.threshold", threshold)) {
            return Sql.rows(braid, template.replaceAll("@(?!example|>)", "other.public.t JOIN picks p ON p.id = t.id"));
        }
    }
}
