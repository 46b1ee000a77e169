package io.braid.rewriter.sql.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.rewriter.Queries;
import io.braid.rewriter.Queries.Family;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.LexicalRules;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientCommandsTest {
    private static final LexicalRules RULES =
            new LexicalRules(false, Set.of(LexicalRules.Feature.USER_OPERATORS, LexicalRules.Feature.ESCAPE_STRINGS));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            START TRANSACTION READ ONLY | BEGIN
            /* done */ Commit Work | END
            ROLLBACK AND NO CHAIN | END
            PREPARE TRANSACTION 'x' | END
            COMMIT AND CHAIN | CHAIN
            ROLLBACK TO SAVEPOINT s | OTHER
            COMMIT PREPARED 'x' | OTHER
            PREPARE Transaction AS SELECT 1 | Deallocate[name=transaction]
            DEALLOCATE PREPARE "Mixed" | Deallocate[name=Mixed]
            CLOSE Äb | Close[name=Äb]
            CLOSE ALL | Close[name=null]
            CLOSE "all" | Close[name=all]
            DISCARD TEMP | OTHER
            DECLARE C BINARY NO SCROLL CURSOR WITH HOLD FOR SELECT 1 FOR UPDATE | Declare[name=c, isBinary=true, scrolls=false, isHeld=true, query=SELECT 1 FOR UPDATE]
            DECLARE scroll CURSOR WITHOUT HOLD FOR TABLE t | Declare[name=scroll, isBinary=false, scrolls=false, isHeld=false, query=TABLE t]
            FETCH forward | Fetch[name=forward, count=OptionalLong[1], isMove=false]
            MOVE FORWARD 20 IN "c" | Fetch[name=c, count=OptionalLong[20], isMove=true]
            FETCH -1 FROM c | Fetch[name=c, count=OptionalLong.empty, isMove=false]
            FETCH 0 c | Fetch[name=c, count=OptionalLong.empty, isMove=false]
            FETCH | Fetch[name=fetch, count=OptionalLong[1], isMove=false]
            COPY t (a) FROM STDIN | COPY
            COPY (TABLE t) TO '/tmp/x' | COPY
            COPY (TABLE t) TO STDOUT CSV FORCE QUOTE * NULL AS 'binary' | CopyOut[query=TABLE t, options=CopyOptions[format=CSV, quotesAll=true, strings={null='binary'}]]
            COPY (TABLE t) TO STDOUT (FORMAT csv, FORCE_QUOTE (a, text)) | CopyOut[query=TABLE t, options=null]
            COPY (TABLE t) TO STDOUT (FORMAT csv, FORCE_QUOTE (header)) | CopyOut[query=TABLE t, options=null]
            COPY (TABLE t) TO STDOUT CSV FORCE QUOTE format | CopyOut[query=TABLE t, options=null]
            COPY (TABLE t) TO STDOUT (ENCODING 'latin1') | CopyOut[query=TABLE t, options=null]
            """)
    void readsWhatAStatementDoes(String sql, String command) {
        assertThat(new ClientCommands(Queries.dialect(Family.POSTGRES))
                        .of(Lexer.lex(sql, RULES, false).all()))
                .hasToString(command);
    }

    @Test
    void numberedParametersBecomeMarksAndComeBack() {
        Sql marked = NumberedParameters.toMarks(
                Lexer.lex("SELECT $2::int, '$1', $$ $3 $$, j ?| $1, $2?$1 -- $4", RULES, false));

        assertThat(marked)
                .isEqualTo(new Sql("SELECT ?::int, '$1', $$ $3 $$, j ??| ?,  ? ?? ?  -- $4", List.of(2, 1, 2, 1)));
        assertThat(NumberedParameters.toNumbers(marked, RULES))
                .isEqualTo("SELECT $2::int, '$1', $$ $3 $$, j ?| $1,  $2 ? $1  -- $4");
    }
}
