package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.bind.Constants;
import io.braid.rewriter.federation.bind.Names;
import io.braid.rewriter.federation.bind.PartBinder;
import io.braid.rewriter.federation.local.LocalPlan;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.pushdown.PushdownPolicy;
import io.braid.rewriter.federation.ship.Reduction.Work;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.SortItem;
import io.braid.rewriter.sql.syntax.Tail;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One try of a {@link Reducer}, with the columns that it ships. */
final class ReductionAttempt {

    private final Reducer reducer;
    private final Planning planning;
    private final Block block;
    private final List<Expr> items = new ArrayList<>();
    private final List<Host.ShippedColumn> columns = new ArrayList<>();
    private final Set<Expr> groupBy = new LinkedHashSet<>();
    private final Map<Span, String> edits = new HashMap<>();
    private final List<Span> gone;

    ReductionAttempt(Reducer reducer) {
        this.reducer = reducer;
        this.planning = reducer.planning;
        this.block = reducer.block;
        this.gone = new ArrayList<>(reducer.sent);
    }

    Reduction make(Work work) throws SQLException, Declined {
        FinalGroups last = work == Work.FINAL_GROUPS ? FinalGroups.of(reducer) : null;
        boolean groups = work != Work.LIMITS && work != Work.JOINS;
        Declined.unless(groups || reducer.engine == null, "it has no aggregate to compute first");
        List<PartialAggregate> partials = groups && work != Work.REPEATS ? partials(last) : List.of();
        partials.forEach(partial -> gone.add(partial.call().span()));
        addColumns(work);
        for (PartialAggregate partial : partials) {
            List<String> parts = new ArrayList<>();
            for (Expr part : partial.parts()) {
                parts.add(add(part, part, "braid_part_" + items.size(), true));
                if (!part.isAggregate()) {
                    groupBy.add(part);
                }
            }
            edits.put(partial.call().span(), partial.finish().apply(parts));
        }

        String repeating = work != Work.REPEATS
                ? ""
                : planning.host
                        .syntax()
                        .repeating()
                        .orElseThrow(() -> new Declined("the server cannot repeat rows"))
                        .apply(add(Expr.countOfRows(), Expr.countOfRows(), "braid_repeats", true));
        Declined.unless(
                !groups || !groupBy.isEmpty() || (!partials.isEmpty() && !block.isGrouped()), "it groups by no column");
        if (items.isEmpty()) {
            add(Constants.of(1), Constants.of(1), "braid_row", true);
        }
        Rel.Select core = Rel.Select.of(items, reducer.from, reducer.where);
        core = groups ? core.groupedBy(groupBy) : core;
        if (work == Work.LIMITS) {
            core = limited(core, key -> PartBinder.attempt(() -> planning.binder.value(key, reducer.names)));
        } else if (last != null) {
            core = finalGroups(core, last, partials);
        }
        gone.add(block.fromClause());
        return new Reduction(block, table(core, work), reducer.alias, repeating, edits, reducer.sent, gone);
    }

    private ShippedTable table(Rel.Select core, Work work) throws SQLException, Declined {
        List<Input.Table> tables = core.tables().toList();
        String name = tables.stream().map(Input.Table::name).distinct().collect(Collectors.joining(" with "));
        Renderer engine = reducer.engine;
        Declined.unless(
                work != Work.REPEATS || (engine == null && tables.size() == 1), "its rows are sent as they are");
        if (engine != null) {
            LocalPlan plan = PartBinder.attempt(() -> LocalPlan.of(core, engine, planning.pushdown));
            return new ShippedTable(name, core, columns, new ShippedTable.Locally(plan));
        }
        Declined.unless(work != Work.JOINS || tables.size() > 1, "its table is read as it is");
        PushdownPolicy.Offer offer =
                planning.pushdown.make(core).orElseThrow(() -> new Declined("its source cannot compute it"));
        if (work == Work.JOINS && !PushdownPolicy.pays(offer, 0)) {
            double separately = 0;
            for (Input.Table table : tables) {
                separately += planning.pushdown.wholeRows(table);
            }
            Declined.unless(
                    separately == 0 || PushdownPolicy.pays(offer, separately),
                    "a join at its source would send more rows than its inputs");
        }
        if (work == Work.REPEATS) {
            double rows = planning.pushdown
                    .make(Rel.Select.of(List.copyOf(groupBy), reducer.from, reducer.where))
                    .orElse(offer)
                    .rows();
            Declined.unless(rows >= planning.threshold, "its rows are few");
            offer = GroupKeys.requireFewGroups(core, offer.catalog(), rows, planning);
        } else if (core.isLimited() || (core.groupBy() != null && groupBy.isEmpty())) {
            offer = new PushdownPolicy.Offer(
                    offer.catalog(), Math.min(offer.rows(), (double) Math.max(1, core.limit())));
        } else if (!groupBy.isEmpty() && tables.size() == 1 && offer.rows() >= planning.threshold) {
            offer = planning.pushdown.groups(core, offer.catalog(), offer.rows());
        }
        return ShippedTable.atCatalog(name, core, columns, offer);
    }

