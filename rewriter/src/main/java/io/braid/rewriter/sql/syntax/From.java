package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@code FROM} clause or a part of one. */
public sealed interface From extends Node {
    /** The tables, subqueries and functions in it, from left to right. */
    default List<Relation> relations() {
        if (this instanceof Join join) {
            return Stream.concat(join.left.relations().stream(), join.right.relations().stream())
                    .toList();
        }
        return this instanceof Relation relation ? List.of(relation) : List.of();
    }

    /** The joins in it, inner ones first. */
    default List<Join> joins() {
        return this instanceof Join join
                ? Stream.of(join.left.joins(), join.right.joins(), List.of(join))
                        .flatMap(List::stream)
                        .toList()
                : List.of();
    }

    /** The joins and relations in it, itself too, that are not on the optional side of an outer join within it. */
    default List<From> neverNullExtended() {
        List<From> found = new ArrayList<>(List.of(this));
        if (this instanceof Join join) {
            if (join.sides == JoinType.INNER || join.sides == JoinType.LEFT) {
                found.addAll(join.left.neverNullExtended());
            }
            if (join.sides == JoinType.INNER || join.sides == JoinType.RIGHT) {
                found.addAll(join.right.neverNullExtended());
            }
        }
        return found;
    }

    /** Whether an outer join within it may give NULL for the relation's columns. */
    default boolean isOptional(Relation relation) {
        return contains(relation)
                && relations().contains(relation)
                && !neverNullExtended().contains(relation);
    }

    default boolean hasNaturalJoin() {
        return joins().stream().anyMatch(Join::isNatural);
    }

    /** Whether one of its joins is {@link JoinType#OTHER}. */
    default boolean mayMergeColumns() {
        return joins().stream().anyMatch(join -> join.type() == JoinType.OTHER);
    }

    /** The place of the clause in a {@code SELECT} that has none. */
    record None(Span span) implements From {}

    /** One input of a join. */
    sealed interface Relation extends From {
        /** The name that qualifies its columns, if it has one. */
        @Nullable
        Identifier exposedName();

        /** The names that follow its alias, for its first columns. */
        default List<Identifier> renames() {
            return List.of();
        }
    }

    /**
     * A table, a view or a reference to a {@code WITH} query.
     *
     * @param modifiers what follows the name and alias, such as {@code TABLESAMPLE} or an index hint; or else an {@code ONLY} before them
     * @param children the modifiers, if they hold a query
     */
    record Table(
            Span span,
            Name name,
            @Nullable Identifier alias,
            List<Identifier> renames,
            Span modifiers,
            List<Node> children)
            implements Relation {
        @Override
        public Identifier exposedName() {
            return alias != null ? alias : name.lastAlone();
        }

        public boolean isSampled() {
            return modifiers.is(0, "tablesample");
        }
    }

    record Subquery(
            Span span,
            QueryNode query,
            boolean isLateral,
            @Nullable Identifier exposedName,
            List<Identifier> renames) implements Relation {
        @Override
        public List<Node> children() {
            return List.of(query);
        }
    }

    /** Anything else, such as a function, {@code VALUES} or a join with an alias. */
    record Other(Span span, @Nullable Identifier exposedName, List<Node> children) implements Relation {
        /** Stands for the result of a query or of a join. */
        public static Other at(Node node) {
            return new Other(node.span(), null, List.of());
        }
    }

    /**
     * A join; a comma is an inner join with no condition.
     *
     * @param words those that stand between its sides
     * @param sides which sides it keeps, whatever its type
     */
    record Join(
            Span span,
            Span words,
            JoinType type,
            JoinType sides,
            From left,
            From right,
            @Nullable Term on,
            List<Identifier> using)
            implements From {
        @Override
        public List<Node> children() {
            return Node.listOf(left, right, on);
        }

        public List<Term> conjuncts() {
            return on == null ? List.of() : on.conjuncts();
        }

        public boolean isNatural() {
            return words.mentions("natural");
        }

        /** The part of it whose rows count for nothing unless they meet its condition. A side that an outer join keeps loses none. */
        public Optional<From> filtered() {
            return switch (sides) {
                case INNER -> Optional.of(this);
                case LEFT -> Optional.of(right);
                case RIGHT -> Optional.of(left);
                case FULL, OTHER -> Optional.empty();
            };
        }

        /** The joins and relations in it whose rows are kept only if they match. */
        public List<From> droppable() {
            return filtered().map(From::neverNullExtended).orElse(List.of());
        }
    }

    enum JoinType {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        /** {@code NATURAL}, {@code USING} and vendors' own joins, which change the columns or the matching. */
        OTHER
    }

    /** Whether a relation may read those that stand before it. */
    static boolean isLateral(Relation relation) {
        return relation instanceof Other || (relation instanceof Subquery subquery && subquery.isLateral);
    }
}
