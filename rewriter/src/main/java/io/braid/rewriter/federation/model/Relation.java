package io.braid.rewriter.federation.model;

import io.braid.rewriter.sql.syntax.From;
import java.util.List;
import java.util.stream.Stream;

/** A {@code FROM} clause or a part of one. */
public sealed interface Relation permits Input, Relation.Join {
    record Join(From.JoinType type, Relation left, Relation right, List<Expr> on) implements Relation {}

    default List<Input> inputs() {
        return this instanceof Join join
                ? Stream.concat(join.left.inputs().stream(), join.right.inputs().stream())
                        .toList()
                : List.of((Input) this);
    }

    default List<Expr> conditions() {
        return this instanceof Join join
                ? Stream.of(join.on, join.left.conditions(), join.right.conditions())
                        .flatMap(List::stream)
                        .toList()
                : List.of();
    }
}
