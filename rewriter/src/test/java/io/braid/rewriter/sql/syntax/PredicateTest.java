package io.braid.rewriter.sql.syntax;

import static io.braid.rewriter.Queries.lex;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.rewriter.Queries.Family;
import io.braid.rewriter.sql.Splice;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PredicateTest {
    /** Each conjunct is shown in square brackets, as it would be sent beside an {@code AND}. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            POSTGRES ; a AND (b AND (c))                       ; [a][b][c]
            POSTGRES ; a AND b OR c                            ; [(a AND b OR c)]
            POSTGRES ; a AND (b OR c)                          ; [a][(b OR c)]
            POSTGRES ; NOT a = b AND c                         ; [NOT a = b][c]
            POSTGRES ; NOT (a AND b)                           ; [NOT (a AND b)]
            POSTGRES ; a BETWEEN b AND c AND d                 ; [a BETWEEN b AND c][d]
            POSTGRES ; CASE WHEN a AND b THEN c END AND d      ; [CASE WHEN a AND b THEN c END][d]
            POSTGRES ; (SELECT a AND b) AND 'c AND d'          ; [(SELECT a AND b)]['c AND d']
            POSTGRES ; x AND j->>'a'='v' OR c                  ; [(x AND j->>'a'='v' OR c)]
            POSTGRES ; a || b = c AND d && e                   ; [a || b = c][d && e]
            MYSQL    ; a || b AND c                            ; [(a || b AND c)]
            MYSQL    ; a AND b XOR c                           ; [(a AND b XOR c)]
            MYSQL    ; @v := a AND b                           ; [(@v := a AND b)]
            MYSQL    ; a AND (b || c)                          ; [a][(b || c)]
            MYSQL    ; a AND d > e + INTERVAL ? DAY OR c       ; [(a AND d > e + INTERVAL ? DAY OR c)]
            """)
    void splitsOnlyAtTheTopLevelAnds(Family family, String condition, String conjuncts) {
        assertThat(Predicate.conjuncts(lex(family, condition)).stream()
                        .map(conjunct -> "[" + conjunct.asConjunct(new Splice()) + "]")
                        .collect(joining()))
                .isEqualTo(conjuncts);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            a > b + 1                     ; [b + 1 LESS a]
            (a) >= (b)                    ; [b AT_MOST a]
            a BETWEEN b AND c             ; [b AT_MOST a][a AT_MOST c]
            a NOT BETWEEN b AND c         ; ''
            a BETWEEN SYMMETRIC b AND c   ; ''
            a < b IS TRUE                 ; ''
            a < ANY (b)                   ; ''
            a <> b                        ; ''
            """)
    void readsAComparisonOnlyIfThatIsAllThereIs(String condition, String comparisons) {
        assertThat(Comparison.of(Predicate.parse(lex(Family.POSTGRES, condition))).stream()
                        .map(each -> "[" + each.left() + " " + each.operator() + " " + each.right() + "]")
                        .collect(joining()))
                .isEqualTo(comparisons);
    }
}
