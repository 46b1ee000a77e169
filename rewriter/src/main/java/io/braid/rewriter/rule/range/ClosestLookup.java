package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.Implication;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.SortItem;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A subquery for the row that is closest to a point, on either side. The point then lies between that row's two neighbours.
 *
 * <pre>
 * SELECT r.temp FROM readings r WHERE r.site = s.site ORDER BY abs(r.at - s.at), r.at LIMIT 1
 * </pre>
 */
final class ClosestLookup {
    /**
     * The search for the first of some relations' rows by a distance, and then by further values of their own.
     *
     * @param anchor as {@link RangeSite#conjunct}
     */
    record Search(
            Scope scope,
            Set<From.Relation> own,
            Term anchor,
            List<Term> conjuncts,
            Term distance,
            List<Expression> tieBreakers) {}

    private ClosestLookup() {}

    static boolean mayBe(Block block) {
        return !(block.from() instanceof From.Join) && AsOfLookup.takesFirstRow(block) && mayMeasureDistance(block);
    }

    /** Whether it calls {@code abs}, and no condition puts two columns in order. */
    static boolean mayMeasureDistance(Block block) {
        return block.own(Term.Call.class).stream()
                        .anyMatch(call -> call.function().equals("abs"))
                && block.conditions().stream()
                        .flatMap(conjunct -> Comparison.of(conjunct).stream())
                        .noneMatch(ClosestLookup::ordersColumns);
    }

    static Optional<RangeSite> find(Scope scope, Phrasings phrasings, Context context) throws SQLException, Declined {
        Block block = scope.block();
        List<SortItem> sort = block.tail().orderBy();
        Term distance = AsOfLookup.meant(sort.get(0).key(), scope, context);
        return scope.outer() == null
                        || sort.get(0).isDescending()
                        || distance.argumentsOf("abs").isEmpty()
                ? Optional.empty()
                : site(
                        new Search(
                                scope,
                                Set.copyOf(block.from().relations()),
                                block.conjuncts().isEmpty()
                                        ? distance
                                        : block.conjuncts().get(0),
                                block.conjuncts(),
                                distance,
                                AsOfLookup.order(sort.subList(1, sort.size()), scope, context)),
                        phrasings);
    }

    /** Empty unless the distance is one between a value of the search's own relations and a point. */
    static Optional<RangeSite> site(Search search, Phrasings phrasings) throws SQLException, Declined {
        Scope scope = search.scope;
        Term distance = search.distance;
        List<Term> signed = distance.argumentsOf("abs");
        Phrasings.Difference difference =
                signed.size() == 1 ? phrasings.difference(signed.get(0)).orElse(null) : null;
        if (difference == null || !scope.areApart(difference.minuend(), difference.subtrahend())) {
            return Optional.empty();
        }
        Set<From.Relation> own = search.own;
        boolean isMinuend = scope.relationsOf(difference.minuend()).equals(own);
        Expression value = isMinuend ? difference.minuend() : difference.subtrahend();
        Expression point = isMinuend ? difference.subtrahend() : difference.minuend();
        List<EqualKey> keys = EqualKey.findAll(search.conjuncts, own, scope);
        if (!scope.relationsOf(value).equals(own)
                || !AsOfCondition.joiningOtherwise(scope, own, search.conjuncts, keys)
                        .isEmpty()) {
            return Optional.empty();
        }
        for (Term each :
                Stream.concat(search.conjuncts.stream(), Stream.of(distance)).toList()) {
            scope.requireKnownNames(each);
        }
        Declined.unless(
                scope.areAlike(value, point),
                value + " and " + point + " are not numbers or times of one kind",
                "cast one to the other's type");
        // This declines unless the difference grows with the values.
        difference.within(value, point, Expression.text("0"), false, scope);

        List<Expression> tieBreakers = search.tieBreakers;
        Implication images = phrasings.ordered(value, point, scope).get(0);
        Expression image = images.lesser().image();
        // It is 0 for a finite value. Any other row is a candidate for every point.
        Expression finite = image.in("($1 - $1)");
        WindowKeys partitions = WindowKeys.of(keys, sortedBy(value, tieBreakers), scope, phrasings)
                .and(finite);
        partitions = phrasings.dateCheck(value, scope).map(partitions::and).orElse(partitions);
        Expression isFinite = finite.in("$1 = 0");
        Expression hasLowerEnd = isFinite;
        if (!tieBreakers.isEmpty()) {
            partitions = difference.tieCheck(value, scope).map(partitions::and).orElse(partitions);
            // All rows tie for a point that is NULL or infinite. That looks in the first bucket, so the first of them
            // must be there.
            hasLowerEnd = Expression.format(
                    "$1 AND row_number() OVER ($2) > 1",
                    isFinite,
                    partitions.window(Expression.join(", ", tieBreakers)));
        }
        String neighbour = "CASE WHEN $1 THEN lag($2) OVER ($3) END";
        Expression below =
                Expression.format(neighbour, hasLowerEnd, image, partitions.window(sortedBy(value, tieBreakers)));
        Expression above = Expression.format(
                neighbour, isFinite, image, partitions.window(sortedBy(value.in("($1) DESC"), tieBreakers)));
        Implication.End place =
                new Implication.End(phrasings.ifFinite(images.greater().image()), false);
        return Optional.of(new RangeSite(
                scope,
                search.anchor,
                search.conjuncts,
                new Interval(own, new Implication.End(below, true), new Implication.End(above, true)),
                new Interval(scope.relationsOf(point), place, place),
                images.scale(),
                true,
                RangeSite.Predecessor.UNUSED));
    }

    private static Expression sortedBy(Expression first, List<Expression> others) {
        return Expression.join(
                ", ", Stream.concat(Stream.of(first), others.stream()).toList());
    }

    private static boolean ordersColumns(Comparison test) {
        return test.operator() != Comparison.Operator.EQUAL
                && !test.left().columns().isEmpty()
                && !test.right().columns().isEmpty();
    }
}
