package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.lexer.Tokens;
import java.util.List;
import java.util.regex.Pattern;

/** Translates between the server's own parameters, such as {@code $1}, and JDBC's question marks. */
public final class NumberedParameters {
    private static final Pattern NUMBERED = Pattern.compile("\\$[1-9]\\d{0,4}");

    private NumberedParameters() {}

    /** The whole text as JDBC would take it, with the number of each parameter. One that has none stays as it is. */
    public static Sql toMarks(Tokens tokens) {
        Span text = tokens.all();
        Splice splice = new Splice();
        for (int i = 0; i < text.size(); i++) {
            if (text.is(i, TokenKind.VARIABLE) && NUMBERED.matcher(text.text(i)).matches()) {
                // Two question marks in a row are an operator.
                String mark = text.is(i - 1, "?") || text.is(i + 1, "?") ? " ? " : "?";
                splice.replace(
                        text.slice(i, i + 1),
                        new Sql(mark, List.of(Integer.parseInt(text.text(i).substring(1)))));
            }
        }
        if (splice.isEmpty()) {
            return Sql.of(tokens.text());
        }
        splice.replaceSymbol(text, "?", "??");
        return splice.render(tokens);
    }

    /** A prepared statement's text as the server would take it. Its parameters hold the number for each question mark. */
    public static String toNumbers(Sql prepared, LexicalRules rules) {
        Tokens tokens = Lexer.lex(prepared.text(), rules, true);
        Span text = tokens.all();
        Splice splice = new Splice();
        splice.replaceSymbol(text, "??", "?");
        for (int i = 0; i < text.size(); i++) {
            if (text.is(i, TokenKind.PARAMETER)) {
                splice.replaceApart(
                        text.slice(i, i + 1), Sql.of("$" + prepared.parameters().get(text.parameter(i) - 1)));
            }
        }
        return splice.render(tokens).text();
    }
}
