package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.bind.Constants;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Catalogs;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.TypeMapping;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.federation.pushdown.KeyLink;
import io.braid.rewriter.federation.pushdown.PushdownPolicy;
import io.braid.rewriter.federation.pushdown.Reads;
import io.braid.rewriter.federation.pushdown.SourceFilter;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.QueryNode;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Plans {@link Shipment}s for one statement. Each kind of pushdown needs only the piece of SQL that it works on to be understood. */
public final class ShipmentPlanner {
    private final Planning planning;
    private final Scopes scopes;
    private final Filters filters;
    private @Nullable Iterator<Map<Expr.Ref, Type>> untried;

    /** {@code isPrepared} tells whether the user's text already has its question marks escaped. From {@code threshold} rows on, a table counts as large. */
    public ShipmentPlanner(
            Query query,
            boolean isPrepared,
            int threshold,
            Set<String> lowerCaseCatalogs,
            Catalogs catalogs,
            Host host,
            PushdownPolicy pushdown)
            throws SQLException {
        this.planning = new Planning(query, isPrepared, threshold, lowerCaseCatalogs, catalogs, host, pushdown);
        this.scopes = planning.scopes;
        this.filters = new Filters(planning);
        UnseenColumns.requireNoSystemColumn(planning);
        if (host.hasNarrowTexts()) {
            Searches.ownTextsJoined(planning).forEach(host::noteJoined);
        }
    }

    /** The statement with no rows shipped, for the server to check and to describe. It asks no catalog for an estimate. */
    public Shipment withoutRows() throws SQLException {
        List<Span> dropped = unreadable();
        Map<TableUse, ShippedTable> tables = new LinkedHashMap<>();
        for (TableUse use : scopes.shipped()) {
            tables.put(use, table(use, List.of(), dropped, false));
        }
        return new Shipment(new StatementText(planning, tables, List.of(), dropped, new Edits(dropped)), Reads.NONE);
    }

    /** After the server has found a type wrong: ships another choice among the types that columns may be meant as. False if all have been tried. */
    public boolean tryOtherTypes() throws SQLException {
        if (untried == null) {
            untried = TypeChoices.of(planning.otherTypes()).iterator();
        }
        boolean hasNext = untried.hasNext();
        planning.shipAs(hasNext ? untried.next() : Map.of());
        return hasNext;
    }

    /** Has each column adopted anew, after the host has changed its mind about them. */
    public void adoptAgain() throws SQLException {
        planning.shipAs(Map.of());
    }

    /** With all the work that the catalogs can take. {@code usesOwnKeys} if the server's own tables may be asked for join keys. */
    public Shipment pushedDown(boolean usesOwnKeys) throws SQLException {
        return hasNoRows() ? withoutRows() : plan(this::reduceAtCatalog, usesOwnKeys, 0);
    }

    /** As {@link Preview#of}. */
    public Optional<Preview> preview(int earlier, long maxRows, IntFunction<@Nullable Object> parameters) {
        return Preview.of(earlier, maxRows, parameters, planning);
    }

    /** As {@link #pushedDown}, with only the first rows of the largest table that may be cut short; empty if there is none. */
    public Optional<Shipment> cutShort(Preview preview, boolean usesOwnKeys) throws SQLException {
        return Optional.of(plan(this::reduceAtCatalog, usesOwnKeys, preview.first()))
                .filter(Shipment::isCutShort);
    }

    /** With its main block joined and grouped by the local engine, so that only its groups are shipped. */
    public Shipment reducedLocally(Renderer engine) throws SQLException, Declined {
        Span text = planning.query.statement();
        Tree tree = scopes.tree();
        Block top = tree.blocks().stream()
                .filter(block -> block.span().to() == text.to()
                        && (tree.consumer(block) == null || tree.consumer(block) instanceof QueryNode.Command))
                .findFirst()
                .orElse(null);
        Declined first = null;
        // Under what only the server can compute, such as a ranking, a subquery may do the grouping.
        for (Block block = top; block != null; block = onlyInput(block)) {
            try {
                Declined.unless(
                        isReducible(block) && (first == null || block.isGrouped()),
                        "the statement is no single SELECT");
                Reduction reduction = new Reducer(planning, block, filters, engine).best();
                return plan(
                        each -> Optional.of(reduction)
                                .filter(only -> only.block().equals(each)),
                        false,
                        0);
            } catch (Declined declined) {
                first = first == null ? declined : first;
            }
        }
        throw first != null ? first : new Declined("the statement is no single SELECT");
    }

