package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.List;
import java.util.Optional;

/**
 * One item of an {@code ORDER BY}.
 *
 * @param direction the words after its key
 */
public record SortItem(Span span, Term key, Span direction) implements Node {
    @Override
    public List<Node> children() {
        return List.of(key);
    }

    public boolean isDescending() {
        return direction.is(0, "desc");
    }

    /** Empty if it is left to the source. */
    public Optional<Boolean> nullsFirst() {
        return direction.mentions("nulls") ? Optional.of(direction.mentions("first")) : Optional.empty();
    }
}
