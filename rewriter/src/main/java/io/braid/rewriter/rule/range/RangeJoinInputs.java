package io.braid.rewriter.rule.range;

import io.braid.rewriter.plan.Plan.RangeJoin;
import io.braid.rewriter.plan.RangeKeys;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.NullTests;
import io.braid.rewriter.rule.Qualifiers;
import io.braid.rewriter.rule.Selection;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.From.JoinType;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Divides a range join's columns and conjuncts between its two scans. */
final class RangeJoinInputs {
    private final Context context;
    private final Scope scope;
    private final Splice splice;
    private final PointInRange condition;
    private final Input points;
    private final Input ranges;
    private final List<RangeJoin.Output> outputs = new ArrayList<>();
    private final List<RangeKeys.EqualKey> equalKeys = new ArrayList<>();
    private final List<String> joinConjuncts = new ArrayList<>();
    private final RangeKeys keys;

    /** {@code gates} are the conjuncts of an outer join's {@code ON} that stop a preserved row from matching. */
    private record Input(From.Relation relation, Selection selection, boolean preserved, List<Sql> gates) {}

    /** The join gives the columns of the {@code items}, and any that are {@linkplain #output added}. */
    static RangeJoinInputs of(Block block, From.Join join, List<SelectItem> items, Context context)
            throws SQLException, Declined {
        Declined.unless(
                isInput(join.left()) && isInput(join.right()), "it does not join just two tables or subqueries");
        Declined.unless(
                join.type() != JoinType.FULL && join.type() != JoinType.OTHER,
                "it is not an inner, left or right join");
        Declined.unless(join.type() == JoinType.INNER || join.on() != null, "the outer join has no ON");
        Scope scope = Scope.of(block, context);
        List<Term> matching = new ArrayList<>(join.conjuncts());
        if (join.type() == JoinType.INNER) {
            matching.addAll(block.conjuncts());
        }
        PointInRange condition = PointInRange.find(matching, scope)
                .orElseThrow(() -> new Declined("no column lies between two columns of the other table"));
        return new RangeJoinInputs(block, join, items, matching, condition, scope, context);
    }

    private RangeJoinInputs(
            Block block,
            From.Join join,
            List<SelectItem> items,
            List<Term> matching,
            PointInRange condition,
            Scope scope,
            Context context)
            throws SQLException, Declined {
        this.context = context;
        this.scope = scope;
        this.condition = condition;
        this.splice = Qualifiers.forLeaves(block, context);
        this.points = input(condition.point().relation(), join, splice);
        this.ranges = input(condition.low().bound().relation(), join, splice);
        for (SelectItem item : items) {
            addOutputs(item);
        }
        for (Term conjunct : matching) {
            addMatching(conjunct);
        }
        for (Term conjunct : join.type() == JoinType.INNER ? List.<Term>of() : block.conjuncts()) {
            Input preserved = points.preserved ? points : ranges;
            Declined.unless(
                    Set.of(preserved.relation).containsAll(scope.relationsOf(conjunct)),
                    conjunct.span() + " must be tested after the join");
            preserved.selection.push(conjunct);
        }
        this.keys = rangeKeys();
    }

    Selection points() {
        return points.selection;
    }

    Selection ranges() {
        return ranges.selection;
    }

    Scope scope() {
        return scope;
    }

    /** Whether the join gives NULLs in the place of these relations' rows, so that nothing may be computed from them beforehand. */
    boolean areOptional(Set<From.Relation> read) {
        return (points.preserved && read.contains(ranges.relation))
                || (ranges.preserved && read.contains(points.relation));
    }

    /** Adds a column that one scan computes, as it is or in the form of a key of that type, and returns its place. */
    int output(Expression value, KeyType type) throws SQLException, Declined {
        Set<From.Relation> read = scope.relationsOf(value);
        // A constant goes to a side that is in every pair.
        boolean ofRanges = read.isEmpty() ? !points.preserved : read.contains(ranges.relation);
        Sql sql = context.dialect().key(value.render(splice), type, type).expression();
        outputs.add(new RangeJoin.Output(ofRanges, (ofRanges ? ranges : points).selection.slot(sql)));
        return outputs.size() - 1;
    }

    RangeJoin join(Sql description, @Nullable Split pointsSplit) {
        return new RangeJoin(
                side(points, pointsSplit),
                side(ranges, null),
                keys,
                List.copyOf(outputs),
                description,
                String.join(", ", joinConjuncts));
    }

    private RangeJoin.Side side(Input input, @Nullable Split split) {
        int gate = input.gates.isEmpty()
                ? -1
                : input.selection.slot(context.dialect().asTruthValue(Sql.join(" AND ", input.gates)));
        return new RangeJoin.Side(input.selection.scan(context, split), input.preserved, gate);
    }

