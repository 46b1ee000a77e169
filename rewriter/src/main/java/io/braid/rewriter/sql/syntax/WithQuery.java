package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.List;

/** {@code name (renames) AS (query)} in a {@code WITH} clause. */
public record WithQuery(Span span, Identifier name, List<Identifier> renames, boolean isRecursive, QueryNode query)
        implements Node {
    @Override
    public List<Node> children() {
        return List.of(query);
    }
}
