package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.federation.pushdown.JoinKeys;
import io.braid.rewriter.federation.pushdown.KeyEquality;
import io.braid.rewriter.federation.pushdown.KeyLink;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Chooses the join keys and the limits that each of a shipment's tables is sent. {@code usesOwnKeys} if the server's own tables may be asked for theirs. */
record KeyPlanner(Planning planning, ServerFinisher split, Map<TableUse, ShippedTable> holders, boolean usesOwnKeys) {
    /**
     * {@code target} need only have the rows whose key {@code source} has.
     *
     * @param isWithinJoin whether both are joined in one block, and neither by an outer join
     */
    private record Link(Scopes.Origin source, TableUse target, JoinKeys keys, boolean isWithinJoin) {}

    /** If {@code firstOwnRows} is not 0, a large table is sent the keys of only so many own rows, where those give rows of the whole result. */
    List<KeyLink> plan(int firstOwnRows, Predicate<Span> isSettled) throws SQLException {
        List<KeyLink> links = new ArrayList<>();
        for (Link link : links()) {
            ShippedTable table = requireNonNull(holders.get(link.target));
            ShippedTable holder = holders.get(link.source.use());
            if (!table.equals(holder) && table.takesKeys(link.target)) {
                Fragment target = table.fragment().orElseThrow();
                Optional<KeyLink.Source> source = holder != null
                        ? holder.keys(link.source.ref())
                        : ownKeys(link, target.estimatedRows(), firstOwnRows);
                source.ifPresent(keys -> links.add(new KeyLink(keys, target, link.keys)));
            }
        }
        if (usesOwnKeys && readsOneSnapshot()) {
            links.addAll(new BoundLinks(planning, holders).find(isSettled));
        }
        return links;
    }

    private Set<Link> links() throws SQLException {
        Set<Link> links = new LinkedHashSet<>();
        for (TableUse target : planning.scopes.shipped()) {
            for (KeyEquality equality : holders.containsKey(target) ? split.keysFor(target) : List.<KeyEquality>of()) {
                Scopes.Origin source =
                        planning.outline().origin(equality.giver().column());
                if (source != null && !source.use().equals(target) && meansEqualKeys(equality, source)) {
                    links.add(new Link(
                            source,
                            target,
                            equality.keys(source.column()),
                            isWithinJoin(equality, source.use(), target)));
                }
            }
        }
        return links;
    }

    /** The equality has not been bound, so the server may mean something else by it. */
    private boolean meansEqualKeys(KeyEquality equality, Scopes.Origin source) throws SQLException {
        Catalog.StoredColumn from = source.column();
        Catalog.StoredColumn to = requireNonNull(equality.taker().column().column());
        // Where a server has uuids and compares them with texts, it takes more spellings than their own.
        boolean isUuidAndText = from.type().is(Type.Kind.UUID)
                && to.type().isCollated()
                && equality.giver().cast() == KeyEquality.Cast.NONE
                && source.use()
                        .table
                        .catalog()
                        .dialect()
                        .name()
                        .equals(planning.query.dialect().name());
        return !isUuidAndText
                && from.quirk() != Catalog.Quirk.EQUALITY
                && to.quirk() != Catalog.Quirk.EQUALITY
                && (!equality.isOfTexts() || (isText(equality.giver()) && isText(equality.taker())));
    }

    private static boolean isText(KeyEquality.Key key) {
        return key.cast() == KeyEquality.Cast.TO_TEXT
                || (key.cast() == KeyEquality.Cast.NONE && key.column().type().isCollated());
    }

    private static boolean isWithinJoin(KeyEquality equality, TableUse source, TableUse target) {
        Block block = requireNonNull(target.block);
        return !equality.restriction().isMoved()
                && !equality.restriction().isImplied()
                && block.equals(source.block)
                && Stream.of(source, target).noneMatch(use -> block.from().isOptional(requireNonNull(use.node)));
    }

    private Optional<KeyLink.Source> ownKeys(Link link, double targetRows, int firstOwnRows) throws SQLException {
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
