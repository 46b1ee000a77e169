package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.List;

/**
 * What follows {@code OVER}, or a definition in a {@code WINDOW} clause.
 *
 * @param refersToAnother whether it is a name, or begins with one
 * @param frame from {@code ROWS}, {@code RANGE} or {@code GROUPS} on; or empty
 */
public record Window(Span span, boolean refersToAnother, List<Term> partitionBy, List<SortItem> orderBy, Span frame)
        implements Node {
    @Override
    public List<Node> children() {
        return Node.listOf(partitionBy, orderBy);
    }
}
