package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.ship.Scopes.RelationColumn;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The columns of a {@code FROM} clause, of which {@code USING} and {@code NATURAL} make one from two. */
record Joins(Scopes scopes, Dialect dialect, Meaning meaning) {
    /** Two columns that a join compares by their name. */
    record Pair(RelationColumn left, RelationColumn right) {}

    /** A column that has the values of any of these, and that no condition can be traced through. */
    static RelationColumn either(From place, List<RelationColumn> columns) {
        return new RelationColumn(From.Other.at(place), columns.get(0).name(), null, List.of(), columns);
    }

    /** The columns of a star. */
    List<RelationColumn> star(From from) throws SQLException {
        return columns(from, from.relations()).stream()
                .filter(column -> !column.isInvisible())
                .toList();
    }

    boolean isKnown(From from) throws SQLException {
        for (From.Relation relation : from.relations()) {
            List<RelationColumn> columns = scopes.columnsOf(relation);
            if (columns.isEmpty() || columns.get(columns.size() - 1).isRest()) {
                return false;
            }
        }
        return true;
    }

    /** The columns that a name with no qualifier may mean, where only some relations can be seen. */
    List<RelationColumn> named(From from, List<From.Relation> visible, Identifier name) throws SQLException {
        return columns(from, visible).stream()
                .filter(column -> scopes.find(List.of(column), name).isPresent())
                .toList();
    }

    List<Pair> pairs(From.Join join) throws SQLException {
        return join.type() != From.JoinType.OTHER
                ? List.of()
                : pairs(join, columns(join.left(), join.relations()), columns(join.right(), join.relations()));
    }

    private List<Pair> pairs(From.Join join, List<RelationColumn> left, List<RelationColumn> right) {
        boolean isNatural = join.isNatural();
        List<Identifier> names = isNatural
                ? left.stream()
                        .map(column -> new Identifier(dialect.quote(column.name())))
                        .toList()
                : join.using();
        List<Pair> pairs = new ArrayList<>();
        for (Identifier name : names) {
            RelationColumn a = scopes.find(left, name).orElse(null);
            RelationColumn b = scopes.find(right, name).orElse(null);
            if (a != null && b != null && !a.name().isEmpty() && !(isNatural && (a.isInvisible() || b.isInvisible()))) {
                pairs.add(new Pair(a, b));
            }
        }
        return pairs;
    }

    private List<RelationColumn> columns(From from, List<From.Relation> visible) throws SQLException {
        if (!(from instanceof From.Join join)) {
            if (!(from instanceof From.Relation relation) || !visible.contains(relation)) {
                return List.of();
            }
            return scopes.columnsOf(relation).isEmpty()
                    ? List.of(RelationColumn.rest(relation))
                    : scopes.columnsOf(relation);
        }
        List<RelationColumn> left = columns(join.left(), visible);
        List<RelationColumn> right = columns(join.right(), visible);
        if (join.type() != From.JoinType.OTHER) {
            return Stream.concat(left.stream(), right.stream()).toList();
        }
        boolean isSwapped = meaning.mergesByKeptTable() && join.sides() == From.JoinType.RIGHT && join.on() == null;
        List<RelationColumn> others = new ArrayList<>(isSwapped ? right : left);
        others.addAll(isSwapped ? left : right);
        List<Pair> pairs = new ArrayList<>(pairs(join, left, right));
        if (meaning.mergesByKeptTable()) {
            pairs.sort(Comparator.comparing(pair -> others.indexOf(isSwapped ? pair.right : pair.left)));
        }
        // A relation that is not known may have any of the names.
        boolean isKnown = !visible.containsAll(join.relations()) || isKnown(join);
        List<RelationColumn> columns = new ArrayList<>();
        for (Pair pair : pairs) {
            others.removeAll(List.of(pair.left, pair.right));
            columns.add(merged(join, pair));
        }
        columns.addAll(others);
        return isKnown || join.on() != null
                ? columns
                : Stream.concat(
                                Stream.of(RelationColumn.rest(From.Other.at(join))),
                                columns.stream().map(column -> either(join, List.of(column))))
                        .toList();
    }

    private RelationColumn merged(From.Join join, Pair pair) {
        boolean isOnesOwn = join.sides() != From.JoinType.FULL && (meaning.mergesByKeptTable() || areOfOneType(pair));
        if (!isOnesOwn) {
            return either(join, List.of(pair.left, pair.right));
        }
        return join.sides() == From.JoinType.RIGHT ? pair.right : pair.left;
    }

    /** Otherwise the merged column has a type that both fit, in which a condition may mean something else. */
    private static boolean areOfOneType(Pair pair) {
        Scopes.Origin left = pair.left.origin();
        Scopes.Origin right = pair.right.origin();
        if (left == null
                || right == null
                || left.column().quirk() != right.column().quirk()) {
            return false;
        }
        List<Type> types = List.of(left.column().type(), right.column().type());
        return types.get(0).name().equals(types.get(1).name())
                || types.stream().allMatch(Type::isInteger)
                || types.stream().allMatch(type -> type.isText() && !type.is(Type.Kind.CHAR));
    }
}
