package io.braid.rewriter.federate.model;

import io.braid.rewriter.syntax.From;
import java.util.List;
import java.util.stream.Stream;

/** A {@code FROM} clause or a part of one. */
public sealed interface Source permits Input, Source.Join {
    record Join(From.JoinType type, Source left, Source right, List<Expr> on) implements Source {}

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
