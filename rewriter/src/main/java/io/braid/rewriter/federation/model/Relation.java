package io.braid.rewriter.federation.model;

import io.braid.rewriter.sql.syntax.From;
import java.util.List;
import java.util.stream.Stream;

/** A {@code FROM} clause or a part of one. */
public sealed interface Relation permits Input, Relation.Join {
    record Join(From.JoinType type, Relation left, Relation right, List<Expr> on) implements Relation {
        /** Whether it has each row of its left side, matched or not. */
        public boolean keepsLeft() {
            return type == From.JoinType.LEFT || type == From.JoinType.FULL;
        }

        public boolean keepsRight() {
            return type == From.JoinType.RIGHT || type == From.JoinType.FULL;
        }
    }

    default List<Input> inputs() {
        return this instanceof Join join
                ? Stream.concat(join.left.inputs().stream(), join.right.inputs().stream())
                        .toList()
                : List.of((Input) this);
    }

    /** The inputs that are on the optional side of no outer join within it. */
    default List<Input> requiredInputs() {
        return this instanceof Join join
                ? Stream.concat(
                                join.keepsRight() ? Stream.empty() : join.left.requiredInputs().stream(),
                                join.keepsLeft() ? Stream.empty() : join.right.requiredInputs().stream())
                        .toList()
                : inputs();
    }

    /** Those of the tables that it reads, at any depth. */
    default List<Catalog> catalogs() {
        return Rel.Select.of(List.of(), this, List.of())
                .tables()
                .map(Input.Table::catalog)
                .distinct()
                .toList();
    }

    default List<Expr> conditions() {
        return this instanceof Join join
                ? Stream.of(join.on, join.left.conditions(), join.right.conditions())
                        .flatMap(List::stream)
                        .toList()
                : List.of();
    }
}
