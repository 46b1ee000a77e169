package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.From.JoinType;
import io.braid.rewriter.sql.syntax.Naming;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.SortItem;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.Window;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A join by one inequality or by none, of whose matches only the first for each point is kept. Leaving out others cannot change which row comes first
 * in any group that the joined table has no part in.
 *
 * <pre>
 * SELECT DISTINCT ON (h.id) r.rate FROM hits h JOIN rates r ON r.since &lt;= h.ts ORDER BY h.id, r.since DESC
 * SELECT r.rate, row_number() OVER (PARTITION BY h.id ORDER BY r.since DESC) AS n FROM …, under a filter n = 1; or rank()
 * SELECT h.id, max(r.since) FROM … GROUP BY h.id
 * SELECT DISTINCT ON (s.id) r.temp FROM sales s JOIN readings r ON r.site = s.site ORDER BY s.id, abs(r.at - s.at)
 * </pre>
 */
final class AsOfJoin {
    private static final Set<String> NUMBERINGS = Set.of("row_number", "rank", "dense_rank");

    private final Scope scope;
    private final Block block;
    private final From.Relation relation;
    private final List<Term> conjuncts;
    private final Phrasings phrasings;
    private final Context context;

    /** A sort item, and what its key stands for. */
    private record Sort(SortItem item, Term meant) {}

    private AsOfJoin(Scope scope, From.Relation relation, Phrasings phrasings, Context context) {
        this.scope = scope;
        this.block = scope.block();
        this.relation = relation;
        this.conjuncts = joining(relation, block);
        this.phrasings = phrasings;
        this.context = context;
    }

    static boolean mayBe(Block block) {
        Set<String> functions = block.isGrouped() ? Set.of("max", "min") : NUMBERINGS;
        return block.from() instanceof From.Join
                && (!block.distinctOn().isEmpty()
                        || block.items().stream()
                                .flatMap(item -> item.all(Term.Call.class).stream())
                                .anyMatch(call -> functions.contains(call.function())));
    }

    static boolean mayBeByDistance(Block block) {
        return mayBe(block) && !block.isGrouped() && ClosestLookup.mayMeasureDistance(block);
    }

    static Optional<RangeSite> find(Scope scope, Phrasings phrasings, Context context) throws SQLException, Declined {
        Block block = scope.block();
        if (!hasPlainJoins(block)) {
            return Optional.empty();
        }
        for (From.Relation relation : block.from().relations()) {
            Optional<RangeSite> site = new AsOfJoin(scope, relation, phrasings, context).site();
            if (site.isPresent()) {
                return site.filter(found -> !found.isCorrelated());
            }
        }
        return Optional.empty();
    }

    /** A key by {@code USING}, or a lateral subquery, could rule out a match unseen. */
    static boolean hasPlainJoins(Block block) {
        List<From.Relation> relations = block.from().relations();
        return block.from().joins().stream()
                        .noneMatch(join -> join.type() == JoinType.OTHER || join.type() == JoinType.FULL)
                && relations.stream().skip(1).noneMatch(From::isLateral);
    }

    private Optional<RangeSite> site() throws SQLException, Declined {
        AsOfCondition condition =
                AsOfCondition.find(scope, Set.of(relation), conjuncts).orElse(null);
        boolean mayBeDropped =
                !conjuncts.isEmpty() || block.from().neverNullExtended().contains(relation);
        if ((condition == null && !(mayBeDropped && mayBeByDistance(block)))
                || isReadByOthers(relation, conjuncts, scope)) {
            return Optional.empty();
        }
        requirePlainResult();
        if (condition == null) {
            return closest();
        }
        Optional<Expression> order = block.isGrouped() && block.modifiers().isEmpty()
                ? ofExtreme(condition)
                : byOwnValues(sorts()).filter(items -> !items.isEmpty()).map(items -> Expression.join(", ", items));
        return order.isEmpty()
                ? Optional.empty()
                : Optional.of(condition.site(
                        order.get(),
                        keepsTies(block) ? AsOfCondition.Wanted.TIES : AsOfCondition.Wanted.FIRST,
                        phrasings,
                        context));
    }

    private Optional<RangeSite> closest() throws SQLException, Declined {
        List<Sort> sorts = keepsTies(block) ? List.of() : sorts();
        if (sorts.isEmpty() || sorts.get(0).item.isDescending()) {
            return Optional.empty();
        }
        Term distance = sorts.get(0).meant;
        Optional<List<Expression>> tieBreakers = byOwnValues(sorts.subList(1, sorts.size()));
        Optional<Term> anchor = anchor(distance);
        return tieBreakers.isEmpty() || anchor.isEmpty()
                ? Optional.empty()
                : ClosestLookup.site(
                        new ClosestLookup.Search(
                                scope, Set.of(relation), anchor.get(), conjuncts, distance, tieBreakers.get()),
                        phrasings);
    }

    /** Where a condition on the relation's matches can stand, and see both ends of the distance. */
    private Optional<Term> anchor(Term distance) throws SQLException, Declined {
        if (block.from().neverNullExtended().contains(relation)) {
            return Optional.of(
                    block.conjuncts().isEmpty() ? distance : block.conjuncts().get(0));
        }
        Set<From.Relation> read = scope.relationsOf(distance);
        return block.from().joins().stream()
                .filter(join ->
                        join.conjuncts().equals(conjuncts) && join.relations().containsAll(read))
                .findFirst()
                .map(join -> conjuncts.get(0));
    }

    private static boolean keepsTies(Block block) {
        return block.own(Term.Call.class).stream()
                .anyMatch(call -> call.function().endsWith("rank"));
    }

