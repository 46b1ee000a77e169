package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.query.Resolver;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;

/** Finds how the server will search the shipped tables, so that their stage can make that quick. */
record Searches(Planning planning, Map<TableUse, ShippedTable> holders) {
    /** Tells each table. */
    void note() throws SQLException {
        for (Condition condition : planning.conditions) {
            for (Comparison comparison : Comparison.of(condition.term())) {
                boolean isEqual = comparison.operator() == Comparison.Operator.EQUAL;
                note(condition, comparison.left(), comparison.right(), isEqual);
                note(condition, comparison.right(), comparison.left(), isEqual);
            }
        }
        for (Resolver.Pair<Scopes.RelationColumn> pair : planning.scopes.merged()) {
            withHolder(pair.left(), ShippedTable::noteJoined);
            withHolder(pair.right(), ShippedTable::noteJoined);
        }
    }

    /** The own columns that an equality joins to a shipped text. */
    static List<Catalog.StoredColumn> ownTextsJoined(Planning planning) throws SQLException {
        Scopes scopes = planning.scopes;
        List<Resolver.Pair<Scopes.RelationColumn>> pairs = new ArrayList<>();
        for (Condition condition : planning.conditions) {
            List<Term> sides = condition.term().sidesOf("=");
            Scopes.RelationColumn left = sides.isEmpty() ? null : scopes.column(sides.get(0));
            Scopes.RelationColumn right = left == null ? null : scopes.column(sides.get(1));
            if (left != null && right != null) {
                pairs.add(new Resolver.Pair<>(left, right));
            }
        }
        pairs.addAll(scopes.merged());
        List<Catalog.StoredColumn> own = new ArrayList<>();
        for (Resolver.Pair<Scopes.RelationColumn> pair : pairs) {
            Scopes.Origin left = pair.left().origin();
            Scopes.Origin right = pair.right().origin();
            if (left != null
                    && right != null
                    && left.use().isOwn() != right.use().isOwn()) {
                own.add((left.use().isOwn() ? left : right).column());
            }
        }
        return own.stream().filter(column -> column.type().isText()).toList();
    }

    /** Notes a comparison of a shipped column with another relation's. */
    private void note(Condition condition, Term operand, Term other, boolean isEqual) throws SQLException {
        Scopes scopes = planning.scopes;
        Scopes.RelationColumn key = scopes.column(operand);
        Scopes.Origin origin = key == null ? null : key.origin();
        if (key == null || origin == null || scopes.columnsIn(other).isEmpty()) {
            return;
        }
        if (isEqual) {
            withHolder(key, ShippedTable::noteJoined);
        }
        boolean isCorrelated = false;
        for (Term.Column name : scopes.columnsIn(other)) {
            Scopes.RelationColumn column = scopes.column(name);
            isCorrelated |=
                    column != null && !condition.block().from().relations().contains(column.relation());
        }
        if (!isCorrelated || !planning.outline().restricts(condition, key)) {
            return;
        }
        withHolder(key, ShippedTable::noteProbed);
        Scopes.Origin outer = scopes.origin(other);
        // The server turns EXISTS into a join by itself.
        if (isEqual
                && outer != null
                && condition.block().equals(origin.use().block)
                && !scopes.tree().isTestedForRows(condition.block())
                && haveSameTexts(origin.column(), outer.column())) {
            withHolder(
                    key,
                    (table, column) -> table.noteLookup(
                            new ShippedTable.Lookup(column, Sql.of(other.span().text()))));
        }
    }

    /** Whether equal values have equal texts. */
    private static boolean haveSameTexts(Catalog.StoredColumn a, Catalog.StoredColumn b) {
        return Stream.of(a, b)
                        .allMatch(column -> column.type().isExact()
                                && column.type().scale() == 0
                                && !column.type().floats())
                || Stream.of(a, b).allMatch(column -> column.type().is(Type.Kind.UUID))
                || Stream.of(a, b)
                        .allMatch(column -> (column.type().is(Type.Kind.TEXT)
                                        || column.type().is(Type.Kind.VARCHAR))
                                && column.quirk() != Catalog.Quirk.EQUALITY);
    }

    private void withHolder(Scopes.RelationColumn key, ObjIntConsumer<ShippedTable> note) {
        Scopes.Origin origin = key.origin();
        ShippedTable table = origin == null ? null : holders.get(origin.use());
        int column =
                origin == null || table == null ? -1 : table.query().items().indexOf(origin.ref());
        if (table != null && column >= 0) {
            note.accept(table, column);
        }
    }
}