    private Rel.Select finalGroups(Rel.Select core, FinalGroups last, List<PartialAggregate> partials)
            throws SQLException, Declined {
        Declined.unless(groupBy.equals(last.keys()), "it needs finer groups");
        try {
            Declined.unless(
                    block.grouping().having() == null && (block.tail().isSorted() || !planning.meaning.sortsGroups()),
                    "it needs all the groups");
            return limited(core, key -> last.sortKey(key, partials));
        } catch (Declined needsAll) {
            return core;
        }
    }

    private List<PartialAggregate> partials(@Nullable FinalGroups last) throws SQLException, Declined {
        List<PartialAggregate> partials = new ArrayList<>();
        for (Term.Call call : planning.aggregates(reducer.rest)) {
            try {
                PartialAggregate partial = last != null && FinalGroups.countsDistinct(call)
                        ? last.count(call)
                        : PartialAggregate.of(call, reducer.names, planning, reducer.exactness);
                for (Expr part : partial.parts()) {
                    reducer.requireSendable(part);
                }
                partials.add(partial);
            } catch (Declined declined) {
                if (!call.ignoresRepeats()) {
                    throw declined;
                }
            }
        }
        return partials;
    }

    private void addColumns(Work work) throws SQLException, Declined {
        if (block.hasStar()) {
            Declined.unless(
                    reducer.from instanceof Input input
                            && input.columns().size()
                                    == reducer.names.star(block.from()).size()
                            && (work == Work.LIMITS || work == Work.JOINS),
                    "it selects every column");
            Map<Expr.Ref, String> labels = Optional.ofNullable(
                            planning.scopes.use(block.from().relations().get(0)))
                    .map(new NeededColumns(planning, gone)::of)
                    .orElse(Map.of());
            for (Names.TypedColumn column : reducer.names.star(block.from())) {
                add(column.value(), column.value(), labels.getOrDefault(column.value(), column.name()), false);
            }
        }
        Map<Term.Column, Expr> mentions = mentions();
        Map<Expr, List<Expr>> keys =
                work == Work.GROUPS_BY_KEYS || work == Work.FINAL_GROUPS ? representedColumns(mentions) : Map.of();
        Declined.unless(work != Work.GROUPS_BY_KEYS || !keys.isEmpty(), "it groups by no expression that can be sent");
        for (Map.Entry<Term.Column, Expr> mention : mentions.entrySet()) {
            Name name = mention.getKey().name();
            Expr value = mention.getValue();
            Expr item = keys.containsKey(value) ? GroupKeys.anyOf(value) : value;
            String column = add(item, value, planning.query.dialect().label(name.last()), name.qualifier() != null);
            if (name.qualifier() != null) {
                edits.put(name.span(), column);
            }
            if (work != Work.LIMITS && work != Work.JOINS) {
                GroupKeys.requireExactValue(value);
                groupBy.addAll(keys.getOrDefault(value, List.of(value)));
            }
        }
    }

    /** The columns that the server will read, with those that have no qualifier first, as they cannot be renamed. */
    private Map<Term.Column, Expr> mentions() throws SQLException, Declined {
        Set<Span> labels = new HashSet<>();
        for (SortItem item : block.tail().orderBy()) {
            Scopes.RelationColumn output = planning.scopes.output(block, item.key(), false);
            if (output != null && !output.definitions().isEmpty()) {
                labels.add(item.key().span());
            }
        }
        Map<Term.Column, Expr> mentions = new LinkedHashMap<>();
        for (Term.Column column : reducer.rest.stream()
                .flatMap(piece -> planning.scopes.columnsIn(piece).stream())
                .filter(name ->
                        !labels.contains(name.span()) && gone.stream().noneMatch(span -> span.contains(name.span())))
                .sorted(Comparator.comparing(name -> name.qualifier() != null))
                .toList()) {
            Optional.ofNullable(reducer.find(column)).ifPresent(value -> mentions.put(column, value));
        }
        return mentions;
    }

