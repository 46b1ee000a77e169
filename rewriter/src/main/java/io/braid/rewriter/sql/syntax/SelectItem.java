package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of a select list. */
public record SelectItem(Span span, Term value, @Nullable Identifier alias) implements Node {
    @Override
    public List<Node> children() {
        return List.of(value);
    }

    public boolean isStar() {
        return value instanceof Term.Star;
    }

    /** The {@code t} of {@code t.*}. */
    public @Nullable Identifier starQualifier() {
        Name qualifier = isStar() ? value.qualifier() : null;
        return qualifier == null ? null : qualifier.last();
    }
}