    private static boolean isInput(From from) {
        return from instanceof From.Table
                || (from instanceof From.Subquery subquery && !subquery.isLateral() && subquery.exposedName() != null);
    }

    private static Input input(From.Relation relation, From.Join join, Splice splice) {
        boolean preserved = join.type() == (relation.equals(join.left()) ? JoinType.LEFT : JoinType.RIGHT);
        return new Input(relation, Selection.of(relation, splice), preserved, new ArrayList<>());
    }

    private void addOutputs(SelectItem item) throws SQLException, Declined {

        if (!item.isStar()) {
            addOutput(scope.column(item.value()));
            return;
        }
        for (From.Relation relation : scope.starred(item)) {
            List<DescribedColumn> columns = context.columnsOf(relation);
            Declined.unless(
                    columns.stream().map(DescribedColumn::name).distinct().count() == columns.size(),
                    relation.exposedName() + " has two columns of one name");
            columns.forEach(column -> addOutput(new Scope.Reference(relation, column)));
        }
    }

    private void addOutput(Scope.Reference reference) {
        Input input = inputOf(reference.relation());
        outputs.add(new RangeJoin.Output(input.equals(ranges), input.selection.slot(sql(reference))));
    }

    private void addMatching(Term conjunct) throws SQLException, Declined {
        if (condition.uses(conjunct)) {
            NullTests.requireMovable(conjunct, ranges.selection, context);
            joinConjuncts.add(conjunct.span().toString());
            return;
        }
        Set<From.Relation> read = scope.relationsOf(conjunct);
        if (read.size() == 2) {
            addEqualKey(conjunct);
            return;
        }
        // On one side it would be computed once for a row, not once for each pair.
        Traits traits = context.query().traits(conjunct.span());
        traits.requireRowByRow();
        traits.requireNotVolatile();
        Input ofConstants = ranges.preserved ? points : ranges;
        Input input = read.isEmpty() ? ofConstants : inputOf(read.iterator().next());
        if (input.preserved) {
            NullTests.requireMovable(conjunct, input.selection, context);
            input.gates.add(conjunct.asConjunct(splice));
            joinConjuncts.add(conjunct.span().toString());
        } else {
            input.selection.push(conjunct);
        }
    }

    private void addEqualKey(Term conjunct) throws SQLException, Declined {
        List<Term> sides = conjunct.sidesOf("=");
        Declined.unless(!sides.isEmpty(), conjunct.span() + " must be tested on each pair");
        Scope.Reference left = scope.column(sides.get(0));
        Scope.Reference right = scope.column(sides.get(1));
        KeyType type = commonType(left, right);
        Declined.unless(
                type != KeyType.OTHER && type != KeyType.ADDRESS, "only the source can compare " + conjunct.span());
        context.metadata().requireComparable(type);
        boolean pointFirst = left.relation().equals(points.relation);
        equalKeys.add(
                new RangeKeys.EqualKey(key(pointFirst ? left : right, type), key(pointFirst ? right : left, type)));
        joinConjuncts.add(conjunct.span().toString());
    }

    private RangeKeys rangeKeys() throws SQLException, Declined {
        KeyType type = commonType(condition.point(), condition.low().bound())
                .with(commonType(condition.point(), condition.high().bound()));
        Declined.unless(type.isNumber() || type.isTime(), "its keys are not numbers, dates or timestamps of one kind");
        context.metadata().requireComparable(type);
        return new RangeKeys(
                key(condition.point(), type),
                edge(condition.low(), type),
                edge(condition.high(), type),
                List.copyOf(equalKeys));
    }

    private KeyType commonType(Scope.Reference a, Scope.Reference b) {
        KeyType first = a.column().type();
        KeyType second = b.column().type();
        return context.dialect().comparesByValue(first, second) ? first.with(second) : KeyType.OTHER;
    }

    private RangeKeys.Edge edge(PointInRange.End end, KeyType type) {
        return new RangeKeys.Edge(key(end.bound(), type), end.inequality().strict(), end.nullIsOpen());
    }

    private RangeKeys.Key key(Scope.Reference reference, KeyType type) {
        Dialect.Key key =
                context.dialect().key(sql(reference), reference.column().type(), type);
        return new RangeKeys.Key(inputOf(reference.relation()).selection.slot(key.expression()), key.type());
    }

    private Sql sql(Scope.Reference reference) {
        return Sql.of(reference.relation().exposedName() + "."
                + context.dialect().quote(reference.column().name()));
    }

    private Input inputOf(From.Relation relation) {
        return relation.equals(points.relation) ? points : ranges;
    }
}
