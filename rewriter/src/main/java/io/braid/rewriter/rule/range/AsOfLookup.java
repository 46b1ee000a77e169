package io.braid.rewriter.rule.range;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.Column;
import io.braid.rewriter.spi.Implication;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Expression;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Call;
import io.braid.rewriter.sql.syntax.Clauses;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Predicate;
import io.braid.rewriter.sql.syntax.Tail;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A subquery for the latest row at or before a point, or the first after it. That row's predecessor in the subquery's order has failed the
 * comparison, so the point lies between the two, and the lookup is a range join.
 *
 * <pre>
 * SELECT r.rate FROM rates r WHERE r.currency = h.currency AND r.since &lt;= h.ts ORDER BY r.since DESC LIMIT 1
 *
 * h.ts BETWEEN r.since AND lag(r.since) OVER (PARTITION BY r.currency ORDER BY r.since DESC)
 * </pre>
 */
final class AsOfLookup {
    private static final Set<String> BEFORE_SCALAR = Set.of("=", "<", "<=", ">", ">=", "+", "-", "*", "/", "||");

    private static final Set<String> SCALAR_CALLS =
            Set.of("coalesce", "ifnull", "sum", "avg", "count", "min", "max", "round");

    private AsOfLookup() {}

    static boolean mayBe(Block block) {
        return !(block.from() instanceof From.Join)
                && (takesFirstRow(block) || extreme(block).isPresent());
    }

    /** The site, if the block is such a lookup. */
    static Optional<RangeSite> find(Scope scope, Phrasings phrasings, Context context) throws SQLException, Declined {
        Block block = scope.block();
        if (!mayBe(block) || scope.outer() == null) {
            return Optional.empty();
        }
        Set<From.Relation> own = Set.copyOf(block.from().relations());
        List<EqualKey> keys = EqualKey.findAll(block.conjuncts(), own, scope);
        List<Predicate> others = new ArrayList<>();
        for (Predicate conjunct : block.conjuncts()) {
            Set<From.Relation> read = scope.relationsOf(conjunct.span());
            if (!own.containsAll(read)
                    && !Collections.disjoint(own, read)
                    && keys.stream().noneMatch(key -> key.conjunct().equals(conjunct))) {
                others.add(conjunct);
            }
        }
        List<Comparison> tests = others.size() == 1 ? Comparison.of(others.get(0)) : List.of();
        if (tests.size() != 1 || tests.get(0).operator() == Comparison.Operator.EQUAL) {
            return Optional.empty();
        }
        Expression lesser = Expression.of(tests.get(0).left());
        Expression greater = Expression.of(tests.get(0).right());
        boolean takesLatest = scope.relationsOf(lesser).equals(own);
        Expression start = takesLatest ? lesser : greater;
        Expression point = takesLatest ? greater : lesser;
        if (!scope.areApart(lesser, greater) || !scope.relationsOf(start).equals(own)) {
            return Optional.empty();
        }
        Declined.unless(
                context.dialect()
                        .comparesByValue(
                                scope.type(lesser).type(), scope.type(greater).type()),
                "it compares a date with a time of another type",
                "cast one to the other's type");
        Span typedStart = start.operands().get(0);
        boolean keysAreAlike = true;
        for (EqualKey key : keys) {
            phrasings.equalKey(key.own(), key.other(), scope);
            Column type = scope.type(key.own());
            // Where a char(n) is padded, it equals more than one varchar.
            keysAreAlike &= (type.type().isNumber() || type.type().isTime())
                    ? areAlike(key.own(), key.other(), scope)
                    : type.type() == scope.type(key.other()).type();
        }
        Expression window = Expression.format(
                (keys.isEmpty() ? "" : "PARTITION BY $1 ") + "ORDER BY $2",
                Expression.join(", ", keys.stream().map(EqualKey::own).toList()),
                order(scope, start, takesLatest, context));
        Implication holds = phrasings.ordered(lesser, greater, scope).get(0);
        Implication fails = phrasings.ordered(greater, lesser, scope).get(0);
        Implication.End previous = new Implication.End(
                Expression.format(
                        "lag($1) OVER ($2)", (takesLatest ? fails.greater() : fails.lesser()).image(), window),
                true);
        return Optional.of(new RangeSite(
                scope,
                others.get(0),
                block.conjuncts(),
                takesLatest
                        ? new Interval(own, holds.lesser(), previous)
                        : new Interval(own, previous, holds.greater()),
                takesLatest
                        ? new Interval(scope.relationsOf(point), fails.lesser(), holds.greater())
                        : new Interval(scope.relationsOf(point), holds.lesser(), fails.greater()),
                holds.scale(),
                true,
                new RangeSite.Predecessor(
                        typedStart,
                        Expression.format("lag($1) OVER ($2)", start, window),
                        keysAreAlike
                                && areAlike(lesser, greater, scope)
                                && Name.column(typedStart) != null
                                && (takesFirstRow(block)
                                        ? sortsByNearest(scope, start, takesLatest, context)
                                        : isScalar(
                                                block,
                                                requireNonNull(scope.outer()).block())))));
    }

