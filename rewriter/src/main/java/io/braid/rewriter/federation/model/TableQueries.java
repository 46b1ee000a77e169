package io.braid.rewriter.federation.model;

import io.braid.rewriter.query.Query;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.Tokens;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Statements;
import java.util.Set;

/** Spells {@code TABLE t} as {@code SELECT * FROM t} in a statement across databases, so that nothing else need know the form. */
public final class TableQueries {
    private static final Set<String> BEFORE_QUERY = Set.of("(", ")", "explain", "formatted", "analyze", "verbose");

    private TableQueries() {}

    /** {@code query} is what was read from {@code sql}. Returns {@code sql} if there is nothing to do. */
    public static String spellOut(String sql, Query query, Set<String> lowerCaseCatalogs, boolean prepared) {
        Span statement = query.statement();
        if (!statement.mentions("table")
                || CatalogNames.tables(query, lowerCaseCatalogs).isEmpty()) {
            return sql;
        }
        // The query has lost its hints, so the text as typed is edited.
        Tokens tokens = Lexer.lex(sql, statement.tokens().rules(), prepared);
        Span text = tokens.all();
        Splice splice = new Splice();
        for (int i = 0; i < text.size(); i++) {
            if (text.is(i, "table") && text.isName(i + 1) && !text.is(i + 1, "from") && mayStartQuery(text, i)) {
                splice.replace(text.slice(i, i + 1), Sql.of("SELECT * FROM"));
            }
        }
        return splice.isEmpty() ? sql : splice.render(tokens).text();
    }

    private static boolean mayStartQuery(Span text, int index) {
        int into = text.find("into");
        return index == 0
                || (text.isAny(index - 1, BEFORE_QUERY) && !text.is(0, "analyze"))
                || Statements.followsSetOperator(text, index)
                || (text.is(0, "create") && text.find("as") == index - 1)
                || (into >= 0 && Name.end(text, into + 1) == index);
    }
}
