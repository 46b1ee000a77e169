package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.bind.Constants;
import io.braid.rewriter.federation.bind.Exactness;
import io.braid.rewriter.federation.bind.Names;
import io.braid.rewriter.federation.bind.PartBinder;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.HostSyntax;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.write.SqlWriter;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Naming;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Groups a table at its source before it is joined, where the statement goes on to group the joined rows:
 *
 * <pre>
 * SELECT a.segment, count(*), sum(a.fee) FROM app.s.events e JOIN accounts a ON a.id = e.account GROUP BY 1
 *
 * SELECT account, count(*) FROM s.events GROUP BY account   -- shipped
 * SELECT a.segment, sum(braid_part_1), sum(a.fee * braid_part_1) FROM shipped AS e JOIN accounts a ON a.id = e.account GROUP BY 1
 * </pre>
 *
 * It groups by every column that the server still reads, so all the rows of a group would have fared alike in each join and each condition.
 */
final class EarlyGrouping {
    private static final Set<Operator> NEVER_FAILING = EnumSet.of(
            Operator.AGGREGATE,
            Operator.AND,
            Operator.OR,
            Operator.NOT,
            Operator.IS_NULL,
            Operator.IS_TRUTH,
            Operator.EQUAL,
            Operator.NOT_EQUAL,
            Operator.IS_DISTINCT,
            Operator.ORDERED,
            Operator.IN_LIST,
            Operator.LIKE,
            Operator.ILIKE,
            Operator.WIDEN,
            Operator.CASE,
            Operator.COALESCE);

    private final Planning planning;
    private final Scopes scopes;
    private final TableUse use;
    // From the table's own block up to the one that groups, each with the relation by which it gets the table's rows.
    private final List<Level> levels;
    private final Block block;
    private final Map<Expr, String> parts = new LinkedHashMap<>();

    private record Level(Block block, From.Relation relation) {}

    private EarlyGrouping(TableUse use, List<Level> levels, Planning planning) {
        this.planning = planning;
        this.scopes = planning.scopes;
        this.use = use;
        this.levels = levels;
        this.block = levels.get(levels.size() - 1).block;
    }

    /** Empty unless the table's rows are only joined and filtered on their way to a block that groups them. */
    static Optional<EarlyGrouping> of(TableUse use, Planning planning) {
        Tree tree = planning.scopes.tree();
        List<Level> levels = new ArrayList<>();
        From.Relation relation = use.node;
        while (relation != null && levels.size() <= tree.blocks().size()) {
            Block block = tree.around(relation, Block.class);
            if (block == null || block.isWrite() || !block.from().relations().contains(relation)) {
                break;
            }
            levels.add(new Level(block, relation));
            if (groups(block, planning)) {
                return Optional.of(new EarlyGrouping(use, levels, planning));
            }
            List<From.Relation> readers = tree.readers(block);
            relation = readers.size() == 1 && planning.scopes.onlyJoinsAndFilters(block) ? readers.get(0) : null;
        }
        return Optional.empty();
    }

    /** The block that groups. */
    Block block() {
        return block;
    }

    /** Edits its aggregates, and has the blocks below pass on what those then read. */
    void edit(Edits edits) throws SQLException, Declined {
        for (Level level : levels) {
            Traits traits = planning.query.traits(level.block);
            traits.requireNoSideEffect();
            traits.requireNotVolatile();
            Declined.unless(
                    planning.calls(traits.unknownFunctions()).areScalar()
                            && !level.block.has(Term.Variable.class)
                            && !edits.isGone(level.block.fromClause())
                            && !new NeededColumns(planning, edits.gone()).usesRow(level.relation, level.block),
                    "a join needs the rows of " + use.name + " as they are");
        }
        for (Node piece : results(block)) {
            planning.requireNoHiddenCount(piece);
        }
        for (Term.Call call : planning.aggregates(results(block))) {
            edit(call, edits);
        }
        Declined.unless(parts.isEmpty() || !block.hasStar(), "it selects every column");
        for (Level level : levels.subList(0, levels.size() - 1)) {
            if (level.block.items().stream()
                    .noneMatch(item -> scopes.tree().starred(item).contains(level.relation))) {
                edits.addItems(level.block, List.copyOf(parts.values()));
            }
        }
    }

