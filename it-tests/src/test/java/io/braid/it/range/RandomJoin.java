package io.braid.it.range;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Writes a range join of {@code points p (id, k, x, y)} and {@code ranges r (id, k, lo, hi)} in any of its forms. */
final class RandomJoin {
    private static final List<String> SELECT_LISTS = List.of("p.id, r.id", "*", "r.*, x, p.id AS point", "hi, p.k, hi");
    private static final List<String> POINT_FILTERS = List.of("p.id > 10", "(p.k = 1 OR p.id < 9)", "p.k IS NULL");
    private static final List<String> RANGE_FILTERS = List.of("r.id > 5", "NOT r.k = 1", "MOD(r.id, 2) = 0");

    private final Random random;

    RandomJoin(Random random) {
        this.random = random;
    }

    /** A join whose rows are the result's. */
    String next() {
        return "SELECT " + pick(SELECT_LISTS) + " FROM " + from(conjuncts());
    }

    /** A join, of points or of intervals, under something that only the source can compute. */
    String nested() {
        List<String> conjuncts = random.nextBoolean() ? conjuncts() : overlap();
        String subquery = " FROM ranges r WHERE " + String.join(" AND ", conjuncts) + ")";
        String reversed = " FROM points p WHERE " + String.join(" AND ", conjuncts) + ")";
        return switch (random.nextInt(9)) {
            case 0, 1 ->
                "SELECT " + pick("*", "r.*, p.id", "p.*, hi") + " FROM " + from(conjuncts)
                        + " ORDER BY p.id, r.id LIMIT 200";
            case 2 -> "SELECT p.k, COUNT(*), SUM(p.id * 1000 + r.id) FROM " + from(conjuncts) + " GROUP BY p.k";
            case 3 -> "WITH j AS (SELECT p.id AS a, r.id AS b FROM " + from(conjuncts) + ") SELECT * FROM j";
            case 4 -> "SELECT id FROM points p WHERE " + pick("", "NOT ", "k = 1 OR ") + "EXISTS (SELECT *" + subquery;
            case 5 -> "SELECT id, (SELECT SUM(r.id)" + subquery + " FROM points p";
            case 6 -> "SELECT id, (SELECT COUNT(*)" + reversed + " FROM ranges r";
            case 7 -> "SELECT id FROM ranges r WHERE " + pick("", "NOT ") + "EXISTS (SELECT 1" + reversed;
            default -> "SELECT 0, 0 UNION ALL SELECT p.id, r.id FROM " + from(conjuncts);
        };
    }

    /** A join beside columns that {@code USING} or {@code NATURAL} merges. */
    String merged() {
        String join = pick(" JOIN ", " LEFT JOIN ", " RIGHT JOIN ");
        String condition =
                pick("p.x BETWEEN r.lo AND r.hi", "lo <= x AND (x < hi OR hi IS NULL)", "p.x <= r.hi AND r.lo <= p.y");
        return switch (random.nextInt(4)) {
            case 0 ->
                "SELECT " + pick("*", "k, p.id, hi", "r.*") + " FROM points p" + join + "ranges r USING (k) WHERE "
                        + condition;
            case 1 ->
                "SELECT " + pick("*", "k, id") + " FROM (SELECT k, x, y FROM points) p NATURAL" + join
                        + "ranges r WHERE " + condition;
            case 2 ->
                "SELECT k, COUNT(*) AS n FROM points p" + join + "ranges r USING (k) WHERE k > 1 AND " + condition
                        + " GROUP BY k";
            default ->
                "SELECT " + pick("*", "point, k") + " FROM (SELECT p.id AS point, r.k FROM points p" + join
                        + "ranges r ON " + condition + ") j NATURAL" + join + "(SELECT 1 AS k) one";
        };
    }

    /** A lookup of the nearest row, in which the tables' values are the start, an equality key, a filter, or what is sorted or aggregated. */
    String lookup() {
        String condition = pick("r.lo <= p.x", "lo > x", "r.id <= p.id", "r.id > p.id")
                + pick("", " AND r.hi = p.y", " AND hi IS NOT NULL", " AND r.k = p.k");
        return switch (random.nextInt(3)) {
            case 0 ->
                "SELECT p.id, (SELECT r.id FROM ranges r WHERE " + condition + " ORDER BY "
                        + pick("r.lo DESC, r.id", "hi, r.id", "r.id DESC") + " LIMIT 1) AS n FROM points p";
            case 1 ->
                "SELECT p.id, r.id + 0 AS n FROM points p JOIN ranges r ON r.lo = (SELECT " + pick("MAX", "MIN")
                        + "(r.lo) FROM ranges r WHERE " + condition + ")";
            default ->
                "SELECT p.id, " + pick("MAX", "MIN") + "(r.id) AS n FROM points p LEFT JOIN ranges r ON " + condition
                        + " GROUP BY p.id";
        };
    }

    /** A join on the numbers alone, which only carries the tables' values. */
    String carrying() {
        return "SELECT p.id + 0 AS point, x, lo, hi FROM points p LEFT JOIN ranges r ON p.id BETWEEN r.id AND r.id + r.k"
                + pick("", " AND p.y = r.hi");
    }

    private List<String> overlap() {
        List<String> conjuncts = new ArrayList<>(List.of(
                maybeOpen(pick("p.y >= r.lo", "r.lo < p.y"), pick("r.lo", "p.y")),
                maybeOpen(pick("p.x <= r.hi", "r.hi > p.x"), pick("r.hi", "p.x"))));
        Collections.shuffle(conjuncts, random);
        return conjuncts;
    }

    private String from(List<String> conjuncts) {
        boolean pointsFirst = random.nextBoolean();
        String points = pick("points p", "(SELECT * FROM points WHERE id <> 3) p");
        String ranges = pick("ranges r", "ranges AS r", "(SELECT * FROM ranges WHERE id <> 3) r");
        String left = pointsFirst ? points : ranges;
        String right = pointsFirst ? ranges : points;
        String condition = String.join(" AND ", conjuncts);
        return switch (random.nextInt(5)) {
            case 0 -> left + ", " + right + " WHERE " + condition;
            case 1 -> left + " JOIN " + right + " ON " + condition + where(random.nextBoolean());
            case 2 -> left + " CROSS JOIN " + right + " WHERE " + condition;
            case 3 -> left + " LEFT JOIN " + right + " ON " + condition + where(pointsFirst);
            default -> left + " RIGHT JOIN " + right + " ON " + condition + where(!pointsFirst);
        };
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