    /** As {@link Lineage#of}, for after the server's check. */
    public List<Lineage> lineage(int columns) throws SQLException, Declined {
        return Lineage.of(planning, columns);
    }

    /** Whether each shipped table stands in the one {@code SELECT} that gives a write its rows. */
    public boolean readsAllAtTop() {
        return scopes.shipped().stream()
                .allMatch(use -> use.block != null
                        && scopes.tree().consumer(use.block) instanceof QueryNode.Command
                        && use.block.from().relations().size() == 1);
    }

    /** The queries by which the server's own tables are locked. */
    public List<Sql> ownTables() throws SQLException {
        List<Sql> queries = new ArrayList<>();
        for (Block block : scopes.blocks()) {
            for (From.Relation relation : block.from().relations()) {
                TableUse use = scopes.use(relation);
                if (use != null && use.isOwn()) {
                    queries.add(Sql.of("SELECT 1 FROM " + use.table.name()));
                }
            }
        }
        return queries;
    }

    /** The conditions that the server could not read, and that a catalog tests in its place. */
    private List<Span> unreadable() throws SQLException {
        List<Span> found = new ArrayList<>();
        for (Condition condition : planning.conditions) {
            if (hasLackingType(condition) && filters.isSettled(condition)) {
                found.add(condition.span());
            }
        }
        return found;
    }

    private boolean hasLackingType(Condition condition) throws SQLException {
        for (Term.Column mention : scopes.columnsIn(condition.term())) {
            Name name = mention.name();
            boolean mayBeShipped = scopes.shipped().stream()
                    .flatMap(use -> use.table.columns().stream())
                    .anyMatch(
                            column -> column.name().equalsIgnoreCase(name.last().value())
                                    && !column.type().isNumber()
                                    && !column.type().isTime());
            Scopes.Origin origin = mayBeShipped ? scopes.origin(mention) : null;
            if (origin != null
                    && !origin.use().isOwn()
                    && planning.adopt(origin.ref()).lack() != null) {
                return true;
            }
        }
        return false;
    }

    /** Whether its text shows that it has no rows, as in the probes by which tools learn a query's columns. */
    private boolean hasNoRows() {
        Block top = Preview.top(planning);
        return top != null
                && (top.tail().rows().equals(OptionalLong.of(0))
                        || (top.findsNoRows()
                                && top.grouping().span().isEmpty()
                                && planning.query.traits(top.selectList()).isRowByRow()));
    }

    private Optional<Reduction> reduceAtCatalog(Block block) throws SQLException, Declined {
        return isReducible(block) && mayShrink(block)
                ? Optional.of(new Reducer(planning, block, filters, null).best())
                : Optional.empty();
    }

    private static @Nullable Block onlyInput(Block block) {
        List<From.Relation> relations = block.from().relations();
        return relations.size() == 1
                        && relations.get(0) instanceof From.Subquery subquery
                        && subquery.query() instanceof Block inner
                ? inner
                : null;
    }

    private static boolean isReducible(Block block) {
        return !block.isWrite() && (block.keepsAllRows() || block.isDistinct());
    }

    /** A quick test, which spares most blocks the binder. */
    private boolean mayShrink(Block block) {
        List<From.Relation> relations = block.from().relations();
        boolean hasOwn = relations.stream()
                .anyMatch(relation -> relation instanceof From.Table table
                        && scopes.tree().definition(table) == null
                        && scopes.shipped().stream().noneMatch(use -> table.equals(use.node)));
        return !hasOwn
                && (relations.size() > 1
                        || !block.modifiers().isEmpty()
                        || block.isGrouped()
                        || block.tail().limit() != null
                        || planning.query.traits(block.selectList()).combinesRows() != null
                        || (block.where() != null && block.where().hasSubquery()));
    }

