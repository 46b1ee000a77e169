package io.braid.rewriter.query.ilike;

import static io.braid.rewriter.Queries.Family.MYSQL;
import static io.braid.rewriter.Queries.Family.POSTGRES;
import static io.braid.rewriter.Queries.lex;
import static io.braid.rewriter.Queries.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IlikeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            a = 1 AND t.name ILIKE 'j%' OR b             | t.name                    | 'j%'
            NOT name not ilike ? ESCAPE '!'              | name                      | ?
            LEFT(a, 2) ILIKE CONCAT(b, '%')              | LEFT(a, 2)                | CONCAT(b, '%')
            -a + 1 ILIKE _utf8mb4'1' '%'                 | -a + 1                    | _utf8mb4'1' '%'
            j->>'$.a' ILIKE b COLLATE latin1_bin         | j->>'$.a'                 | b COLLATE latin1_bin
            d + INTERVAL 1 DAY ILIKE '2%'                | d + INTERVAL 1 DAY        | '2%'
            CASE WHEN a THEN b END ILIKE (SELECT 'x')    | CASE WHEN a THEN b END    | (SELECT 'x')
            id IN (SELECT id FROM u WHERE b ILIKE c)     | b                         | c
            ilike ILIKE ilike                            | ilike                     | ilike
            """)
    void findsTheOperands(String condition, String subject, String pattern) {
        assertThat(Ilike.findAll(lex(MYSQL, "SELECT 1 FROM t WHERE " + condition)))
                .singleElement()
                .returns(subject, ilike -> ilike.subject().span().text())
                .returns(pattern, ilike -> ilike.pattern().span().text());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT ilike, t.ilike, `ilike`, 'a ILIKE b' FROM t -- a ILIKE b",
                "SELECT a ilike FROM t ilike WHERE ilike = 1 ORDER BY ilike DESC",
                "SELECT a AS ilike, ilike b, ilike - 1 FROM ilike x",
                "SELECT DISTINCTROW ilike a FROM t",
                "SELECT SQL_NO_CACHE ilike - 1 FROM t",
                "SELECT 1 FROM t ilike LEFT JOIN u ON ilike.a = u.a",
                "SELECT d + INTERVAL ilike DAY FROM t",
                "WITH ilike (a) AS (SELECT 1) SELECT a FROM ilike",
                "INSERT INTO ilike (a) VALUES (1)",
                "INSERT LOW_PRIORITY ilike (a) VALUES (1)",
                "UPDATE t ilike SET ilike = 1",
                "CALL ilike(1)",
                "DO ilike(1)",
                "CREATE TABLE t (a INT, ilike TEXT, KEY ilike (a))",
                "ALTER TABLE t ADD ilike TEXT"
            })
    void leavesTheWordAloneWhereItIsAName(String text) throws SQLException {
        assertThat(query(MYSQL, text).text()).isEqualTo(text);
    }

    @Test
    void leavesTheOperatorToASourceThatHasIt() throws SQLException {
        String text = "SELECT 1 FROM t WHERE a ILIKE 'b'";

        assertThat(query(POSTGRES, text).text()).isEqualTo(text);
        assertThat(query(MYSQL, text).text()).doesNotContain("ILIKE").contains(" LIKE 'b'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            a ILIKE b || '%'           ; 42000 ; Write CONCAT
            a ILIKE 'b' ESCAPE '!!'    ; 22025 ; one character
            a ILIKE 'b!' ESCAPE '!'    ; 22025 ; ends with its escape
            """)
    void refusesWhatHasNoOneMeaning(String condition, String state, String message) {
        assertThatExceptionOfType(SQLException.class)
                .isThrownBy(() -> query(MYSQL, "SELECT 1 FROM t WHERE " + condition))
                .withMessageContaining(message)
                .returns(state, SQLException::getSQLState);
    }

    @Test
    @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void manyWildcardsDoNotTakeExponentialTime() throws SQLException {
        IlikePattern pattern = IlikePattern.compile("%a".repeat(100) + "b", "");

        assertThat(pattern.matches("A".repeat(10_000))).isFalse();
        assertThat(pattern.matches("A".repeat(10_000) + "B")).isTrue();
    }
}
