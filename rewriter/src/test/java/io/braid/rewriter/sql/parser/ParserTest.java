package io.braid.rewriter.sql.parser;

import static io.braid.rewriter.Queries.Family.POSTGRES;
import static io.braid.rewriter.Queries.lex;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.braid.rewriter.Queries;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Tokens;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Naming;
import io.braid.rewriter.sql.syntax.QueryNode;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParserTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT a FROM t\n\n\n\nWHERE b = 1",
                "SELECT a\n/\n2 FROM t WHERE b = 1",
                "SELECT '😀', E'it\\'s', $x$;$x$,\t\"a.b\"\r\nFROM t WHERE b = 1",
                "/*+ hint */ SELECT a FROM t /* WHERE c */ WHERE b = 1 ORDER BY a"
            })
    void findsTheWhereClauseWhateverComesBeforeIt(String text) throws Declined {
        assertThat(parse(text).blocks())
                .singleElement()
                .returns("b = 1", block -> block.where().span().text());
    }

    @Test
    void aCommaBindsMoreLooselyThanAJoin() throws Declined {
        From.Join join = (From.Join)
                parse("SELECT 1 FROM a, b LEFT JOIN c ON x").blocks().get(0).from();

        assertThat(join.type()).isEqualTo(From.JoinType.INNER);
        assertThat(join.right().span().text()).isEqualTo("b LEFT JOIN c ON x");
    }

    @Test
    void aWithQueryIsNoTableExceptInItsOwnBody() throws Declined {
        assertThat(parse("WITH t AS (SELECT 1 FROM t inside) SELECT 1 FROM t outside, s.t qualified")
                        .tables())
                .extracting(table -> table.exposedName().text())
                .containsExactlyInAnyOrder("inside", "qualified");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT a FROM t; SELECT 2", "SELECT a FROM t WHERE", "SELECT a FROM t x y z"})
    void declinesUnlessItHasReadEveryToken(String text) {
        assertDeclines(text, "not understood");
    }

    @Test
    void declinesAStatementWithTooManyTokens() {
        assertDeclines("SELECT a FROM t WHERE a IN (0" + ",1".repeat(Parser.MAX_TOKENS / 2) + ")", "tokens");
    }

    @Test
    void declinesAStatementThatNestsTooDeeply() {
        int depth = Tokens.MAX_DEPTH + 1;

        assertDeclines("SELECT " + "(".repeat(depth) + "1" + ")".repeat(depth) + " FROM t", "deep");
    }

    @Test
    void declinesAStatementThatTakesTooLong() {
        AtomicLong clock = new AtomicLong();
        Parser parser = new Parser(() -> clock.getAndAdd(TimeUnit.MINUTES.toNanos(1)));

        assertThatExceptionOfType(Declined.class)
                .isThrownBy(() -> parser.tree(lex(POSTGRES, "SELECT a FROM t WHERE b = 1"), Naming.ANY_CASE))
                .withMessageContaining("too long");
    }

    @Test
    void aLongChainOfOperatorsHidesNoOtherCondition() throws Declined {
        Block block = parse("SELECT 1 FROM t WHERE a" + " + a".repeat(5_000) + " > 0 AND b = 1")
                .blocks()
                .get(0);

        assertThat(block.conjuncts()).hasSize(2);
        assertThat(block.conjuncts().get(0)).isInstanceOf(Term.Opaque.class);
        assertThat(block.conjuncts().get(0).columns()).hasSize(5_001);
    }

    @Test
    void theTailOfAUnionIsNotThatOfItsLastBranch() throws Declined {
        Tree tree = parse("SELECT a FROM t UNION SELECT a FROM u INTERSECT SELECT a FROM v ORDER BY 1 LIMIT 2");

        assertThat(tree.root().tail().rows()).hasValue(2);
        assertThat(tree.blocks()).allMatch(block -> block.tail().isEmpty());
        assertThat(tree.root().all(QueryNode.SetOperation.class))
                .extracting(operation ->
                        operation.operator() + " " + operation.left().span())
                .containsExactly("UNION SELECT a FROM t", "INTERSECT SELECT a FROM u");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT 1 FROM a WHERE x IS JSON AND xmlexists('p' PASSING (SELECT y FROM b))   | a b
            INSERT INTO a (x) SELECT x FROM b ON CONFLICT (x) DO UPDATE SET y = (SELECT 1 FROM c) | b c
            UPDATE ONLY a SET x = (SELECT 1 FROM b) FROM c JOIN d USING (k) RETURNING c.*   | a b c d
            DELETE FROM a USING b, c JOIN d ON true WHERE CURRENT OF k                      | a b c d
            MERGE INTO a USING b ON x = y WHEN MATCHED AND z IN (SELECT z FROM c) THEN DELETE | a b c
            WITH RECURSIVE w AS (SELECT 1 FROM a) CYCLE x SET y USING z, v AS (SELECT 1 FROM w) SELECT 1 FROM v, b | a b
            EXPLAIN ANALYZE SELECT 1 FROM a, LATERAL f((SELECT 1 FROM b)) WITH ORDINALITY t (x, y) | a b
            """)
    void findsEveryTable(String text, String tables) throws Declined {
        assertThat(parse(text).tables().stream()
                        .map(table -> table.name().toString())
                        .collect(joining(" ")))
                .isEqualTo(tables);
    }

    /** Each scope of the column {@code x} is shown in brackets, the innermost first. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT 1 FROM a, b JOIN c ON x                               | [b c]
            SELECT 1 FROM a, LATERAL (SELECT x FROM b) l, c              | [b][a]
            SELECT (SELECT 1 FROM a, (SELECT x FROM b) s) FROM c         | [b][c]
            WITH w AS (SELECT x FROM a) SELECT 1 FROM b                  | [a]
            UPDATE a SET k = 1 FROM b RETURNING x                        | [a b]
            """)
    void aNameSeesOnlyTheRelationsThatSqlAllows(String text, String scopes) throws Declined {
        Tree tree = parse(text);
        Term column = tree.root().columns().stream()
                .filter(each -> each.spelling().equals("x"))
                .findFirst()
                .orElseThrow();

        assertThat(tree.scopes(column).stream()
                        .map(scope -> scope.relations().stream()
                                .map(relation -> relation.exposedName().text())
                                .collect(joining(" ", "[", "]")))
                        .collect(joining()))
                .isEqualTo(scopes);
    }

    private static void assertDeclines(String text, String reason) {
        assertThatExceptionOfType(Declined.class).isThrownBy(() -> parse(text)).withMessageContaining(reason);
    }

    private static Tree parse(String text) throws Declined {
        return Parser.parse(lex(POSTGRES, text), Queries.dialect(POSTGRES));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            UPDATE a SET x = 1 FROM b RETURNING WITH (OLD AS o, NEW AS n) *
            UPDATE a SET x = 1 FROM b WHERE day > {d '2024-01-31'} RETURNING *
            DELETE FROM a WHERE x > 1 ORDER BY x DESC RETURNING *
            """)
    void findsTheStarThatAWriteReturns(String text) throws Declined {
        assertThat(((Block) parse(text).root()).returning()).singleElement().matches(SelectItem::isStar);
    }
}
