package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.Implication;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.SortItem;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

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
 * @param rows all that the inequality compares. The two operands are the first values of that
 */
record AsOfCondition(
        Scope scope,
        Set<From.Relation> own,
        Term conjunct,
        List<Term> conjuncts,
        List<EqualKey> keys,
        Expression lesser,
        Expression greater,
        boolean takesLatest,
        RowOrder rows) {
    // Any row that comes before all of a row's ties will do. A window's frame ends with the last of them.
    // MySQL makes a pass for each window, so one number tells whether it has no ties, or at most 1, 16 or 81.
    private static final String BEFORE_TIES = IntStream.rangeClosed(0, 3)
            .mapToObj(root -> " WHEN " + root + " THEN lag($1, " + (root * root * root * root + 1) + ") OVER ($2)")
            .collect(Collectors.joining(
                    "", "CASE ceil(sqrt(sqrt(count(*) OVER ($2) + 0e0 - rank() OVER ($2))))", " END"));

    /** Which of a point's matches count. */
    enum Wanted {
        /** The first in some order. */
        FIRST,
        /** The first in the order of nearness, so that a row's predecessor could take the place of the sort. */
        NEAREST,
        /** The first, and all that tie with it. */
        TIES
    }

    static Optional<AsOfCondition> find(Scope scope, Set<From.Relation> own, List<Term> conjuncts)
            throws SQLException, Declined {
        List<EqualKey> keys = EqualKey.findAll(conjuncts, own, scope);
        List<Term> others = joiningOtherwise(scope, own, conjuncts, keys);
        List<RowOrder> tests = others.size() == 1 ? RowOrder.of(others.get(0)) : List.of();
        if (tests.size() != 1) {
            return Optional.empty();
        }
        RowOrder rows = tests.get(0);
        Expression lesser = Expression.of(rows.lesser().get(0));
        Expression greater = Expression.of(rows.greater().get(0));
        boolean takesLatest = scope.relationsOf(lesser).equals(own);
        return scope.areApart(lesser, greater)
                        && (takesLatest || scope.relationsOf(greater).equals(own))
                ? Optional.of(new AsOfCondition(
                        scope, own, others.get(0), conjuncts, keys, lesser, greater, takesLatest, rows))
                : Optional.empty();
    }

    /** The conjuncts that join the relation to others, but not as one of its keys. */
    static List<Term> joiningOtherwise(Scope scope, Set<From.Relation> own, List<Term> conjuncts, List<EqualKey> keys)
            throws SQLException, Declined {
        List<Term> others = new ArrayList<>();
        for (Term conjunct : conjuncts) {
            Set<From.Relation> read = scope.relationsOf(conjunct);
            if (!own.containsAll(read)
                    && !Collections.disjoint(own, read)
                    && keys.stream().noneMatch(key -> key.conjunct().equals(conjunct))) {
                others.add(conjunct);
            }
        }
        return others;
    }

    Expression start() {
        return takesLatest ? lesser : greater;
    }

    /** The relation's own side of the inequality. */
    List<Term> starts() {
        return takesLatest ? rows.lesser() : rows.greater();
    }

    /** Whether each of its {@link #starts} is its alone, and is compared in the order that it has by itself. */
    boolean comparesAlike() throws SQLException, Declined {
        for (int i = 0; i < starts().size(); i++) {
            Expression start = Expression.of(starts().get(i));
            Expression point = Expression.of((takesLatest ? rows.greater() : rows.lesser()).get(i));
            if (!scope.relationsOf(start).equals(own)
                    || !scope.areApart(start, point)
                    || !scope.areAlike(start, point)) {
                return false;
            }
        }
        return true;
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
        return starts().size() == 1 && descending == takesLatest && scope.areSame(Expression.of(value), start());
    }

    /** The same for a subquery's order. A row with a NULL after its first value fails wherever one that ties with it does, so it must come before those. */
    boolean isNearestFirst(List<SortItem> order, Context context) throws SQLException, Declined {
        boolean isNearest = order.size() >= starts().size();
        for (int i = 0; isNearest && i < starts().size(); i++) {
            SortItem item = order.get(i);
            Expression start = Expression.of(starts().get(i));
            isNearest = item.isDescending() == takesLatest
                    && scope.areSame(Expression.of(AsOfLookup.meant(item.key(), scope, context)), start)
                    && (i == 0
                            || item.nullsFirst()
                                    .orElse(context.dialect().nullsSortFirst().orElseThrow() != takesLatest));
        }
        return isNearest;
    }

    RangeSite site(Expression order, Wanted wanted, Phrasings phrasings, Context context)
            throws SQLException, Declined {
        Declined.unless(
                context.dialect()
                        .comparesByValue(
                                scope.type(lesser).type(), scope.type(greater).type()),
                "it compares a date with a time of another type",
                "cast one to the other's type");

        for (Term each : conjuncts) {
            scope.requireKnownNames(each);
        }
        WindowKeys partitions = WindowKeys.of(keys, order, scope, phrasings);
        Expression window = partitions.window(order);
        Implication holds = phrasings.ordered(lesser, greater, scope).get(0);
        Implication fails = phrasings.ordered(greater, lesser, scope).get(0);
        Implication.End previous = new Implication.End(
                Expression.format(
                        wanted == Wanted.TIES ? BEFORE_TIES : "lag($1) OVER ($2)",
                        (takesLatest ? fails.greater() : fails.lesser()).image(),
                        window),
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
                        starts(),
                        starts().stream()
                                .map(start -> Expression.format("lag($1) OVER ($2)", Expression.of(start), window))
                                .toList(),
                        takesLatest,
                        wanted == Wanted.NEAREST
                                && partitions.areExact()
                                && comparesAlike()
                                && starts().stream().allMatch(start -> start.columnName() != null)));
    }
}
