package io.braid.rewriter.query;

import static io.braid.rewriter.Queries.Family.MYSQL;
import static io.braid.rewriter.Queries.Family.POSTGRES;
import static io.braid.rewriter.Queries.query;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.braid.rewriter.Queries.Family;
import io.braid.rewriter.plan.Decision;
import io.braid.rewriter.plan.explain.PlanPrinter;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class QueryTest {
    private static final List<String> FRAGMENTS = List.of("""
            SELECT FROM WHERE WITH JOIN ON AND OR NOT BETWEEN CASE END ILIKE ESCAPE INTERVAL COLLATE ORDER BY LIMIT \
            ( ) ( ) [ , . ; :: < = - * ? ' " ` \\ $$ /* -- a t 1 'x' 'fetchSize'""".split(" ", -1));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT a FROM t;;                                    | true
            (SELECT 1) UNION (SELECT 2)                          | true
            WITH w AS (SELECT 1) SELECT * FROM w                 | true
            SELECT (insert(a, 1, 1, b)) FROM t                   | true
            SELECT a FROM t; DELETE FROM t                       | false
            SELECT a INTO u FROM t                               | false
            WITH w AS (DELETE FROM t RETURNING a) SELECT * FROM w | false
            WITH w AS (SELECT 1) UPDATE t SET a = 1              | false
            INSERT INTO t SELECT 1                               | false
            """)
    void aReadIsOneQueryWithNoWriteInIt(String text, boolean read) throws SQLException {
        assertThat(query(POSTGRES, text).isRead()).isEqualTo(read);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            explain formatted SELECT 1            | PLAN    | SELECT 1
            EXPLAIN ANALYZE FORMATTED SELECT 1    | ANALYZE | SELECT 1
            EXPLAIN ANALYZE SELECT 1              | NO      | EXPLAIN ANALYZE SELECT 1
            EXPLAIN FORMAT=JSON SELECT 1          | NO      | EXPLAIN FORMAT=JSON SELECT 1
            EXPLAIN formatted                     | NO      | EXPLAIN formatted
            """)
    void takesOnlyItsOwnExplainOutOfTheText(String text, Query.Explain explain, String sent) throws SQLException {
        assertThat(query(MYSQL, text)).returns(explain, Query::explain).returns(sent, Query::text);
    }

    @Test
    void aVeryLongTextGoesToTheSourceUnread() throws SQLException {
        String text = "SELECT a FROM t WHERE b = '" + "x".repeat(Oversized.MAX_LENGTH) + "'";

        assertThat(query(MYSQL, text)).returns(false, Query::isRead).returns(text, Query::text);
    }

    static List<String> deepNestingDoesNotOverflowTheStack() {
        int depth = 50_000;
        return List.of(
                "(".repeat(depth) + "a < 1" + ")".repeat(depth),
                "(".repeat(depth) + "ilike" + ")".repeat(depth),
                "INTERVAL ".repeat(depth) + "ilike");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource
    void deepNestingDoesNotOverflowTheStack(String condition) throws SQLException {
        String text = "SELECT a FROM t WHERE " + condition;

        assertThat(examine(MYSQL, text).text()).isEqualTo(text);
    }

    @ParameterizedTest
    @EnumSource
    void nonsenseIsForTheSourceToRejectOrElseAnSqlException(Family family) {
        Random random = new Random(1);
        for (int run = 0; run < 3_000; run++) {
            String text = random.ints(1 + random.nextInt(8), 0, FRAGMENTS.size())
                    .mapToObj(FRAGMENTS::get)
                    .collect(joining(" ", random.nextBoolean() ? "SELECT " : "SELECT a FROM t ", ""));

            assertThat(catchThrowable(() -> examine(family, text)))
                    .as(text)
                    .satisfiesAnyOf(
                            thrown -> assertThat(thrown).isNull(),
                            thrown -> assertThat(thrown).isInstanceOf(SQLException.class));
        }
    }

    /** Does all that is done to a text before the source is asked anything. */
    private static Query examine(Family family, String text) throws SQLException {
        Query query = query(family, text);
        TokenHeuristics.mayHaveRangeJoin(query.statement());
        TokenHeuristics.hasFewRows(query.statement());
        PlanPrinter.print(query, Decision.FORWARD, plan -> List.of());
        return query;
    }
}
