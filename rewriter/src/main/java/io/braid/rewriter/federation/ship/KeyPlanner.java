package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.federation.pushdown.KeyLink;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Chooses the join keys and the limits that each of a shipment's tables is sent. {@code usesOwnKeys} if the server's own tables may be asked for theirs. */
record KeyPlanner(Planning planning, Map<TableUse, ShippedTable> holders, boolean usesOwnKeys) {
    /** If {@code firstOwnRows} is not 0, a large table is sent the keys of only so many own rows, where those give rows of the whole result. */
    List<KeyLink> plan(int firstOwnRows, Predicate<Span> isSettled) throws SQLException {
        List<KeyLink> links = new ArrayList<>();
        for (KeyLinks.Link link :
                KeyLinks.find(planning, holders::get).stream().distinct().toList()) {
            ShippedTable table = holders.get(link.target());
            ShippedTable holder = holders.get(link.source().use());
            if (table != null && !table.equals(holder) && table.takesKeys(link.target())) {
                Fragment target = table.fragment().orElseThrow();
                Optional<KeyLink.Source> source = holder != null
                        ? holder.keys(link.source().ref())
                        : ownKeys(link, target.estimatedRows(), firstOwnRows);
                source.ifPresent(keys -> links.add(new KeyLink(keys, target, link.keys())));
            }
        }
        if (usesOwnKeys && readsOneSnapshot()) {
            links.addAll(new BoundLinks(planning, holders).find(isSettled));
        }
        return links;
    }

    private Optional<KeyLink.Source> ownKeys(KeyLinks.Link link, double targetRows, int firstOwnRows)
            throws SQLException {
        if (!usesOwnKeys || !link.source().use().isOwn() || !(link.isWithinJoin() || readsOneSnapshot())) {
            return Optional.empty();
        }
        try {
            return Optional.of(
                    firstOwnRows > 0
                                    && targetRows > firstOwnRows
                                    && Preview.mayCut(link.source().use(), planning)
                            ? OwnKeyQueries.ofFirst(firstOwnRows, link.source(), planning)
                            : OwnKeyQueries.of(
                                    link.source(),
                                    targetRows,
                                    link.keys().most(targetRows),
                                    planning,
                                    StatementText.escaped(planning)));
        } catch (Declined notWorthIt) {
            return Optional.empty();
        }
    }

    /** A row that is locked or written may be a newer one than the statement's snapshot has, and a subquery is then run again for it. */
    private boolean readsOneSnapshot() {
        Query query = planning.query;
        return query.traits(query.statement()).sideEffect() == null
                && planning.scopes.blocks().stream().noneMatch(Block::isWrite);
    }
}
