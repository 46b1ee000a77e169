package io.braid.rewriter.sql.parser;

import static io.braid.rewriter.Queries.Family.POSTGRES;
import static io.braid.rewriter.Queries.lex;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.rewriter.Queries;
import io.braid.rewriter.Queries.Family;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.Term;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TermTest {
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
            POSTGRES ; a AND b IS JSON BETWEEN c AND d AND e   ; [a][(b IS JSON BETWEEN c AND d)][e]
            MYSQL    ; a || b AND c                            ; [(a || b AND c)]
            MYSQL    ; a || b GLOB c AND d                     ; [(a || b GLOB c AND d)]
            MYSQL    ; a AND b XOR c                           ; [(a AND b XOR c)]
            MYSQL    ; @v := a AND b                           ; [(@v := a AND b)]
            MYSQL    ; a AND (b || c)                          ; [a][(b || c)]
            MYSQL    ; a AND d > e + INTERVAL ? DAY OR c       ; [(a AND d > e + INTERVAL ? DAY OR c)]
            """)
    void splitsOnlyAtTheTopLevelAnds(Family family, String condition, String conjuncts) throws Declined {
        assertThat(parse(family, condition).conjuncts().stream()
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
    void readsAComparisonOnlyIfThatIsAllThereIs(String condition, String comparisons) throws Declined {
        assertThat(Comparison.of(parse(POSTGRES, condition)).stream()
                        .map(each -> "[" + each.left().span() + " " + each.operator() + " "
                                + each.right().span() + "]")
                        .collect(joining()))
                .isEqualTo(comparisons);
    }

    /** Most of these are grouped otherwise, or rejected, by JSqlParser alone. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            POSTGRES ; a || b + 1                       ; ||(a, +(b, 1))
            POSTGRES ; 2 * 3 ^ 2                        ; *(2, ^(3, 2))
            POSTGRES ; a - b - c                        ; -(-(a, b), c)
            POSTGRES ; - a::int + + 1                   ; +(-(a::int), +(1))
            POSTGRES ; ~ a + b                          ; ~(+(a, b))
            POSTGRES ; a = b IS NOT TRUE                ; is not true(=(a, b))
            POSTGRES ; a ISNULL = b                     ; =(is null(a), b)
            POSTGRES ; a <<= b OR NOT c != d            ; or(<<=(a, b), not(<>(c, d)))
            POSTGRES ; a NOT LIKE b || c ESCAPE d       ; not like(a, ||(b, c), d)
            POSTGRES ; a = b NOT IN (c, (d, e))         ; =(a, not in(b, c, row(d, e)))
            POSTGRES ; a = ANY (ARRAY[1, 2, 3])         ; = any(a, array(1, 2, 3))
            POSTGRES ; (ARRAY[1, 2])[a] + 1             ; +([](array(1, 2), a), 1)
            POSTGRES ; a IN (NOT 1, - 2, 3)             ; in(a, not(1), -(2), 3)
            POSTGRES ; a <> ALL (ARRAY[1, b[2]])        ; <> all(a, array(1, [](b, 2)))
            POSTGRES ; a + b AT TIME ZONE 'UTC'         ; +(a, at time zone(b, 'UTC'))
            POSTGRES ; low < interval '1' day + high    ; <(low, +(interval('1', day), high))
            POSTGRES ; EXISTS (SELECT 1) OR a > ALL (b) ; or(exists((SELECT 1)), > all(a, b))
            MYSQL    ; a | b & c << 1                   ; |(a, &(b, <<(c, 1)))
            MYSQL    ; ~ a + b DIV 2                    ; +(~(a), div(b, 2))
            MYSQL    ; ! a = b                          ; =(!(a), b)
            MYSQL    ; a < b - INTERVAL c + 1 DAY + 2   ; <(a, +(-(b, interval(+(c, 1), DAY)), 2))
            MYSQL    ; j->>'$.a' * 2 MEMBER OF (k)      ; member of(*(->>(j, '$.a'), 2), k)
            """)
    void groupsOperatorsAsTheServerDoes(Family family, String text, String grouped) throws Declined {
        assertThat(outline(parse(family, text))).isEqualTo(grouped);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            POSTGRES ; extract(year FROM day) > a::double precision        ; day a
            POSTGRES ; CAST(a AS timestamp with time zone) < current_date  ; a
            POSTGRES ; trim(BOTH a FROM b) COLLATE c = date '2020-01-01'   ; a b
            POSTGRES ; sum(a) FILTER (WHERE b) OVER (w ORDER BY c ROWS 1 PRECEDING) ; a b c
            POSTGRES ; f(a, b, c, d) OVER ()                               ; a b c d
            MYSQL    ; TIMESTAMPDIFF(DAY, a, end) > CONVERT(b USING utf8)  ; a end b
            """)
    void findsTheColumns(Family family, String text, String columns) throws Declined {
        assertThat(parse(family, text).columns().stream()
                        .map(column -> column.name().toString())
                        .collect(joining(" ")))
                .isEqualTo(columns);
    }

    private static String outline(Term term) {
        return term instanceof Term.Operation operation
                ? operation.operands().stream()
                        .map(TermTest::outline)
                        .collect(joining(", ", operation.operator() + "(", ")"))
                : term.span().toString();
    }

    private static Term parse(Family family, String condition) throws Declined {
        return Parser.parse(lex(family, "SELECT 1 FROM t WHERE " + condition), Queries.dialect(family))
                .blocks()
                .get(0)
                .where();
    }
}
