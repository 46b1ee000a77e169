package io.braid.cli;

import io.braid.driver.jdbc.BraidConnection;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.syntax.Scripts;
import java.sql.Connection;
import java.sql.SQLException;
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
        LexicalRules rules =
                braid.session().read("", false).query().statement().tokens().rules();
        return Scripts.statements(Lexer.lex(text, rules, false).all()).stream()
                .map(Scripts::withComments)
                .toList();
    }
}
