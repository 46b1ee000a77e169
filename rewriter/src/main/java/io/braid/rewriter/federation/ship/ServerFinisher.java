package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.federation.pushdown.Conjunct;
import io.braid.rewriter.federation.pushdown.Finisher;
import io.braid.rewriter.federation.pushdown.KeyEquality;
import io.braid.rewriter.federation.pushdown.PushdownPolicy;
import io.braid.rewriter.federation.pushdown.Restriction;
import io.braid.rewriter.federation.pushdown.SourceFilter;
import io.braid.rewriter.federation.pushdown.Splitter;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.WithQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The own server as the finisher of a statement. It runs the user's text, so it can take only what has a place of its own there: a catalog's table, or the
 * {@code FROM} clause of a block.
 */
final class ServerFinisher implements Finisher {
    private final Planning planning;
    private final Outline outline;
    private final Filters filters;
    private final Reductions reducer;
    private final Splitter splitter;
    private final List<Reduction> reductions = new ArrayList<>();
    private final Map<TableUse, List<SourceFilter>> sent = new HashMap<>();

    /** Chooses the blocks whose rows are joined, grouped or limited before they are shipped. */
    interface Reductions {
        Optional<Reduction> of(Block block) throws SQLException, Declined;
    }

    private ServerFinisher(Planning planning, Filters filters, Reductions reducer) throws SQLException {
        this.planning = planning;
        this.outline = planning.outline();
        this.filters = filters;
        this.reducer = reducer;
        this.splitter = new Splitter(outline.restrictions(), this, planning.pushdown);
    }

    /** Splits each block that the server still needs after those around it have been. */
    static ServerFinisher split(Planning planning, Filters filters, Reductions reducer) throws SQLException {
        ServerFinisher finisher = new ServerFinisher(planning, filters, reducer);
        for (Block block : finisher.outline.outerFirst()) {
            if (finisher.needs(block.span())) {
                finisher.splitter.split(finisher.outline.select(block));
            }
        }
        return finisher;
    }

    List<Reduction> reductions() {
        return reductions;
    }

    /** Those of a table that is read alone, or by a reduction of its own block. */
    List<SourceFilter> filters(TableUse use) {
        return sent.getOrDefault(use, List.of());
    }

    List<KeyEquality> keysFor(TableUse use) {
        return splitter.keysFor(use.input);
    }

    /** Whether the server still sees a place, and something still uses any {@code WITH} query that it is in. */
    boolean needs(Span place) {
        return needs(place, StatementText.gone(reductions, List.of()), new HashSet<>());
    }

    @Override
    public Optional<Rel.Select> reduce(Rel query) throws SQLException {
        Rel.Select select = (Rel.Select) query;
        Optional<Block> block = outline.block(select);
        try {
            Optional<Reduction> reduction = block.isPresent() ? reducer.of(block.get()) : Optional.empty();
            if (reduction.isEmpty()) {
                return Optional.empty();
            }
            requireNoFilterLost(requireNonNull(select.from()));
            reductions.add(reduction.get());
            for (TableUse use : planning.scopes.shipped()) {
                if (reduction.get().block().equals(use.block)) {
                    sent.put(use, filters.of(use));
                }
            }
            return Optional.of(Rel.Select.of(select.items(), null, List.of()));
        } catch (Declined declined) {
            planning.pushdown.keep(declined.reason());
            return Optional.empty();
        }
    }

    @Override
    public boolean takes(Relation rows) {
        return rows instanceof Input input
                && input.body() instanceof Input.Table table
                && table.catalog().name() != null;
    }

    @Override
    public Optional<SourceFilter> filter(Restriction restriction, Relation rows, Catalog catalog) throws SQLException {
        return filters.of(restriction, use(rows));
    }

    /** A table is always read. Its source is asked for an estimate later, when the columns are known. */
    @Override
    public Optional<PushdownPolicy.Offer> offer(Relation rows, List<SourceFilter> pushed, Catalog catalog) {
        return Optional.of(new PushdownPolicy.Offer(catalog, Estimate.UNKNOWN_ROWS));
    }

    @Override
    public Relation load(Relation rows, List<SourceFilter> pushed, PushdownPolicy.Offer offer) {
        sent.put(use(rows), pushed);
        return rows;
    }

    private TableUse use(Relation table) {
        return planning.scopes.shipped().stream()
                .filter(use -> use.input.equals(table))
                .findFirst()
                .orElseThrow();
    }

    /** A reduction binds its subqueries anew, so they would not get a condition that has been moved into them from outside it. */
    private void requireNoFilterLost(Relation from) throws SQLException, Declined {
        Set<Conjunct> outer = outline.restrictions().on(from).stream()
                .filter(Restriction::isMoved)
                .map(Restriction::conjunct)
                .collect(Collectors.toSet());
        for (Input nested : from.inputs().stream()
                .flatMap(ServerFinisher::inputsWithin)
                .filter(this::takes)
                .toList()) {
            for (Restriction restriction : outline.restrictions().on(nested)) {
                Declined.unless(
                        !outer.contains(restriction.conjunct())
                                || filters.of(restriction, use(nested)).isEmpty(),
                        "a condition around it does more good inside its subquery");
            }
        }
    }

    private static Stream<Input> inputsWithin(Input input) {
        return input.body() instanceof Input.Derived derived && derived.query() instanceof Rel.Select select
                ? select.ownInputs().stream().flatMap(inner -> Stream.concat(Stream.of(inner), inputsWithin(inner)))
                : Stream.empty();
    }

    private boolean needs(Span place, List<Span> gone, Set<Span> seen) {
        if (gone.stream().anyMatch(span -> span.contains(place))) {
            return false;
        }
        WithQuery definition = planning.scopes.definitionAround(place);
        List<From.Table> references =
                definition == null ? List.of() : planning.scopes.tree().references(definition);
        // One that no block is known to use may be used by other means.
        return definition == null
                || references.isEmpty()
                || !planning.query.isRead()
                || (seen.add(definition.span())
                        && references.stream().anyMatch(reference -> needs(reference.span(), gone, seen)));
    }
}