    private Shipment plan(ServerFinisher.Reductions reducer, boolean usesOwnKeys, int firstRows) throws SQLException {
        ServerFinisher split = ServerFinisher.split(planning, filters, reducer);
        List<Reduction> reductions = split.reductions();
        List<Span> reduced = StatementText.gone(reductions, List.of());
        List<TableUse> uses = scopes.shipped().stream()
                .filter(use -> reduced.stream().noneMatch(span -> span.contains(use.name.span())))
                .toList();
        Map<TableUse, ShippedTable> holders = new HashMap<>();
        for (Reduction reduction : reductions) {
            scopes.shipped().stream()
                    .filter(use -> reduction.block().equals(use.block))
                    .forEach(use -> holders.put(use, reduction.table()));
        }
        List<Span> dropped = settled(split).stream()
                .filter(condition -> reductions.stream()
                        .noneMatch(reduction -> reduction.block().span().contains(condition)))
                .toList();
        Map<TableUse, List<Expr>> where = new LinkedHashMap<>();
        for (TableUse use : uses) {
            if (split.needs(use.name.span())) {
                where.put(use, SourceFilter.where(split.filters(use)));
            }
        }
        Map<TableUse, ShippedTable> grouped = new HashMap<>();
        Edits edits = groupEarly(where, reductions, new Edits(StatementText.gone(reductions, dropped)), grouped);
        Map<TableUse, ShippedTable> tables = new LinkedHashMap<>();
        for (TableUse use : uses) {
            tables.put(
                    use,
                    grouped.containsKey(use)
                            ? grouped.get(use)
                            : table(use, where.getOrDefault(use, List.of()), edits.gone(), where.containsKey(use)));
        }
        holders.putAll(tables);
        holders.forEach((use, table) -> {
            if (use.block == null || scopes.definitionAround(use.name.span()) != null) {
                table.noteReadTwice();
            }
        });
        StatementText text = new StatementText(planning, tables, reductions, dropped, edits);
        Set<Expr.Ref> seen = text.check();
        new Searches(planning, holders).note();
        text.all().forEach(table -> table.noteSeen(seen, planning.host.syntax().zeroDate()));
        boolean isCut = firstRows > 0 && cutLargest(tables, firstRows);
        List<KeyLink> links = new KeyPlanner(planning, split, holders, usesOwnKeys)
                .plan(isCut || Preview.isSorted(planning) ? 0 : firstRows, edits::isGone);
        List<Fragment> fragments =
                text.all().stream().flatMap(table -> table.fragment().stream()).toList();
        return new Shipment(text, Reads.of(fragments, links, planning.pushdown));
    }

    /** The conditions that the server need not test. */
    private Set<Span> settled(ServerFinisher split) throws SQLException {
        Set<Span> settled = new LinkedHashSet<>(unreadable());
        for (TableUse use : scopes.shipped()) {
            for (SourceFilter filter : split.filters(use)) {
                if (filter.isExact()) {
                    settled.add(planning.outline().place(filter));
                }
            }
        }
        return settled;
    }

    /** Adds to {@code grouped} the largest table under each block that is worth it, and returns the edits for those. */
    private Edits groupEarly(
            Map<TableUse, List<Expr>> where,
            List<Reduction> reductions,
            Edits before,
            Map<TableUse, ShippedTable> grouped)
            throws SQLException {
        Predicate<Block> isReduced = block ->
                reductions.stream().anyMatch(reduction -> reduction.block().equals(block));
        Edits edits = before.copy();
        new UnusedItems(planning, edits).blank(isReduced);
        Map<TableUse, Double> rows = new HashMap<>();
        for (TableUse use : where.keySet()) {
            if (EarlyGrouping.of(use, planning).isPresent()) {
                table(use, requireNonNull(where.get(use)), edits.gone(), true)
                        .fragment()
                        .ifPresent(whole -> rows.put(use, whole.estimatedRows()));
            }
        }
        Set<Block> done = new HashSet<>();
        for (TableUse use : where.keySet().stream()
                .filter(rows::containsKey)
                .sorted(Comparator.comparing(each -> -rows.getOrDefault(each, 0.0)))
                .toList()) {
            EarlyGrouping grouping = EarlyGrouping.of(use, planning).orElseThrow();
            double whole = requireNonNull(rows.get(use));
            try {
                if (whole >= planning.threshold && done.add(grouping.block())) {
                    Edits tried = edits.copy();
                    grouping.edit(tried);
                    new UnusedItems(planning, tried).blank(isReduced);
                    grouped.put(use, grouping.table(nameOf(use), requireNonNull(where.get(use)), whole, tried));
                    edits = tried;
                }
            } catch (Declined declined) {
                planning.pushdown.keep(declined.reason());
            }
        }
        return edits;
    }

