package io.braid.rewriter.rule.range;

import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Plan.Aggregate.Partial;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.query.ilike.Ilike;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.Carrier;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.SortItem;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Divides the aggregates over a range join between the driver and the source. The driver's groups are told apart by their texts, so they are at least as
 * fine as the source's, and the source makes its own of them.
 *
 * <pre>
 * SELECT upper(g.country), avg(h.bytes) FROM hits h JOIN geo g ON h.ip BETWEEN g.lo AND g.hi GROUP BY 1
 *
 * SELECT key, sum(sum) / sum(count) FROM (the driver's groups) GROUP BY 1
 * </pre>
 */
final class GroupedJoin {
    private static final String GROUPS = "braid_groups";

    private final Block block;
    private final RangeJoinInputs inputs;
    private final Scope scope;
    private final Carrier carrier;
    private final Context context;
    private final Splice splice;
    private final List<Term> keys = new ArrayList<>();
    private final List<Integer> keyColumns = new ArrayList<>();
    private final List<Partial> partials = new ArrayList<>();
    // Each partial as the source would compute it.
    private final List<Expression> partialCalls = new ArrayList<>();
    private final List<Span> replaced = new ArrayList<>();

    private GroupedJoin(Block block, RangeJoinInputs inputs, Carrier carrier, Context context) {
        this.block = block;
        this.inputs = inputs;
        this.scope = inputs.scope();
        this.carrier = carrier;
        this.context = context;
        this.splice = context.query().splice();
    }

    /** Whether a block gives groups of its rows. */
    static boolean groups(Block block, Dialect dialect) {
        return block.isGrouped()
                || (block.isDistinct() && !block.mayHaveWindow())
                || block.own(Term.Call.class).stream().anyMatch(call -> isAggregate(call, dialect));
    }

    static GroupedJoin of(Block block, RangeJoinInputs inputs, Carrier carrier, Context context)
            throws SQLException, Declined {
        Query query = context.query();
        Tree tree = query.tree();
        Traits traits = query.traits(query.statement());
        traits.requireNotVolatile();
        Declined.unless(
                traits.unknownFunctions().isEmpty(), "nothing is known of the functions " + traits.unknownFunctions());
        // The source finishes in a statement of its own, which sees a later moment.
        Declined.unless(
                tree.tables().stream().allMatch(block.from()::contains)
                        && tree.scopes(block).isEmpty()
                        && block.from().all(From.Table.class).stream()
                                .allMatch(table -> tree.definition(table) == null),
                "the statement reads more than the two inputs of the join");
        Declined.unless(block.keepsAllRows() || block.isDistinct(), "the source must compute " + block.modifiers());
        GroupedJoin join = new GroupedJoin(block, inputs, carrier, context);
        join.divide();
        return join;
    }

    /** The statement's text from the groups on, with the join's pairs gathered as it needs them. */
    Plan plan(Plan.RangeJoin join, int mostGroups) throws SQLException, Declined {
        context.metadata().overloads().requireNoneIn(block.span());
        scope.keepLabels(block.items().stream().map(SelectItem::value).toList(), splice);
        Sql outline = finishing(Sql.of("(VALUES (...))"));
        Query finishing = context.query().rewritten(outline.text());
        finishing.traits(finishing.statement()).requireRepeatable();
        Carrier.Table table = carrier.tableLike(groupsWithoutRows());
        return new Plan.Aggregate(
                join,
                List.copyOf(keyColumns),
                List.copyOf(partials),
                mostGroups,
                groups -> finishing(table.holding(groups)),
                outline,
                partialCalls + " by " + keys.stream().map(Term::span).toList());
    }

    /** The values that the scans compute for the groups. */
    List<Term> computedByScans() {
        return Stream.concat(keys.stream(), partialCalls.stream().flatMap(call -> call.operands().stream()))
                .toList();
    }

    private void divide() throws SQLException, Declined {
        for (Term key : block.grouping().keys()) {
            addKeys(meant(key));
        }
        if (!block.isGrouped()
                && block.own(Term.Call.class).stream().noneMatch(call -> isAggregate(call, context.dialect()))) {
            for (SelectItem item : block.items()) {
                addKeys(item.value());
            }
        }
        for (Node part : Node.listOf(block.items(), block.afterWhere())) {
            boolean isLabel = part instanceof SortItem item
                    && !AsOfLookup.meant(item.key(), scope, context).equals(item.key());
            if (!isLabel) {
                finish(part);
            }
        }
        for (Ilike ilike : context.query().ilikes()) {
            Declined.unless(
                    block.filtered().contains(ilike.span())
                            || replaced.stream().anyMatch(span -> span.contains(ilike.span())),
                    "ILIKE would be applied to its groups");
        }
    }

    /** In {@code GROUP BY}, a name is a column before it is a label. */
    private Term meant(Term key) throws SQLException, Declined {
        return key.bareName() != null && !scope.relationsOf(key).isEmpty()
                ? key
                : AsOfLookup.meant(key, scope, context);
    }

    /** Makes keys of the largest parts of a node that one scan can compute. */
    private void addKeys(Node node) throws SQLException, Declined {
        if (node instanceof Term term
                && !term.is("row")
                && !(term instanceof Term.Star)
                && scope.relationsOf(term).size() == 1
                && isOfOneScan(term)) {
            if (keyOf(term) < 0) {
                keys.add(term);
                keyColumns.add(inputs.output(
                        Expression.of(term), typeOf(Expression.of(term)).type()));
            }
            return;
        }
        for (Node child : node.children()) {
            addKeys(child);
        }
    }

    private boolean isOfOneScan(Term term) throws SQLException, Declined {
        Set<From.Relation> read = scope.relationsOf(term);
        return read.size() <= 1
                && !term.has(Term.Opaque.class)
                && context.query().traits(term).isRowByRow()
                && (term.columnName() != null || !inputs.areOptional(read));
    }

    /** Edits a part of the block so that it reads the groups. */
    private void finish(Node node) throws SQLException, Declined {
        int key = node instanceof Term term ? keyOf(term) : -1;
        if (key >= 0) {
            Declined.unless(
                    node instanceof Term.Column || !carrier.computesPastTypes() || standsAlone(node),
                    node.span() + " is computed with after the groups are made");
            replace(node, GROUPS + "." + keyName(key));
            return;
        }
        if (node instanceof Term.Call call && isAggregate(call, context.dialect())) {
            Optional<String> combined = fromPartials(call);
            if (combined.isPresent()) {
                replace(call, combined.get());
                return;
            }
            Declined.unless(call.ignoresRepeats(), call.span() + " needs all the rows");
            for (Node child : call.children()) {
                addKeys(child);
            }
        }
        boolean isKnown = !(node instanceof Term.Opaque || node instanceof Term.Subquery)
                && !(node instanceof SelectItem item && item.isStar())
                && !(node instanceof Term.Call call && call.name().qualifier() != null)
                && !(node instanceof Term.Column && !scope.relationsOf(node).isEmpty());
        Declined.unless(isKnown, "the source must compute " + node.span() + " from the joined rows");
        for (Node child : node.children()) {
            finish(child);
        }
    }

    private boolean standsAlone(Node node) {
        Node parent = scope.tree().parent(node);
        return !(parent instanceof Term)
                || (parent instanceof Term.Call call && call.function().matches("count|grouping"));
    }

    /** Empty for an aggregate that cannot be put together from partial ones. */
    private Optional<String> fromPartials(Term.Call call) throws SQLException, Declined {
        if (!call.function().matches("count|sum|avg|min|max")
                || call.isDistinct()
                || !call.orderBy().isEmpty()
                || call.arguments().size() != 1) {
            return Optional.empty();
        }
        Term argument = call.arguments().get(0);
        Term filter = call.filter();
        boolean isOfRows = argument instanceof Term.Star
                || (call.function().equals("count") && argument.count().isPresent());
        if (isOfRows && filter == null && argument.qualifier() == null) {
            return Optional.of(carrier.count(partial(Partial.Kind.COUNT, null, KeyType.OTHER)));
        }
        Expression value = isOfRows ? Expression.text("1") : Expression.of(argument);
        if (filter != null) {
            value = Expression.format("CASE WHEN $1 THEN $2 END", Expression.of(filter), value);
        }
        Set<From.Relation> read = scope.relationsOf(call);
        boolean isDivisible = read.size() <= 1 && (filter == null || !inputs.areOptional(read));
        for (Term operand : value.operands()) {
            isDivisible &= isOfOneScan(operand);
        }
        return isDivisible ? fromPartials(call, value) : Optional.empty();
    }

    private Optional<String> fromPartials(Term.Call call, Expression value) throws SQLException, Declined {
        DescribedColumn column = typeOf(value);
        boolean isExact = LooseEqualities.isExact(column);
        Expression present = value.in("CASE WHEN ($1) IS NOT NULL THEN 1 END");
        return Optional.ofNullable(
                switch (call.function()) {
                    // A row is neither NULL nor NOT NULL if only some of its fields are.
                    case "count" ->
                        column.jdbcType() == Types.STRUCT || column.typeName().equals("record")
                                ? null
                                : carrier.count(partial(Partial.Kind.COUNT, present, KeyType.OTHER));
                    case "sum" -> isExact ? carrier.sum(partial(Partial.Kind.SUM, value, column.type()), column) : null;
                    case "avg" ->
                        isExact && (!carrier.computesPastTypes() || scope.tree().isOnlyShown(call))
                                ? "(sum(" + partial(Partial.Kind.SUM, value, column.type()) + ") / sum("
                                        + partial(Partial.Kind.COUNT, present, KeyType.OTHER) + "))"
                                : null;
                    default ->
                        isExact || column.type().isTime()
                                ? call.function() + "("
                                        + partial(
                                                call.function().equals("min") ? Partial.Kind.MIN : Partial.Kind.MAX,
                                                value,
                                                column.type())
                                        + ")"
                                : null;
                });
    }

    /** The column of the groups that has this partial aggregate. With no {@code value}, it counts the pairs. */
    private String partial(Partial.Kind kind, @Nullable Expression value, KeyType type) throws SQLException, Declined {
        Expression call =
                (value == null ? Expression.text("*") : value).in(kind.name().toLowerCase(Locale.ROOT) + "($1)");
        int index = IntStream.range(0, partials.size())
                .filter(i -> Interval.same(partialCalls.get(i), call))
                .findFirst()
                .orElse(partials.size());
        if (index == partials.size()) {
            partialCalls.add(call);
            partials.add(new Partial(
                    kind,
                    value == null ? -1 : inputs.output(value, type),
                    context.dialect().key(Sql.EMPTY, type, type).type()));
        }
        return GROUPS + "." + partialName(index);
    }

    /** Declines unless the text that a scan gives for a value is all there is to it. */
    private DescribedColumn typeOf(Expression value) throws SQLException, Declined {
        for (Term operand : value.operands()) {
            scope.requireKnownNames(operand);
            for (Term.Column column : operand.columns()) {
                requireNoOtherLabel(column);
            }
        }
        DescribedColumn column = scope.type(value);
        if (column.type() != KeyType.TEXT) {
            context.metadata().requireComparable(column.type());
        }
        scope.requireNoHiddenDigits(value);
        return column;
    }

    private void requireNoOtherLabel(Term.Column column) throws SQLException, Declined {
        if (!block.selectList().contains(column.span())) {
            scope.requireNoOtherLabel(column);
        }
    }

    private int keyOf(Term term) throws SQLException, Declined {
        for (int i = 0; i < keys.size(); i++) {
            Term key = keys.get(i);
            if (key.equals(term)
                    || key.isSameAs(term)
                    || (term instanceof Term.Column
                            && !scope.relationsOf(term).isEmpty()
                            && scope.areSame(Expression.of(key), Expression.of(term)))) {
                for (Term.Column column : term.columns()) {
                    requireNoOtherLabel(column);
                }
                return i;
            }
        }
        return -1;
    }

    private void replace(Node node, String text) {
        replaced.add(node.span());
        splice.discardWithin(node.span());
        splice.replaceApart(node.span(), Sql.of(text));
    }

    private Sql finishing(Sql groups) throws Declined {
        Splice edits = splice.copy();
        edits.discardWithin(block.filtered());
        edits.replaceApart(block.filtered(), Sql.format("%s " + GROUPS, groups));
        return edits.render(context.query().statement());
    }

    /** A query with the columns that the driver's groups have. */
    private Sql groupsWithoutRows() {
        Splice typed = context.query().splice();
        List<Sql> items = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            items.add(Sql.format("%s AS " + keyName(i), typed.render(keys.get(i).span())));
        }
        for (int i = 0; i < partials.size(); i++) {
            items.add(Sql.format("%s AS " + partialName(i), partialCalls.get(i).render(typed)));
        }
        String ordinals =
                IntStream.rangeClosed(1, keys.size()).mapToObj(String::valueOf).collect(Collectors.joining(", "));
        return Sql.format(
                "SELECT %s FROM %s WHERE 1 = 0" + (keys.isEmpty() ? "" : " GROUP BY " + ordinals),
                Sql.join(", ", items),
                typed.render(block.fromClause()));
    }

    private static boolean isAggregate(Term.Call call, Dialect dialect) {
        return call.window() == null && dialect.function(call.function()) == FunctionKind.AGGREGATE;
    }

    private static String keyName(int index) {
        return "braid_key_" + (index + 1);
    }

    private static String partialName(int index) {
        return "braid_partial_" + (index + 1);
    }
}
