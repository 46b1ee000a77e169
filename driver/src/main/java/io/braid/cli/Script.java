package io.braid.cli;

import io.braid.driver.jdbc.BraidConnection;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.Span;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Divides a text into its statements, as the connection's database would read it. */
final class Script {
    private Script() {}

    static List<String> statements(String text, Connection connection) throws SQLException {
        if (!connection.isWrapperFor(BraidConnection.class) || text.indexOf(';') < 0) {
            return List.of(text);
        }
        BraidConnection braid = connection.unwrap(BraidConnection.class);
        // Only the rules are wanted, as a script may have hints that do not parse as one statement's.
        Span rest = Lexer.lex(
                        text,
                        braid.session()
                                .read("", false)
                                .query()
                                .statement()
                                .tokens()
                                .rules(),
                        false)
                .all();
        List<String> statements = new ArrayList<>();
        for (int start = 0; !rest.isEmpty(); ) {
            int end = rest.find(";");
            // The body of a routine or a trigger has semicolons of its own.
            if (end < 0 || (rest.is(0, "create") && rest.slice(0, end).mentions("begin"))) {
                statements.add(text.substring(start));
                break;
            }
            if (end > 0) {
                statements.add(text.substring(start, rest.startOffset(end)));
            }
            start = rest.endOffset(end);
            rest = rest.rest(end + 1);
        }
        return statements;
    }
}
