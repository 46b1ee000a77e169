package io.braid.rewriter.sql.syntax;

import static io.braid.rewriter.Queries.Family.POSTGRES;
import static io.braid.rewriter.Queries.lex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Tokens;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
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
                .returns("b = 1", block -> block.where().text());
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

    private static void assertDeclines(String text, String reason) {
        assertThatExceptionOfType(Declined.class).isThrownBy(() -> parse(text)).withMessageContaining(reason);
    }

    private static Tree parse(String text) throws Declined {
        return Parser.parse(lex(POSTGRES, text));
    }
}
