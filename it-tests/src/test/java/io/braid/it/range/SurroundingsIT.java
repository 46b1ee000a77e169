package io.braid.it.range;

import static io.braid.it.Outcome.sameAs;
import static io.braid.it.range.RangeTables.JOIN;
import static io.braid.it.range.RangeTables.eager;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Answer;
import io.braid.it.Database;
import io.braid.it.OnMysql;
import io.braid.it.OnServers;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Nothing else in a statement hides its range join. The words and operators are the server's own lists of them. */
class SurroundingsIT {
    private static final int WORDS_AT_ONCE = 40;
    private static final String COUNT = "SELECT COUNT(*)" + JOIN;

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL"})
    void noKeywordDoes(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 30, 10)) {
            Connection stock = database.stock();
            Connection braid = eager(database);
            // Each word names a WITH query, its column, and a table's alias.
            String use =
                    "(WITH %1$s AS (SELECT 1 AS %1$s) SELECT %1$s FROM %1$s JOIN ranges %1$s_ ON %1$s.%1$s = 1 WHERE %1$s > 0 LIMIT 1) + (SELECT MAX(%1$s.id) FROM ranges %1$s)";
            List<String> words = Sql.rows(
                            stock,
                            target.choose(
                                    "SELECT word FROM pg_get_keywords() WHERE catcode IN ('U', 'C')",
                                    "SELECT WORD FROM information_schema.KEYWORDS"))
                    .stream()
                    .filter(word -> word.matches("\\w+")
                            && !Answer.of(stock, "SELECT " + use.formatted(word))
                                    .failed())
                    .toList();
            assertThat(words).hasSizeGreaterThan(250);
            List<String> hiding = new ArrayList<>();
            for (int i = 0; i < words.size(); i += WORDS_AT_ONCE) {
                List<String> some = words.subList(i, Math.min(words.size(), i + WORDS_AT_ONCE));
                if (!isRewritten(braid, some.stream().map(use::formatted).collect(Collectors.joining(", ")))) {
                    some.stream()
                            .filter(word -> !isRewritten(braid, use.formatted(word)))
                            .forEach(hiding::add);
                }
            }
            // These are side effects or volatile values on some server, with or without brackets.
            assertThat(hiding)
                    .map(word -> word.toLowerCase(Locale.ROOT))
                    .isSubsetOf("nextval", "sql_calc_found_rows", "sysdate", "rownum");
        }
    }

    @Test
    void noOperatorOfPostgresDoes() throws SQLException {
        try (Database database = RangeTables.create(Target.POSTGRES, 30, 10)) {
            List<String> uses = Sql.rows(database.stock(), """
                    SELECT DISTINCT ON (oprname) format('(%s %s NULL::%s) IS NULL', 'NULL::' || nullif(oprleft, 0)::regtype, oprname, oprright::regtype)
                    FROM pg_operator JOIN pg_type l ON l.oid IN (oprleft, oprright) WHERE oprright <> 0
                    GROUP BY oprname, oprleft, oprright HAVING bool_and(typtype = 'b')""");
            assertThat(uses).hasSizeGreaterThan(60);
            sameAs(
                            database.stock(),
                            eager(database),
                            COUNT + " WHERE " + String.join(" AND ", uses).replace("NULL::-", ""))
                    .assertRan("Rewrite ");
        }
    }

    @OnMysql
    void noOperatorOfMysqlDoes(Target target) throws SQLException {
        try (Database database = RangeTables.create(target, 30, 10)) {
            String uses = Stream.of("+ - * / % DIV MOD & | ^ << >> = <=> <> != < <= > >= && || XOR LIKE REGEXP RLIKE"
                            .split(" ", -1))
                    .map(operator -> "(p.id " + operator + " p.k) IS NOT NULL")
                    .collect(Collectors.joining(" OR "));
            sameAs(
                            database.stock(),
                            eager(database),
                            COUNT + " WHERE " + uses
                                    + " OR !p.k OR ~p.k OR BINARY p.k OR p.k SOUNDS LIKE 'a' OR p.k NOT IN (1) OR p.k IS NOT TRUE OR 5--1 OR CURDATE() + INTERVAL p.k DAY > 0")
                    .assertRan("Rewrite ");
        }
    }

    @OnServers
    void functionsThatTheServerVouchesForDoNot(Target target) throws SQLException {
        try (Database database = RangeTables.create(
                target,
                30,
                10,
                target.choose(
                        "CREATE FUNCTION twice(n int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN 2 * n; END'",
                        "CREATE FUNCTION twice(n INT) RETURNS INT DETERMINISTIC RETURN 2 * n"))) {
            String random = target.choose("random()", "RAND()");
            sameAs(
                            database.stock(),
                            eager(database),
                            "SELECT COUNT(" + random
                                    + ") FROM points p JOIN ranges r ON twice(p.x) BETWEEN r.lo AND r.hi")
                    .assertRan("Rewrite ");
        }
    }

    private static boolean isRewritten(Connection braid, String list) {
        return Answer.of(braid, "SELECT (" + COUNT + "), " + list).way().equals("rewritten");
    }
}
