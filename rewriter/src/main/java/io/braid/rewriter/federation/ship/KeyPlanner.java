package io.braid.rewriter.federation.ship;

import io.braid.rewriter.cost.Costs;
import io.braid.rewriter.federation.split.JoinKeys;
import io.braid.rewriter.federation.split.ReadOrder;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Block;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Chooses the order in which a shipment's tables are read, and the join keys that each is sent. */
record KeyPlanner(Planning planning, Map<TableUse, ShippedTable> holders, Map<ShippedTable, Double> rows) {

    private record Between(ShippedTable source, int column, ShippedTable target, JoinKeys keys)
            implements ReadOrder.Link<ShippedTable> {}

    /** If {@code firstOwnRows} is not 0, a large table is sent the keys of only so many own rows, where those give rows of the whole result. */
    Shipment plan(StatementText text, boolean usesOwnKeys, int firstOwnRows) throws SQLException {
        List<Shipment.Keys> keys = new ArrayList<>();
        List<Between> between = new ArrayList<>();
        Map<ShippedTable, Double> expected = new LinkedHashMap<>(rows);
        for (KeyLinks.Link link :
                KeyLinks.find(planning, holders::get).stream().distinct().toList()) {
            ShippedTable target = holders.get(link.target());
            ShippedTable source = holders.get(link.source().use());
            if (target == null || target.equals(source) || !target.takesKeys(link.target())) {
                continue;
            }
            int column = source == null
                    ? -1
                    : source.query().items().indexOf(link.source().ref());
            if (source != null && column >= 0 && source.reader() instanceof ShippedTable.AtCatalog) {
                between.add(new Between(source, column, target, link.keys()));
            } else if (link.source().use().isOwn() && usesOwnKeys && mayAsk(link)) {
                try {
                    double whole = rows.getOrDefault(target, 0.0);
                    int most = link.keys().most(whole);
                    OwnKeys own = firstOwnRows > 0
                                    && whole > firstOwnRows
                                    && Preview.mayCut(link.source().use(), planning)
                            ? OwnKeys.ofFirst(firstOwnRows, link.source(), planning)
                            : OwnKeys.of(link.source(), whole, most, planning, StatementText.escaped(planning));
                    keys.add(new Shipment.Keys(target, link.keys(), null, -1, own, most));
                    expected.computeIfPresent(
                            target, (table, before) -> Math.min(before, own.expectedKeys() * Costs.ROWS_PER_KEY));
                } catch (Declined notWorthIt) {
                    // The table is read whole.
                }
            }
        }
        Map<ShippedTable, Double> order = ReadOrder.smallestFirst(expected, between);
        List<ShippedTable> tables = List.copyOf(order.keySet());
        between.stream()
                .filter(link -> tables.indexOf(link.source) < tables.indexOf(link.target))
                .forEach(link -> keys.add(new Shipment.Keys(
                        link.target,
                        link.keys,
                        link.source,
                        link.column,
                        null,
                        link.keys.most(rows.getOrDefault(link.target, 0.0)))));
        return new Shipment(text, order, keys, planning.pushdown.kept());
    }

    /** A row that is locked or written may be a newer one than the statement's snapshot has, and a subquery is then run again for it. */
    private boolean mayAsk(KeyLinks.Link link) {
        Query query = planning.query;
        return link.isWithinJoin()
                || (query.traits(query.statement()).sideEffect() == null
                        && planning.scopes.blocks().stream().noneMatch(Block::isWrite));
    }
}
