package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.List;

/** {@code target = value} after {@code SET}. */
public record Assignment(Span span, Term target, Term value) implements Node {
    @Override
    public List<Node> children() {
        return List.of(target, value);
    }
}