    private static String nameOf(TableUse use) {
        return use.table.catalog().name() + "." + use.table.name();
    }

    private boolean cutLargest(Map<TableUse, ShippedTable> tables, int firstRows) throws SQLException {
        ShippedTable largest = null;
        List<Rel.Sort> order = List.of();
        double most = firstRows;
        for (Map.Entry<TableUse, ShippedTable> each : tables.entrySet()) {
            ShippedTable table = each.getValue();
            double rows = table.fragment().map(Fragment::estimatedRows).orElse(0.0);
            Optional<List<Rel.Sort>> sorts = rows > most && Preview.mayCut(each.getKey(), planning)
                    ? Preview.order(each.getKey(), planning)
                    : Optional.empty();
            if (sorts.isPresent()
                    && planning.pushdown
                            .make(table.query().sortedBy(sorts.get()).limitedTo(firstRows))
                            .isPresent()) {
                largest = table;
                order = sorts.get();
                most = rows;
            }
        }
        if (largest != null) {
            largest.cutAt(firstRows, order);
        }
        return largest != null;
    }

    private ShippedTable table(TableUse use, List<Expr> where, List<Span> gone, boolean hasRows) throws SQLException {
        List<Expr> items = new ArrayList<>();
        List<Host.ShippedColumn> columns = new ArrayList<>();
        for (Map.Entry<Expr.Ref, String> needed :
                new NeededColumns(planning, gone).of(use).entrySet()) {
            items.add(needed.getKey());
            columns.add(planning.adopt(needed.getKey()).named(needed.getValue()));
        }
        if (items.isEmpty()) {
            items.add(Constants.of(1));
            columns.add(planning.host.adopt(
                    new Catalog.StoredColumn("braid_row", Type.INTEGER, TypeMapping.AS_IT_IS), null));
        }
        Rel.Select query = Rel.Select.of(items, use.input, where);
        String name = nameOf(use);
        if (!hasRows) {
            return new ShippedTable(name, query, columns, new ShippedTable.Nobody());
        }
        if (ignoresRepeats(use, items)) {
            Rel.Select distinct = new Rel.Select(true, items, use.input, where, null, List.of(), List.of(), -1, 0);
            query = planning.pushdown.make(distinct).isPresent() ? distinct : query;
        }
        PushdownPolicy.Offer unknown = new PushdownPolicy.Offer(use.table.catalog(), Estimate.UNKNOWN_ROWS);
        return ShippedTable.atCatalog(
                name, query, columns, planning.pushdown.make(query).orElse(unknown));
    }

    /** Whether the table is only tested for having a key, by {@code EXISTS} or {@code IN}, and may have that key many times. */
    private boolean ignoresRepeats(TableUse use, List<Expr> items) {
        Block block = use.block;
        Term.Subquery operand = block == null ? null : scopes.tree().asOperand(block);
        if (block == null
                || operand == null
                || block.isWrite()
                || !block.ending().isEmpty()) {
            return false;
        }
        Traits traits = planning.query.traits(block.span());
        Catalog.StoredColumn key = items.size() == 1 && items.get(0) instanceof Expr.Ref ref ? ref.column() : null;
        List<Term> tested = scopes.tree().parent(operand) instanceof Term test
                ? test.operandsOf("exists", "in", "not in")
                : List.of();
        return tested.size() <= 2
                && tested.indexOf(operand) == tested.size() - 1
                && !tested.isEmpty()
                && traits.isRowByRow()
                && traits.volatileWord() == null
                && key != null
                && key.type().isExact()
                && !key.type().floats()
                && !key.isInPrimaryKey();
    }
}
