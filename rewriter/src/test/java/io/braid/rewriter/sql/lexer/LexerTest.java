package io.braid.rewriter.sql.lexer;

import static io.braid.rewriter.Queries.Family.MYSQL;
import static io.braid.rewriter.Queries.Family.POSTGRES;
import static io.braid.rewriter.Queries.Family.STANDARD;
import static io.braid.rewriter.Queries.lex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.braid.rewriter.Queries;
import io.braid.rewriter.Queries.Family;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class LexerTest {
    static List<Arguments> dividesTextAsTheServerDoes() {
        return List.of(
                arguments(MYSQL, "5--1", List.of("5", "-", "-", "1")),
                arguments(MYSQL, "5-- 1", List.of("5")),
                arguments(POSTGRES, "5--1", List.of("5")),
                arguments(MYSQL, "a # b\nc", List.of("a", "c")),
                arguments(POSTGRES, "a # b", List.of("a", "#", "b")),
                arguments(MYSQL, "a -- b\rc", List.of("a")),
                arguments(POSTGRES, "a -- b\rc", List.of("a", "c")),
                arguments(POSTGRES, "a /* /* b */ c */ d", List.of("a", "d")),
                arguments(MYSQL, "a /* /* b */ c", List.of("a", "c")),
                arguments(MYSQL, "a // b", List.of("a", "/", "/", "b")),
                arguments(MYSQL, "'it\\'s' \"it\\\"s\" `a``b`", List.of("'it\\'s'", "\"it\\\"s\"", "`a``b`")),
                arguments(POSTGRES, "'a\\' E'it\\'s' 'it''s'", List.of("'a\\'", "E'it\\'s'", "'it''s'")),
                arguments(POSTGRES, "$$a'b$$ $tag$ $$ $tag$ a$b$", List.of("$$a'b$$", "$tag$ $$ $tag$", "a$b$")),
                arguments(POSTGRES, "\"a.b\".c", List.of("\"a.b\"", ".", "c")),
                arguments(POSTGRES, "j#>>'{a}'<-1", List.of("j", "#>>", "'{a}'", "<", "-", "1")),
                arguments(POSTGRES, "j ?? 'k' AND ?||'x'", List.of("j", "??", "'k'", "AND", "?", "||", "'x'")),
                arguments(MYSQL, "a<=>@b:=.5e-3", List.of("a", "<=>", "@b", ":=", ".5e-3")),
                arguments(STANDARD, "'😀'\t\r\n\n\né", List.of("'😀'", "é")));
    }

    @ParameterizedTest
    @MethodSource
    void dividesTextAsTheServerDoes(Family family, String text, List<String> expected) {
        Span tokens = lex(family, text);

        assertThat(IntStream.range(0, tokens.size()).mapToObj(tokens::text)).containsExactlyElementsOf(expected);
        assertThat(tokens.tokens().opaqueReason()).isNull();
    }

    static List<Arguments> doesNotVouchForTextThatTheServerMayReadOtherwise() {
        return List.of(
                arguments(MYSQL, "SELECT 1 /*! + 1 */", "executes"),
                arguments(MYSQL, "SELECT 1 /*M!100000 + 1 */", "executes"),
                arguments(STANDARD, "SELECT /* /* */ */ 1", "nested comments"),
                arguments(POSTGRES, "SELECT $1", "own parameters"),
                arguments(MYSQL, "SELECT 1AND 2", "runs into a word"),
                arguments(MYSQL, "SELECT 'a\\'", "not closed"),
                arguments(POSTGRES, "SELECT $a$ b", "not closed"),
                arguments(POSTGRES, "SELECT /* /* */", "not closed"),
                arguments(POSTGRES, "SELECT (a]", "do not pair"),
                arguments(POSTGRES, "SELECT CASE WHEN a THEN b", "do not pair"));
    }

    @ParameterizedTest
    @MethodSource
    void doesNotVouchForTextThatTheServerMayReadOtherwise(Family family, String text, String reason) {
        assertThat(lex(family, text).tokens().opaqueReason()).contains(reason);
    }

    @Test
    void countsOnlyTheQuestionMarksThatAreParameters() {
        String text = "SELECT ?, '?', \"?\", $$?$$, j ?? 'k', ? /* ? */ -- ?";

        assertThat(lex(POSTGRES, text).tokens().parameterCount()).isEqualTo(2);
        assertThat(Lexer.lex(text, Queries.dialect(POSTGRES).lexicalRules(false), false)
                        .parameterCount())
                .isZero();
    }

    @Test
    void followsTheSessionsRuleForBackslashes() {
        String text = "'a\\n\\%'";

        assertThat(Literals.string(lex(MYSQL, text))).isEqualTo("a\n\\%");
        assertThat(Literals.string(Lexer.lex(text, Queries.dialect(MYSQL).lexicalRules(false), true)
                        .all()))
                .isEqualTo("a\\n\\%");
    }

    @Test
    void aWordAfterADotIsNoKeyword() {
        assertThat(lex(POSTGRES, "t.from FROM t").find("from")).isEqualTo(3);
    }

    @Test
    void aColumnNamedEndDoesNotCloseACase() {
        Span tokens = lex(MYSQL, "CASE WHEN end > 1 THEN end ELSE 0 END");

        assertThat(tokens.skip(0)).isEqualTo(tokens.size());
    }
}
