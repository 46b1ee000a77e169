package io.braid.rewriter.federation.local;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.bind.Constants;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.pushdown.Finisher;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.federation.pushdown.KeyEquality;
import io.braid.rewriter.federation.pushdown.KeyLink;
import io.braid.rewriter.federation.pushdown.PushdownPolicy;
import io.braid.rewriter.federation.pushdown.Reads;
import io.braid.rewriter.federation.pushdown.Restriction;
import io.braid.rewriter.federation.pushdown.Restrictions;
import io.braid.rewriter.federation.pushdown.SourceFilter;
import io.braid.rewriter.federation.pushdown.Splitter;
import io.braid.rewriter.federation.write.SqlWriter;
import io.braid.rewriter.sql.Declined;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The local engine as the finisher of a statement. It takes any rows that a source can give exactly, each as a table of its own. */
final class LocalFinisher implements Finisher, SqlWriter.Loads {
    private final PushdownPolicy pushdown;
    private final Renderer engine;
    private final Splitter splitter;
    private final RangeLinks ranges;
    // In the order in which they were made.
    private final Map<Input, Load> loads = new LinkedHashMap<>();
    private final Map<Input, Input> loadedAs = new HashMap<>();

    private record Load(Fragment fragment, Relation rows) {}

    /** A source's read of some inputs, as it can test the parts of one restriction. */
    private record Reading(PushdownPolicy pushdown, Catalog catalog, List<Input> inputs, Restriction restriction)
            implements SourceFilter.Conditions<Expr> {
        @Override
        public List<Expr> operands(Expr condition, Operator junction) {
            return condition.is(junction) ? condition.arguments() : List.of();
        }

        @Override
        public Optional<Expr> exact(Expr condition) throws SQLException {
            return isOwn(condition) && pushdown.accepts(catalog, condition) ? Optional.of(condition) : Optional.empty();
        }

        @Override
        public Optional<Expr> loosened(Expr condition) throws SQLException {
            if (!isOwn(condition) || !restriction.allows(condition)) {
                return Optional.empty();
            }
            return restriction.isOptional()
                    ? pushdown.sendable(catalog, condition)
                    : pushdown.looser(catalog, condition);
        }

        /** A subquery is sent only where the engine then need not run it too. */
        private boolean isOwn(Expr condition) {
            boolean isWhole = condition.equals(restriction.test());
            Set<Input> read = condition.inputs();
            return inputs.containsAll(read)
                    && (read.isEmpty()
                            ? isWhole && !condition.hasSubquery()
                            : (isWhole && !restriction.isMoved()) || !condition.hasSubquery());
        }
    }

    private LocalFinisher(Rel query, Renderer engine, PushdownPolicy pushdown) {
        this.pushdown = pushdown;
        this.engine = engine;
        this.splitter = new Splitter(new Restrictions(List.of(query)), this, pushdown);
        this.ranges = new RangeLinks(this);
    }

    static LocalPlan plan(Rel query, Renderer engine, PushdownPolicy pushdown) throws SQLException, Declined {
        return new LocalFinisher(query, engine, pushdown).plan(query);
    }

    @Override
    public Optional<Rel.Select> reduce(Rel query) throws SQLException {
        // The engine sorts again what it has loaded, so a sorted query is offered with its keys as columns.
        boolean isSorted =
                query instanceof Rel.Select select && !select.orderBy().isEmpty();
        List<Lift> lifts = new ArrayList<>(isSorted ? List.of() : List.of(Lift.whole(query)));
        if (query instanceof Rel.Select select) {
            lifts.addAll(Lift.partsOf(select));
        }
        for (Lift lift : lifts) {
            Optional<PushdownPolicy.Offer> offer = pushdown.make(lift.sent());
            if (offer.isPresent()) {
                Rel.Select rest = lift.rest();
                return Optional.of(
                        rest.withFrom(load(requireNonNull(rest.from()), List.of(), offer.get()), rest.where()));
            }
        }
        return Optional.empty();
    }

    @Override
    public boolean takes(Relation rows) {
        return true;
    }

    @Override
    public Optional<SourceFilter> filter(Restriction restriction, Relation rows, Catalog catalog) throws SQLException {
        return SourceFilter.of(
                restriction, restriction.test(), new Reading(pushdown, catalog, rows.inputs(), restriction));
    }

    @Override
    public Optional<PushdownPolicy.Offer> offer(Relation rows, List<SourceFilter> filters, Catalog catalog)
            throws SQLException {
        // A subquery's columns are all offered, as any of them may turn out to be needed.
        List<Expr> items = Stream.concat(
                        Stream.of(Constants.of(1)),
                        rows.inputs().stream()
                                .filter(input -> input.body() instanceof Input.Derived)
                                .flatMap(input -> input.columns().stream()))
                .toList();
        return pushdown.make(Rel.Select.of(items, rows, SourceFilter.where(filters)));
    }

    @Override
    public Input load(Relation rows, List<SourceFilter> filters, PushdownPolicy.Offer offer) {
        Rel.Select query = Rel.Select.of(List.of(), rows, SourceFilter.where(filters));
        Input loaded = new Input(new Input.Loaded());
        loads.put(loaded, new Load(new Fragment("fragment_" + (loads.size() + 1), offer, query), rows));
        rows.inputs().forEach(input -> loadedAs.put(input, loaded));
        return loaded;
    }

    @Override
    public List<Expr> keep(List<Expr> conditions, Relation rows) throws SQLException {
        return Stream.concat(conditions.stream(), ranges.add(conditions, rows).stream())
                .toList();
    }

    @Override
    public @Nullable String column(Expr.Ref ref) {
        Fragment holder = holder(ref.input());
        return holder == null ? null : holder.name() + ".c" + holder.select(ref);
    }

    @Override
    public String table(Input loaded) {
        return requireNonNull(holder(loaded)).name();
    }

    @Override
    public Rel query(Input derived) {
        return splitter.remainder(((Input.Derived) derived.body()).query());
    }

    /** What stands for an input in the engine's query: itself, unless a source reads it. */
    Input loaded(Input input) {
        return loadedAs.getOrDefault(input, input);
    }

    @Nullable
    Fragment holder(Input input) {
        Load load = loads.get(loaded(input));
        return load == null ? null : load.fragment;
    }

    SqlWriter writer() {
        return SqlWriter.forLocalEngine(engine, this);
    }

    private LocalPlan plan(Rel query) throws SQLException, Declined {
        Rel rest = splitter.split(query);
        List<KeyLink> links = new ArrayList<>();
        for (Load load : loads.values()) {
            for (KeyEquality equality : splitter.keysFor(load.rows)) {
                Expr.Ref giver = equality.giver().column();
                Fragment sender = holder(giver.input());
                if (sender != null) {
                    links.add(new KeyLink(
                            new KeyLink.FragmentKeys(sender, sender.select(giver)),
                            load.fragment,
                            equality.keys(null)));
                }
            }
        }
        String sql = writer().write(rest);
        List<Fragment> fragments = loads.values().stream().map(Load::fragment).toList();
        return new LocalPlan(engine.name(), Reads.of(fragments, links, pushdown), ranges.links(), sql);
    }
}