    /** The groups of a table that has so many rows, for after all the edits. */
    ShippedTable table(String name, List<Expr> where, double rows, Edits edits) throws SQLException, Declined {
        List<Expr> items = new ArrayList<>();
        List<Host.ShippedColumn> columns = new ArrayList<>();
        List<Expr> keys = new ArrayList<>();
        for (Map.Entry<Expr.Ref, String> needed :
                new NeededColumns(planning, edits.gone()).of(use).entrySet()) {
            Expr.Ref column = needed.getKey();
            GroupKeys.requireExactValue(column);
            Host.ShippedColumn shipped = planning.adopt(column).named(needed.getValue());
            List<Expr> buckets = shipped.reader() == null ? timeBuckets(column, edits) : List.of();
            keys.addAll(buckets.isEmpty() ? List.of(column) : buckets);
            items.add(buckets.isEmpty() ? column : GroupKeys.anyOf(column));
            columns.add(shipped);
        }

        for (Map.Entry<Expr, String> part : parts.entrySet()) {
            items.add(part.getKey());
            columns.add((part.getKey() instanceof Expr.Ref key
                            ? planning.adopt(key)
                            : planning.adoptComputed(part.getKey()))
                    .named(part.getValue()));
            if (!part.getKey().isAggregate() && !keys.contains(part.getKey())) {
                keys.add(part.getKey());
            }
        }
        Declined.unless(!keys.isEmpty(), "it groups by no column of " + use.name);
        Rel.Select query = Rel.Select.of(items, use.input, where).groupedBy(keys);
        Catalog catalog = planning.pushdown
                .make(query)
                .orElseThrow(() -> new Declined("its source cannot group " + use.name))
                .catalog();
        return ShippedTable.atCatalog(name, query, columns, GroupKeys.requireFewGroups(query, catalog, rows, planning));
    }

    private static boolean groups(Block block, Planning planning) {
        List<Node> results = results(block);
        boolean aggregates = planning.aggregates(results).stream()
                .anyMatch(call -> block.equals(planning.scopes.tree().around(call, Block.class)));
        return (block.keepsAllRows() || block.isDistinct())
                && (block.isGrouped()
                        || aggregates
                        || (block.isDistinct() && results.stream().noneMatch(Node::mayHaveWindow)));
    }

    private static List<Node> results(Block block) {
        return Node.listOf(block.items(), block.afterWhere());
    }

    private void edit(Term.Call call, Edits edits) throws SQLException, Declined {
        Map<Name, Expr.Ref> columns = new HashMap<>();
        for (Term.Column name : scopes.columnsIn(call)) {
            Scopes.RelationColumn column = scopes.column(name);
            // An aggregate of an outer query's columns belongs to that query.
            Declined.unless(column == null || block.contains(column.relation()), call.span() + " reads an outer query");
            if (column != null && column.origin() != null) {
                columns.put(name.name(), column.origin().ref());
            }
        }
        Names names = planning.binder.names(columns);
        try {
            edits.replace(call.span(), atSource(call, columns.values(), names));
        } catch (Declined notAtSource) {
            if (!call.ignoresRepeats()) {
                edits.restate(call.span(), weighted(call, columns.values(), names));
            }
        }
    }

    /** An aggregate of the table's own columns is begun at its source. */
    private String atSource(Term.Call call, Collection<Expr.Ref> columns, Names names) throws SQLException, Declined {
        // Of a row that an outer join has made up, only a bare column is sure to count for nothing.
        boolean isBare = call.filter() == null
                && call.orderBy().isEmpty()
                && call.arguments().size() == 1
                && call.arguments().get(0) instanceof Term.Column;
        Declined.unless(
                columns.stream().allMatch(column -> column.input().equals(use.input)) && (isBare || !isOptional()), "");
        PartialAggregate partial = PartialAggregate.of(call, names, planning, new Exactness(planning.meaning, false));
        for (Expr part : partial.parts()) {
            Declined.unless(part.parts().allMatch(EarlyGrouping::neverFails), "");
            SqlWriter.forSource(use.table.catalog()).write(part);
            planning.adoptComputed(part);
        }
        return partial.finish().apply(partial.parts().stream().map(this::nameOf).toList());
    }

    /** The source computes it also for rows that the joins will leave out, and need not overflow where the server would. */
    private static boolean neverFails(Expr value) {
        if (!(value instanceof Expr.Call call) || NEVER_FAILING.contains(call.operator())) {
            return true;
        }
        boolean hasRoom = call.type().is(Type.Kind.NUMERIC)
                ? call.type().precision() < Type.MAX_DIGITS
                : call.type().is(Type.Kind.BIGINT)
                        && call.arguments().stream()
                                .map(operand -> operand.unwidened().type())
                                .allMatch(type -> type.is(Type.Kind.INTEGER) || type.is(Type.Kind.SMALLINT));
        return hasRoom && call.name().matches("[-+*]|abs");
    }