    /** Whether they compare in the order that each has by itself. */
    private static boolean areAlike(Expression a, Expression b, Scope scope) throws SQLException, Declined {
        Column first = scope.type(a);
        Column second = scope.type(b);
        KeyType common = first.type().with(second.type());
        return common.isNumber() || common.isTime();
    }

    static boolean takesExtreme(Block block) {
        return extreme(block).isPresent();
    }

    /** The order in which the row that the subquery wants comes first. */
    private static Expression order(Scope scope, Expression start, boolean descending, Context context)
            throws SQLException, Declined {
        Block block = scope.block();
        Call extreme = extreme(block).orElse(null);
        if (extreme != null) {
            Declined.unless(
                    scope.areSame(Expression.of(extreme.inside()), start)
                            && extreme.lowerCaseName().equals("max") == descending,
                    "it does not look for the nearest " + start);
            return start.in(descending ? "$1 DESC" : "$1");
        }
        context.query().traits(block.selectList()).requireRowByRow();
        Tail tail = sorting(block);
        List<Expression> items = new ArrayList<>();
        for (Span item : tail.orderBy().split(",")) {
            Span value = tail.sortItems().get(items.size()).expression();
            Span meant = meant(value, block, context);
            Declined.unless(
                    scope.relationsOf(meant).equals(scope.relationsOf(start)),
                    "it does not sort by its own table's columns alone");
            items.add(Expression.format(
                    "($1) $2",
                    Expression.of(meant),
                    Expression.text(item.rest(value.size()).toString())));
        }
        return Expression.join(", ", items);
    }

    private static boolean sortsByNearest(Scope scope, Expression start, boolean descending, Context context)
            throws SQLException, Declined {
        Tail.SortItem first = sorting(scope.block()).sortItems().get(0);
        return first.descending() == descending
                && scope.areSame(Expression.of(meant(first.expression(), scope.block(), context)), start);
    }

    private static Tail sorting(Block block) throws Declined {
        int limit = Clauses.next(block.tail(), 1);
        Declined.unless(block.tail().is(limit, "limit") || block.tail().is(limit, "fetch"), "it skips rows");
        return Tail.read(block.tail().slice(0, limit));
    }

    /** A window cannot see the select list, so an ordinal or an alias is replaced by what it stands for. */
    private static Span meant(Span sortKey, Block block, Context context) {
        return block.selected(
                sortKey,
                (a, b) -> context.dialect().fold(a).equals(context.dialect().fold(b)));
    }

    /** Whether no row from it is the same as one NULL. */
    static boolean isScalar(Block block, Block outer) {
        Span all = block.span().tokens().all();
        return all.is(block.span().from() - 1, "(")
                && all.is(block.span().to(), ")")
                && (all.isAny(block.span().from() - 2, BEFORE_SCALAR)
                        || (all.is(block.span().from() - 2, "(")
                                && all.isAny(block.span().from() - 3, SCALAR_CALLS))
                        || outer.items().stream()
                                .anyMatch(item ->
                                        item.expression().size() == block.span().size() + 2
                                                && item.expression().contains(block.span())));
    }

    private static boolean takesFirstRow(Block block) {
        return !block.items().isEmpty()
                && block.modifiers().isEmpty()
                && block.tail().is(0, "order")
                && block.tail().toString().matches("(?is).* (limit 1|fetch (first|next) (1 )?rows? only)");
    }

    /** The call, if the block selects only a maximum or a minimum. */
    private static Optional<Call> extreme(Block block) {
        return block.items().size() == 1 && block.tail().isEmpty()
                ? Call.of(block.items().get(0).expression(), "max", "min")
                : Optional.empty();
    }
}
