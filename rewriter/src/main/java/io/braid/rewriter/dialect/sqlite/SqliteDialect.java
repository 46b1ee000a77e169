package io.braid.rewriter.dialect.sqlite;

import io.braid.rewriter.dialect.standard.StandardDialect;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.DialectProvider;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Product;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.LexicalRules;
import java.util.Optional;
import java.util.Set;

/** SQLite, in which a column of any type can hold a value of any other. */
public final class SqliteDialect extends StandardDialect {
    // Its own text of a real drops digits. What is no number is made unreadable as one, as SQLite sorts it after them
    // all.
    private static final String EXACT_NUMBER = """
            CASE typeof(%s) WHEN 'integer' THEN %s WHEN 'null' THEN NULL WHEN 'real' THEN \
            CASE WHEN %s = CAST(%s AS INTEGER) THEN CAST(%s AS INTEGER) ELSE quote(%s) END ELSE 'not a number: ' || quote(%s) END""";

    private SqliteDialect(String name) {
        super(name);
    }

    public static final class Provider implements DialectProvider {
        @Override
        public Optional<Dialect> recognise(Product product) {
            return Optional.of(product.name()).filter("SQLite"::equals).map(SqliteDialect::new);
        }
    }

    @Override
    public Set<LexicalRules.Feature> lexicalFeatures() {
        return Set.of(LexicalRules.Feature.BRACKET_NAMES);
    }

    @Override
    public Key key(Sql column, KeyType columnType, KeyType type) {
        return type == KeyType.DECIMAL
                ? new Key(Sql.format(EXACT_NUMBER, column, column, column, column, column, column, column), type)
                : super.key(column, columnType, type);
    }

    /** Times are texts, and the driver knows no escapes. */
    @Override
    public String timeLiteral(KeyType type, String text) {
        return "'" + text + "'";
    }
}