    /** Any other counts each joined row as often as its group has rows. */
    private String weighted(Term.Call call, Collection<Expr.Ref> columns, Names names) throws SQLException, Declined {
        PartialAggregate.requireDivisible(call, planning);
        for (Expr.Ref column : columns) {
            boolean isOwn = ((Input.Table) column.input().body()).catalog().name() == null;
            Declined.unless(isOwn || planning.adopt(column).lack() == null, call.span() + " needs all the rows");
        }
        Declined.unless(
                call.arguments().size() == 1 && !call.has(Term.Parameter.class), call.span() + " needs all the rows");
        Term argument = call.arguments().get(0);
        String size = nameOf(Expr.countOfRows());
        String weight = isOptional() ? "coalesce(" + size + ", 1)" : size;
        HostSyntax syntax = planning.host.syntax();
        if (argument instanceof Term.Star) {
            Declined.unless(argument.qualifier() == null, call.span() + " reads a whole row");
            return syntax.count(filtered(call, weight));
        }
        List<Expr> values = typing(argument, names);
        Declined.unless(
                values.stream().noneMatch(value -> value.type().is(Type.Kind.OPAQUE)),
                call.span() + " needs all the rows");
        String text = text(argument);
        String counted = filtered(call, "CASE WHEN (" + text + ") IS NOT NULL THEN " + weight + " END");
        if (call.function().equals("count")) {
            return syntax.count(counted);
        }
        for (Expr value : values) {
            planning.requireExact(value);
            Declined.unless(
                    value.type().isExact() && !value.type().floats(), call.span() + " would be rounded in another way");
        }
        Declined.unless(!values.isEmpty(), call.span() + " has no type");
        boolean isSmall =
                values.stream().map(Expr::type).allMatch(type -> type.isInteger() && !type.is(Type.Kind.BIGINT));
        String product = filtered(
                call,
                (isSmall ? "(" + text + ")" : "CAST(" + weight + " AS decimal(20, 0))") + " * "
                        + (isSmall ? weight : "(" + text + ")"));
        return call.function().equals("avg")
                ? "(sum(" + product + ") / sum(" + counted + "))"
                : syntax.sum(product, isSmall ? Type.BIGINT : Type.numeric(Type.MAX_DIGITS, 0));
    }

    /** What gives a term its type. The server tests the conditions of a {@code CASE} itself, so they need not be understood. */
    private List<Expr> typing(Term term, Names names) throws SQLException, Declined {
        // Where a condition can be summed at all, it is 1 or 0.
        if (!Comparison.of(term).isEmpty()
                || !term.operandsOf("<>", "in", "like", "is null", "is not null", "and", "or", "not")
                        .isEmpty()) {
            return List.of(Constants.of(1));
        }
        if (term instanceof Term.Case
                || (term instanceof Term.Call call
                        && call.isPlain()
                        && call.function().matches("if|ifnull|coalesce"))) {
            List<Expr> values = new ArrayList<>();
            for (Term choice : LackingValues.choices(term)) {
                values.addAll(typing(choice, names));
            }
            return values;
        }
        return term.is(Term.Literal.Kind.NULL)
                ? List.of()
                : List.of(PartBinder.attempt(() -> planning.binder.value(term, names)));
    }

    private String filtered(Term.Call call, String value) {
        return call.filter() == null ? value : "CASE WHEN " + text(call.filter()) + " THEN " + value + " END";
    }

    private String text(Term term) {
        return StatementText.escaped(planning).render(term.span()).text();
    }

    private String nameOf(Expr part) {
        return parts.computeIfAbsent(
                part, unused -> "braid_part_" + use.name.span().from() + "_" + (parts.size() + 1));
    }

    private boolean isOptional() {
        return levels.stream().anyMatch(level -> level.block.from().isOptional(level.relation));
    }

    /** None unless each use of the column can be followed. A subquery's item that only passes it on is none. */
    private List<Expr> timeBuckets(Expr.Ref column, Edits edits) throws SQLException {
        List<Term.Column> mentions = new ArrayList<>();
        for (Level level : column.type().isTime() && !block.hasStar() ? levels : List.<Level>of()) {
            for (From.Join join : level.block.from().joins()) {
                if (!scopes.isKnown(join)
                        || scopes.pairs(join).stream()
                                .flatMap(pair -> Stream.of(pair.left(), pair.right()))
                                .anyMatch(side -> side.origin() == null
                                        || side.origin().ref().equals(column))) {
                    return List.of();
                }
            }
            for (Term.Column name : scopes.columnsIn(level.block)) {
                Scopes.RelationColumn found = scopes.column(name);
                boolean isPassedOn = levels.stream()
                        .anyMatch(each -> !each.block.equals(block)
                                && each.block.items().stream()
                                        .anyMatch(item -> item.value().equals(name)));
                if (found == null
                        && level.block.itemsNamed(name, Naming.ANY_CASE).isEmpty()) {
                    return List.of();
                }
                if (found != null
                        && found.origin() != null
                        && found.origin().ref().equals(column)
                        && !isPassedOn
                        && !edits.isGone(name.span())) {
                    mentions.add(name);
                }
            }
        }
        List<Expr> buckets =
                GroupKeys.timeBuckets(column, mentions, use.table.catalog().renderer(), planning);
        return !buckets.isEmpty()
                        && planning.pushdown
                                .make(Rel.Select.of(List.of(GroupKeys.anyOf(column)), use.input, List.of())
                                        .groupedBy(buckets))
                                .isPresent()
                ? buckets
                : List.of();
    }
}