    /** The columns that are read only within keys of {@code GROUP BY} or by parts of a time, each with those. Any one value of a group stands for all. */
    private Map<Expr, List<Expr>> representedColumns(Map<Term.Column, Expr> mentions) throws SQLException, Declined {
        Map<Expr, List<Expr>> keys = new HashMap<>();
        List<Span> places = new ArrayList<>();
        for (Term typed : block.grouping().keys()) {
            Term key = reducer.keyExpression(typed, true);
            Expr value = representable(key);
            if (value != null) {
                keys.computeIfAbsent(
                                value.parts()
                                        .filter(Expr.Ref.class::isInstance)
                                        .findFirst()
                                        .orElseThrow(),
                                column -> new ArrayList<>())
                        .add(value);
                reducer.rest.forEach(piece -> piece.all(Term.class).stream()
                        .filter(key::isSameAs)
                        .forEach(place -> places.add(place.span())));
            }
        }
        mentions.forEach((name, value) -> {
            if (places.stream().noneMatch(place -> place.contains(name.span()))) {
                keys.remove(value);
            }
        });
        for (Expr value : Set.copyOf(mentions.values())) {
            List<Term.Column> names = mentions.keySet().stream()
                    .filter(name -> value.equals(mentions.get(name)))
                    .toList();
            List<Expr> buckets = GroupKeys.timeBuckets(value, names, reducer.renderer(), planning);
            if (!buckets.isEmpty()) {
                keys.putIfAbsent(value, buckets);
            }
        }
        return keys;
    }

    /** A key that is exact, and is computed from one number or time. */
    private @Nullable Expr representable(Term key) throws SQLException {
        if (key instanceof Term.Column || key.has(Term.Parameter.class)) {
            return null;
        }
        try {
            Expr value = reducer.exact(() -> planning.binder.value(key, reducer.names));
            List<Expr> read =
                    value.parts().filter(Expr.Ref.class::isInstance).distinct().toList();
            Declined.unless(
                    read.size() == 1
                            && (read.get(0).type().isTime()
                                    || read.get(0).type().isInteger()),
                    "");
            return value;
        } catch (Declined groupedByItsColumn) {
            return null;
        }
    }

    /** Ships {@code item}, which stands for {@code value}, and returns the server's name for it. */
    private String add(Expr item, Expr value, String label, boolean mayRename) throws SQLException, Declined {
        Dialect dialect = planning.query.dialect();
        Identifier wanted = new Identifier(dialect.quote(label));
        int taken = IntStream.range(0, columns.size())
                .filter(i -> dialect.refersTo(wanted, columns.get(i).name()))
                .findFirst()
                .orElse(-1);
        int elsewhere = mayRename ? items.indexOf(item) : -1;
        int index = taken >= 0 && items.get(taken).equals(item) ? taken : elsewhere;
        if (index < 0) {
            Declined.unless(taken < 0 || mayRename, "two of its columns are named " + label);
            index = items.size();
            columns.add(adopt(value).named(taken < 0 ? label : "braid_column_" + index));
            items.add(item);
        }
        return reducer.alias + "." + dialect.quote(columns.get(index).name());
    }

    private Host.ShippedColumn adopt(Expr value) throws SQLException, Declined {
        Expr.Ref stored = value instanceof Expr.Ref ref ? ref.stored() : null;
        if (!value.isAggregate() && (stored == null || reducer.engine != null)) {
            reducer.exact(() -> value);
        }
        if (stored == null) {
            return planning.adoptComputed(value);
        }
        Host.ShippedColumn column = planning.adopt(stored);
        Declined.unless(
                column.reader() == null || (stored.equals(value) && reducer.engine == null),
                column.name() + " must be read from its table");
        return column;
    }

    private interface SortKeys {
        Expr of(Term key) throws SQLException, Declined;
    }

    private Rel.Select limited(Rel.Select all, SortKeys keys) throws SQLException, Declined {
        Tail tail = all.groupBy() == null
                ? block.requirePlainEnding()
                : block.tail().requirePlain();
        Term limit = tail.limit();
        Declined.unless(
                limit != null
                        && block.modifiers().isEmpty()
                        && reducer.sent.size() == block.conjuncts().size()
                        && reducer.rest.stream().noneMatch(Node::mayHaveWindow),
                "it needs all the rows");
        List<Rel.Sort> orderBy = new ArrayList<>();
        for (SortItem item : tail.orderBy()) {
            Expr key = keys.of(reducer.keyExpression(item.key(), false));
            orderBy.add(PartBinder.attempt(() -> {
                Rel.Sort sort = planning.binder.sort(key, item);
                reducer.exactness.require(sort);
                return sort;
            }));
        }
        long rows = count(limit) + count(tail.offset());
        Declined.unless(rows >= 0, "its limit is too large");
        return all.sortedBy(orderBy).limitedTo(rows);
    }

    private long count(@Nullable Term given) throws SQLException, Declined {
        if (given == null) {
            return 0;
        }
        if (reducer.exact(() -> planning.binder.value(given, reducer.names)) instanceof Expr.Constant constant
                && constant.value() instanceof Long rows
                && rows >= 0) {
            return rows;
        }
        throw new Declined("its limit is no number");
    }
}