    /** The conjuncts that decide whether a row of the relation matches; none if an outer join keeps its rows anyway. */
    static List<Term> joining(From.Relation relation, Block block) {
        if (block.from().neverNullExtended().contains(relation)) {
            return block.holding();
        }
        return block.from().joins().stream()
                .filter(join -> relation.equals(join.type() == JoinType.LEFT ? join.right() : join.left())
                        && join.type() != JoinType.INNER)
                .findFirst()
                .map(From.Join::conjuncts)
                .orElse(List.of());
    }

    static boolean isReadByOthers(From.Relation relation, List<Term> conjuncts, Scope scope)
            throws SQLException, Declined {
        for (Term other : scope.block().conditions()) {
            if (!conjuncts.contains(other) && scope.relationsOf(other).contains(relation)) {
                return true;
            }
        }
        return false;
    }

    private void requirePlainResult() throws SQLException, Declined {
        for (Span part : List.of(block.projection(), block.ending())) {
            context.query().traits(part).requireNotVolatile();
            context.tables().requireHarmless(part);
        }
        // The relation is to be replaced by a copy with more columns, which a reference to its whole row would show.
        for (SelectItem item : block.items()) {
            if (!item.isStar()) {
                scope.relationsOf(item.value());
            }
        }
    }

    /** The items that read the relation, of an order in which only a point's first match counts. None if there is no such order. */
    private List<Sort> sorts() throws SQLException, Declined {
        if (!block.distinctOn().isEmpty()) {
            return ofDistinct();
        }
        return block.modifiers().isEmpty() && !block.isGrouped() ? ofRowNumber() : List.of();
    }

    private List<Sort> ofDistinct() throws SQLException, Declined {
        if (!block.grouping().span().isEmpty()
                || !context.query().traits(block.selectList()).isRowByRow()) {
            return List.of();
        }
        for (Term key : block.distinctOn()) {
            Term meant = AsOfLookup.meant(key, scope, context);
            if (readsOwn(meant) || scope.relationsOf(meant).isEmpty()) {
                return List.of();
            }
        }
        return ownPart(block.tail().orderBy(), true);
    }

    private List<Sort> ofRowNumber() throws SQLException, Declined {
        List<SelectItem> combining =
                block.items().stream().filter(item -> !isRowByRow(item.value())).toList();
        SelectItem number = combining.size() == 1 && block.ending().isEmpty() ? combining.get(0) : null;
        Window window =
                number != null && number.value() instanceof Term.Call call && NUMBERINGS.contains(call.function())
                        ? call.window()
                        : null;
        if (number == null
                || number.alias() == null
                || window == null
                || window.refersToAnother()
                || window.partitionBy().isEmpty()
                || mayUseAlias(window)) {
            return List.of();
        }
        for (Term key : window.partitionBy()) {
            if (readsOwn(key)) {
                return List.of();
            }
        }
        return FirstOfEach.isAllThatIsKept(block, number.alias(), context)
                ? ownPart(window.orderBy(), false)
                : List.of();
    }

    /** The relation may be read only as the argument of one and the same maximum or minimum, and there may be no other aggregate. */
    private Optional<Expression> ofExtreme(AsOfCondition condition) throws SQLException, Declined {
        List<Term.Call> extremes = new AggregatedRelation(
                        relation, scope, call -> call.argumentsOf("max", "min").size() == 1, this::isScalar)
                .aggregatesIn(Node.listOf(block.items(), block.afterWhere()))
                .orElse(List.of());
        Term.Call first = extremes.isEmpty() ? null : extremes.get(0);
        return first != null && readsOwn(first) && extremes.stream().skip(1).allMatch(first::isSameAs)
                ? Optional.of(condition.orderOf(first, phrasings))
                : Optional.empty();
    }

    private boolean isScalar(Term.Call call) {
        FunctionKind kind = context.dialect().function(call.function());
        return call.isPlain() && kind != FunctionKind.AGGREGATE && kind != FunctionKind.UNKNOWN;
    }

    /** The sort items that read the relation. The others are the same for all of a point's matches. */
    private List<Sort> ownPart(List<SortItem> sortItems, boolean seesSelectList) throws SQLException, Declined {
        List<Sort> sorts = new ArrayList<>();
        for (SortItem item : sortItems) {
            Term meant = seesSelectList ? AsOfLookup.meant(item.key(), scope, context) : item.key();
            // What seems to read nothing is an ordinal or a label that was not understood.
            if (scope.relationsOf(meant).isEmpty() || !isRowByRow(meant) || meant instanceof Term.Opaque) {
                return List.of();
            }
            if (readsOwn(meant)) {
                sorts.add(new Sort(item, meant));
            }
        }
        return sorts;
    }

    /** The items as those of a window over the relation; empty if one reads another too. */
    private Optional<List<Expression>> byOwnValues(List<Sort> sorts) throws SQLException, Declined {
        List<Expression> items = new ArrayList<>();
        for (Sort sort : sorts) {
            if (!scope.relationsOf(sort.meant).equals(Set.of(relation))) {
                return Optional.empty();
            }
            items.add(AsOfCondition.sortItem(sort.item, sort.meant));
        }
        return Optional.of(items);
    }

    /** MySQL lets a window name a select item. */
    private boolean mayUseAlias(Window window) {
        return window.columns().stream()
                .anyMatch(column -> !block.itemsNamed(column, Naming.ANY_CASE).isEmpty());
    }

    private boolean readsOwn(Term expression) throws SQLException, Declined {
        return scope.relationsOf(expression).contains(relation);
    }

    private boolean isRowByRow(Term term) {
        return context.query().traits(term).isRowByRow();
    }
}
