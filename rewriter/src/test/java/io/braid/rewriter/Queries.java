package io.braid.rewriter;

import io.braid.rewriter.dialect.Dialect;
import io.braid.rewriter.dialect.Product;
import io.braid.rewriter.lex.Lexer;
import io.braid.rewriter.lex.LexicalRules;
import io.braid.rewriter.lex.LexicalRules.Family;
import io.braid.rewriter.lex.Span;
import java.sql.SQLException;

/** Reads prepared statements as a session with default settings would. */
public final class Queries {
    private static final Dialect POSTGRES = Dialect.of(new Product("PostgreSQL", "15.4", ""));
    private static final Dialect MYSQL = Dialect.of(new Product("MySQL", "8.4.0", ""));
    private static final Dialect STANDARD = Dialect.of(new Product("H2", "2.3", ""));

    private Queries() {}

    public static Span lex(Family family, String text) {
        return Lexer.lex(text, new LexicalRules(family, family == Family.MYSQL), true)
                .all();
    }

    public static Query query(Family family, String text) throws SQLException {
        Dialect dialect = switch (family) {
            case POSTGRES -> POSTGRES;
            case MYSQL -> MYSQL;
            case STANDARD -> STANDARD;
        };
        return Query.of(text, dialect, family == Family.MYSQL, true);
    }
}
