package io.braid.rewriter.dialect.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Product;
import io.braid.rewriter.sql.Sql;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EarlyEvaluationTest {
    private static final MySqlDialect MYSQL = dialect("9.7.4");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT * FROM t, (SELECT max(a), min(a) FROM u) m | SELECT * FROM t, ((SELECT max(a), min(a) FROM u) UNION ALL SELECT NULL, NULL) m
            WITH m AS (SELECT * FROM u LIMIT 1) SELECT 1 FROM m | WITH m AS (SELECT * FROM u LIMIT 2) SELECT 1 FROM m
            SELECT a FROM t JOIN u ON t.a = (SELECT 1 FROM v) | SELECT a FROM t JOIN u ON t.a = IF(RAND() < 2, (SELECT 1 FROM v), NULL)
            """)
    void partsThatWouldRunAreChanged(String query, String estimated) {
        assertThat(early(MYSQL).forEstimate(Sql.of(query)).text()).isEqualTo(estimated);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT (SELECT max(a) FROM u) FROM t",
                "SELECT * FROM (SELECT a, sum(b) OVER () FROM t) w",
                "SELECT * FROM (SELECT count(*) FROM t UNION ALL SELECT 1) two",
                "SELECT * FROM t WHERE a IN (SELECT a FROM u) AND EXISTS (SELECT 1 FROM v) AND a > ALL (SELECT a FROM v)",
                "(SELECT a FROM t LIMIT 1) UNION (SELECT max(a) FROM u)"
            })
    void othersAreLeftAsTheyAre(String query) {
        assertThat(early(MYSQL).forEstimate(Sql.of(query)).text()).isEqualTo(query);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT a FROM t UNION ALL SELECT max(a) FROM u ORDER BY 1 LIMIT 0 | (SELECT a FROM t LIMIT 0) UNION ALL (SELECT max(a) FROM u LIMIT 0) ORDER BY 1 LIMIT 0
            (SELECT a FROM t LIMIT 3) UNION ((SELECT a FROM u) EXCEPT SELECT 1) LIMIT 0 | (SELECT a FROM t LIMIT 0) UNION ((SELECT a FROM u LIMIT 0) EXCEPT (SELECT 1 LIMIT 0)) LIMIT 0
            WITH w AS (SELECT a FROM t) SELECT a FROM w WHERE a IN (1) UNION SELECT 2 | WITH w AS (SELECT a FROM t) (SELECT a FROM w WHERE a IN (1) LIMIT 0) UNION (SELECT 2 LIMIT 0)
            """)
    void noBranchOfAUnionRunsForItsDescription(String query, String described) {
        assertThat(early(MYSQL).forDescription(Sql.of(query)).text()).isEqualTo(described);
    }

    @Test
    void parametersKeepTheirNumbers() {
        Sql query = new Sql("SELECT * FROM (SELECT * FROM u WHERE a = ? LIMIT ?) m WHERE b = ?", List.of(4, 5, 6));
        assertThat(early(MYSQL).forDescription(query))
                .isEqualTo(new Sql("SELECT * FROM (SELECT * FROM u WHERE a = ? LIMIT 0) m WHERE b = ?", List.of(4, 6)));
    }

    @Test
    void tiDbIsSparedWhatItRejectsOrIgnores() {
        MySqlDialect tiDb = dialect("8.0.11-TiDB-v8.5.0");
        assertThat(tiDb.readOnlyClause()).isEmpty();
        assertThat(tiDb.hasTableLocks()).isFalse();
        assertThat(MYSQL.readOnlyClause()).contains("READ ONLY");
    }

    private static EarlyEvaluation early(MySqlDialect dialect) {
        return new EarlyEvaluation(dialect, dialect.lexicalRules(true));
    }

    private static MySqlDialect dialect(String version) {
        return (MySqlDialect) Dialect.of(new Product("MySQL", version, ""));
    }
}
