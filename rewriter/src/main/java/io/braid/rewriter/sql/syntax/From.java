package io.braid.rewriter.sql.syntax;

import io.braid.rewriter.sql.lexer.Span;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@code FROM} clause or a part of one. */
public sealed interface From {
    Span span();

    /** The tables, subqueries and functions in it, from left to right. */
    default List<Relation> relations() {
        if (this instanceof Join join) {
            return Stream.concat(join.left.relations().stream(), join.right.relations().stream())
                    .toList();
        }
        return List.of((Relation) this);
    }

    /** The joins in it, inner ones first. */
    default List<Join> joins() {
        return this instanceof Join join
                ? Stream.of(join.left.joins(), join.right.joins(), List.of(join))
                        .flatMap(List::stream)
                        .toList()
                : List.of();
    }

    /** One input of a join. */
    sealed interface Relation extends From {
        /** The name that qualifies its columns, if it has one. */
        @Nullable
        Identifier exposedName();
    }

    /**
     * A table, a view or a reference to a {@code WITH} query.
     *
     * @param modifiers what follows the name and alias, such as {@code TABLESAMPLE} or an index hint; or else an {@code ONLY} before them
     */
    record Table(Span span, Name name, @Nullable Identifier alias, Span modifiers) implements Relation {
        @Override
        public Identifier exposedName() {
            return alias != null ? alias : name.lastAlone();
        }
    }

    /** A subquery that is not {@code LATERAL}; {@code query} is inside its parentheses. */
    record Subquery(Span span, Span query, @Nullable Identifier exposedName) implements Relation {}

    /** Anything else, such as a function, a {@code LATERAL} subquery or an aliased join. */
    record Other(Span span, @Nullable Identifier exposedName) implements Relation {}

    /** A join; a comma is an inner join with no condition. */
    record Join(
            Span span,
            JoinType type,
            From left,
            From right,
            @Nullable Span on) implements From {
        /** Which sides it keeps, also for a join by {@code USING} or {@code NATURAL}. */
        public JoinType sides() {
            Span words = left.span().gapTo(right.span());
            return type != JoinType.OTHER
                    ? type
                    : Stream.of(JoinType.LEFT, JoinType.RIGHT, JoinType.FULL)
                            .filter(side -> words.mentions(side.name().toLowerCase(Locale.ROOT)))
                            .findFirst()
                            .orElse(JoinType.INNER);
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
}
