package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.Implication;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.SortItem;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The one inequality by which a relation is joined, beside equality keys and its own filters. If just the first of a point's matches in some order is
 * wanted, then the row before it in that order has failed the inequality. So the point lies between the two rows, which makes a range join.
 *
 * <pre>
 * r.currency = h.currency AND r.since &lt;= h.ts, in the order of r.since DESC
 *
 * h.ts BETWEEN r.since AND lag(r.since) OVER (PARTITION BY r.currency ORDER BY r.since DESC)
 * </pre>
 *
 * @param takesLatest whether the relation's own operand is the lesser
 */
record AsOfCondition(
        Scope scope,
        Set<From.Relation> own,
        Term conjunct,
        List<Term> conjuncts,
        List<EqualKey> keys,
        Expression lesser,
        Expression greater,
        boolean takesLatest) {
    static Optional<AsOfCondition> find(Scope scope, Set<From.Relation> own, List<Term> conjuncts)
            throws SQLException, Declined {
        List<EqualKey> keys = EqualKey.findAll(conjuncts, own, scope);
        List<Term> others = new ArrayList<>();
        for (Term conjunct : conjuncts) {
            Set<From.Relation> read = scope.relationsOf(conjunct);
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
        return scope.areApart(lesser, greater)
                        && (takesLatest || scope.relationsOf(greater).equals(own))
                ? Optional.of(
                        new AsOfCondition(scope, own, others.get(0), conjuncts, keys, lesser, greater, takesLatest))
                : Optional.empty();
    }

    Expression start() {
        return takesLatest ? lesser : greater;
    }

    /** The order in which the row that has the maximum or the minimum comes first. */
    Expression orderOf(Term.Call extreme, Phrasings phrasings) throws SQLException, Declined {
        Expression value = Expression.of(extreme.arguments().get(0));
        Declined.unless(scope.relationsOf(value).equals(own), "it does not look for the nearest " + start());
        String direction = extreme.function().equals("max") ? " DESC" : "";
        // A row whose start is NULL fails the inequality, but one whose value is may pass.
        return phrasings
                .asAggregated(value, scope)
                .in(scope.areSame(value, start()) ? "$1" + direction : "($1) IS NULL, ($1)" + direction);
    }

    /** An item of an {@code ORDER BY}, with what its value stands for in the value's place. */
    static Expression sortItem(SortItem item, Term meant) {
        return Expression.format(
                "($1) $2",
                Expression.of(meant),
                Expression.text(item.direction().toString()));
    }

    /** Whether rows that are sorted by this come nearest first. */
    boolean isNearestFirst(Term value, boolean descending) throws SQLException, Declined {
        return descending == takesLatest && scope.areSame(Expression.of(value), start());
    }

    /** @param mayDecide whether the order is by nearness, and the row's predecessor could take the place of the sort */
    RangeSite site(Expression order, boolean mayDecide, Phrasings phrasings, Context context)
            throws SQLException, Declined {
        Declined.unless(
                context.dialect()
                        .comparesByValue(
                                scope.type(lesser).type(), scope.type(greater).type()),
                "it compares a date with a time of another type",
                "cast one to the other's type");
        Term typedStart = start().operands().get(0);
        for (Term each : conjuncts) {
            scope.requireKnownNames(each);
        }
        List<Expression> partitions = new ArrayList<>();
        boolean keysAreAlike = true;
        for (EqualKey key : keys) {
            phrasings.equalKey(key.own(), key.other(), scope);
            Phrasings.Partition partition = phrasings.partition(key.own(), scope);
            partitions.add(partition.by());
            phrasings.sortCheck(key.own(), scope).ifPresent(partitions::add);
            keysAreAlike &= partition.keepsEqualsTogether();
            DescribedColumn type = scope.type(key.own());
            // Where a char(n) is padded, it equals more than one varchar.
            keysAreAlike &= (type.type().isNumber() || type.type().isTime())
                    ? areAlike(key.own(), key.other())
                    : type.type() == scope.type(key.other()).type();
        }
        for (Term sorted : new LinkedHashSet<>(order.operands())) {
            phrasings.sortCheck(Expression.of(sorted), scope).ifPresent(partitions::add);
        }
        Expression window = Expression.format(
                (partitions.isEmpty() ? "" : "PARTITION BY $1 ") + "ORDER BY $2",
                Expression.join(", ", partitions),
                order);
        Implication holds = phrasings.ordered(lesser, greater, scope).get(0);
        Implication fails = phrasings.ordered(greater, lesser, scope).get(0);
        Implication.End previous = new Implication.End(
                Expression.format(
                        "lag($1) OVER ($2)", (takesLatest ? fails.greater() : fails.lesser()).image(), window),
                true);
        Set<From.Relation> points = scope.relationsOf(takesLatest ? greater : lesser);
        return new RangeSite(
                scope,
                conjunct,
                conjuncts,
                takesLatest
                        ? new Interval(own, holds.lesser(), previous)
                        : new Interval(own, previous, holds.greater()),
                takesLatest
                        ? new Interval(points, fails.lesser(), holds.greater())
                        : new Interval(points, holds.lesser(), fails.greater()),
                holds.scale(),
                true,
                new RangeSite.Predecessor(
                        typedStart,
                        Expression.format("lag($1) OVER ($2)", start(), window),
                        mayDecide && keysAreAlike && areAlike(lesser, greater) && typedStart.columnName() != null));
    }

    /** Whether they compare in the order that each has by itself. */
    private boolean areAlike(Expression a, Expression b) throws SQLException, Declined {
        KeyType common = scope.type(a).type().with(scope.type(b).type());
        return common.isNumber() || common.isTime();
    }
}
