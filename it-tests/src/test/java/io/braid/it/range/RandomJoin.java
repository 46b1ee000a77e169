package io.braid.it.range;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Writes a range join of {@code points p (id, k, x)} and {@code ranges r (id, k, lo, hi)} in any of its forms. */
final class RandomJoin {
    private static final List<String> SELECT_LISTS = List.of("p.id, r.id", "*", "r.*, x, p.id AS point", "hi, p.k, hi");
    private static final List<String> POINT_FILTERS = List.of("p.id > 10", "(p.k = 1 OR p.id < 9)", "p.k IS NULL");
    private static final List<String> RANGE_FILTERS = List.of("r.id > 5", "NOT r.k = 1", "MOD(r.id, 2) = 0");

    private final Random random;

    RandomJoin(Random random) {
        this.random = random;
    }

    String next() {
        boolean pointsFirst = random.nextBoolean();
        String points = pick("points p", "(SELECT * FROM points WHERE id <> 3) p");
        String ranges = pick("ranges r", "ranges AS r", "(SELECT * FROM ranges WHERE id <> 3) r");
        String left = pointsFirst ? points : ranges;
        String right = pointsFirst ? ranges : points;
        String condition = String.join(" AND ", conjuncts());
        String from = switch (random.nextInt(5)) {
            case 0 -> left + ", " + right + " WHERE " + condition;
            case 1 -> left + " JOIN " + right + " ON " + condition + where(random.nextBoolean());
            case 2 -> left + " CROSS JOIN " + right + " WHERE " + condition;
            case 3 -> left + " LEFT JOIN " + right + " ON " + condition + where(pointsFirst);
            default -> left + " RIGHT JOIN " + right + " ON " + condition + where(!pointsFirst);
        };
        return "SELECT " + pick(SELECT_LISTS) + " FROM " + from;
    }

    private List<String> conjuncts() {
        List<String> conjuncts = new ArrayList<>();
        if (random.nextInt(4) == 0) {
            conjuncts.add(pick("p.x BETWEEN r.lo AND r.hi", "(x BETWEEN lo AND hi)"));
        } else {
            conjuncts.add(maybeOpen(pick("p.x >= r.lo", "p.x > r.lo", "r.lo <= p.x", "lo < x"), "r.lo"));
            conjuncts.add(maybeOpen(pick("p.x <= r.hi", "p.x < r.hi", "r.hi >= p.x", "hi > x"), "r.hi"));
        }
        for (List<String> extras : List.of(List.of("p.k = r.k", "r.k = p.k"), POINT_FILTERS, RANGE_FILTERS)) {
            if (random.nextInt(4) == 0) {
                conjuncts.add(pick(extras));
            }
        }
        Collections.shuffle(conjuncts, random);
        return conjuncts;
    }

    private String maybeOpen(String comparison, String end) {
        boolean qualified = comparison.contains(end);
        return qualified && random.nextInt(3) == 0
                ? pick("(" + comparison + " OR " + end + " IS NULL)", "(" + end + " IS NULL OR " + comparison + ")")
                : comparison;
    }

    private String where(boolean onPoints) {
        return random.nextInt(3) == 0 ? " WHERE " + pick(onPoints ? POINT_FILTERS : RANGE_FILTERS) : "";
    }

    private String pick(String... choices) {
        return pick(List.of(choices));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
