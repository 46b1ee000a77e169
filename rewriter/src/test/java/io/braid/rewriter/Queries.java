package io.braid.rewriter;

import io.braid.rewriter.query.Query;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Product;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.lexer.Span;
import java.sql.SQLException;

/** Reads prepared statements as a session with default settings would. */
public final class Queries {
    private static final Dialect POSTGRES = Dialect.of(new Product("PostgreSQL", "15.4", ""));
    private static final Dialect MYSQL = Dialect.of(new Product("MySQL", "8.4.0", ""));
    private static final Dialect STANDARD = Dialect.of(new Product("H2", "2.3", ""));

    /** The dialects whose lexical rules differ most. */
    public enum Family {
        POSTGRES,
        MYSQL,
        STANDARD
    }

    private Queries() {}

    public static Span lex(Family family, String text) {
        return Lexer.lex(text, dialect(family).lexicalRules(family == Family.MYSQL), true)
                .all();
    }

    public static Dialect dialect(Family family) {
        return switch (family) {
            case POSTGRES -> POSTGRES;
            case MYSQL -> MYSQL;
            case STANDARD -> STANDARD;
        };
    }

    public static Query query(Family family, String text) throws SQLException {
        return Query.of(text, dialect(family), family == Family.MYSQL, true);
    }
}
