package io.braid.rewriter.dialect;

import io.braid.rewriter.facts.KeyType;
import io.braid.rewriter.lex.LexicalRules;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Any other database. It assumes nothing beyond the SQL standard and JDBC's escapes. */
public record StandardDialect(String name) implements Dialect {
    // These run ILIKE themselves, and their own answer is the one to keep.
    private static final Pattern HAS_ILIKE = Pattern.compile("(?i)clickhouse|databricks|duckdb|redshift|spark|vertica");

    @Override
    public LexicalRules.Family family() {
        return LexicalRules.Family.STANDARD;
    }

    @Override
    public @Nullable String whyIlikeIsResidual() {
        return HAS_ILIKE.matcher(name).find() ? null : "standard SQL has no ILIKE";
    }

    @Override
    public FunctionKind function(String lowerCaseName) {
        return Functions.STANDARD.kind(lowerCaseName);
    }

    @Override
    public String timeLiteral(KeyType type, String text) {
        return switch (type) {
            case DATE -> "{d '" + text + "'}";
            case TIMESTAMP -> "{ts '" + text + "'}";
            default -> Dialect.super.timeLiteral(type, text);
        };
    }
}
