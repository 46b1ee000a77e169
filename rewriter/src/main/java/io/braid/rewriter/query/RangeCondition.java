package io.braid.rewriter.query;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * Two inequalities that make a range join, whoever is to run it: {@code low <= start} and {@code end <= high}, where {@code low} and {@code high}
 * come from some relations and the other two from others. Those two are one point, or the ends of an interval that overlaps the range.
 *
 * @param <I> an inequality
 * @param <R> a relation
 * @param lower has {@code low} on its lesser side
 * @param upper has {@code high} on its greater side
 * @param ranges the relations of those two
 * @param others the relations of the other two
 * @param hasPoint whether the other two are the same
 */
public record RangeCondition<I, R>(I lower, I upper, Set<R> ranges, Set<R> others, boolean hasPoint) {
    /** What the two sides of an inequality read. */
    public record Sides<I, R>(I inequality, Set<R> lesser, Set<R> greater) {}

    /** All that some inequalities make, if they all hold. {@code chains} tells whether one's greater side is another's lesser. */
    public static <I, R> List<RangeCondition<I, R>> among(List<Sides<I, R>> inequalities, BiPredicate<I, I> chains) {
        List<RangeCondition<I, R>> found = new ArrayList<>();
        for (Sides<I, R> lower : inequalities) {
            for (Sides<I, R> upper : inequalities) {
                if (isJoin(lower) && lower.lesser.equals(upper.greater) && lower.greater.equals(upper.lesser)) {
                    found.add(new RangeCondition<>(
                            lower.inequality,
                            upper.inequality,
                            lower.lesser,
                            lower.greater,
                            chains.test(lower.inequality, upper.inequality)));
                }
            }
        }
        return found;
    }

    private static boolean isJoin(Sides<?, ?> sides) {
        return !sides.lesser.isEmpty() && !sides.greater.isEmpty() && Collections.disjoint(sides.lesser, sides.greater);
    }
}
