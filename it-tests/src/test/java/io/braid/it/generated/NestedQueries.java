package io.braid.it.generated;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Random queries in which conditions stand above outer joins and subqueries. Each relation has the integer columns {@code k} and {@code x}, and {@code ~}
 * stands before a catalog's table.
 */
final class NestedQueries {
    private static final List<String> TABLES = List.of("~a", "~a", "~b", "~b", "~many", "c", "d");

    private final Random random;
    private final boolean hasFullJoin;
    private final List<String> definitions = new ArrayList<>();
    private int aliases;

    private record Source(String text, List<String> aliases) {}

    private NestedQueries(Random random, boolean hasFullJoin) {
        this.random = random;
        this.hasFullJoin = hasFullJoin;
    }

    static String draw(Random random, boolean hasFullJoin) {
        NestedQueries queries = new NestedQueries(random, hasFullJoin);
        String body = queries.query(2);
        return (queries.definitions.isEmpty() ? "" : "WITH " + String.join(", ", queries.definitions) + " ") + body;
    }

    private String query(int depth) {
        Source from = source(depth, 1 + random.nextInt(depth + 1));
        String k = column(from.aliases);
        String x = column(from.aliases);
        String rest =
                " FROM " + from.text + (random.nextInt(4) == 0 ? "" : " WHERE " + conditions(from.aliases, depth));
        String plain = "SELECT " + k + " AS k, " + x + " AS x" + rest;
        return switch (random.nextInt(14)) {
            case 0 -> "SELECT DISTINCT " + k + " AS k, " + x + " AS x" + rest;
            case 1, 2 ->
                "SELECT " + k + " AS k, " + oneOf("count", "max") + "(" + x + ") AS x" + rest + " GROUP BY " + k;
            case 3 -> "SELECT max(" + k + ") AS k, count(*) AS x" + rest;
            case 4 -> "SELECT coalesce(" + k + ", 1) AS k, " + oneOf(x + " + 1", "2") + " AS x" + rest;
            case 5 -> "SELECT " + k + " AS k, count(*) OVER (PARTITION BY " + x + ") AS x" + rest;
            case 6 -> plain + " ORDER BY 1, 2 LIMIT 4";
            case 7, 8 ->
                plain + oneOf(" UNION ", " UNION ALL ", " EXCEPT ", " INTERSECT ") + "SELECT k, x FROM " + table();
            default -> plain;
        };
    }

    private Source source(int depth, int relations) {
        if (relations == 1) {
            String alias = "r" + ++aliases;
            return new Source(relation(depth) + " " + alias, List.of(alias));
        }
        int leftSize = 1 + random.nextInt(relations - 1);
        Source left = source(depth, leftSize);
        Source right = source(depth, relations - leftSize);
        List<String> both =
                Stream.concat(left.aliases.stream(), right.aliases.stream()).toList();
        String join =
                oneOf(" JOIN ", " JOIN ", " LEFT JOIN ", " RIGHT JOIN ", hasFullJoin ? " FULL JOIN " : " LEFT JOIN ");
        String range = right.aliases.get(0);
        String match = random.nextInt(6) == 0 && !join.contains("FULL")
                ? " BETWEEN " + range + ".k AND " + range + ".x"
                : " = " + column(right.aliases);
        return new Source(
                left.text + join + (right.aliases.size() > 1 ? "(" + right.text + ")" : right.text) + " ON "
                        + column(left.aliases) + match
                        + (random.nextInt(3) == 0 ? " AND " + conditions(both, depth) : ""),
                both);
    }

    private String relation(int depth) {
        int kind = depth == 0 ? -1 : random.nextInt(8);
        if (kind == 0) {
            String body = query(depth - 1);
            definitions.add("w" + definitions.size() + " AS (" + body + ")");
        }
        if ((kind == 0 || kind == 1) && !definitions.isEmpty()) {
            return "w" + (definitions.size() - 1);
        }
        return kind == 2 || kind == 3 ? "(" + query(depth - 1) + ")" : table();
    }

    private String conditions(List<String> visible, int depth) {
        return condition(visible, depth) + (random.nextInt(3) == 0 ? " AND " + condition(visible, depth) : "");
    }

    private String condition(List<String> visible, int depth) {
        String column = column(visible);
        int value = random.nextInt(5);
        return switch (random.nextInt(depth == 0 ? 10 : 14)) {
            case 0, 1, 2 -> column + oneOf(" = ", " < ", " >= ", " <> ") + value;
            case 3 -> column + oneOf(" IS NULL", " IS NOT NULL");
            case 4 -> "coalesce(" + column + ", 2) <= " + value;
            case 5 -> column + oneOf(" IN ", " NOT IN ") + "(0, " + value + ")";
            case 6 -> column + oneOf(" = ", " <= ") + column(visible);
            case 7, 8 -> "(" + conditions(visible, 0) + " OR " + conditions(visible, 0) + ")";
            case 9 -> oneOf("1 = 1", "1 = 1", "1 = 0");
            default -> subquery(column, visible, depth - 1);
        };
    }

    private String subquery(String tested, List<String> outer, int depth) {
        Source from = source(depth, 1 + random.nextInt(depth + 1));
        String inner = column(from.aliases);
        String filter = random.nextBoolean() ? "" : " AND " + condition(List.of(from.aliases.get(0), outer.get(0)), 0);
        String correlated = " FROM " + from.text + " WHERE " + inner + " = " + tested + filter + ")";
        return switch (random.nextInt(6)) {
            case 0, 1 ->
                oneOf("EXISTS", "EXISTS", "NOT EXISTS") + " (SELECT " + oneOf("1", "1", "count(*)") + correlated;
            case 2 -> column(outer) + " <= (SELECT max(" + column(from.aliases) + ")" + correlated;
            case 3 ->
                tested + " IN (SELECT " + inner + " FROM " + from.text + " GROUP BY " + inner + " HAVING count(*) > 1)";
            default -> tested + oneOf(" IN ", " IN ", " NOT IN ") + "(SELECT " + inner + " FROM " + from.text + ")";
        };
    }

    private String table() {
        return TABLES.get(random.nextInt(TABLES.size()));
    }

    private String column(List<String> visible) {
        return visible.get(random.nextInt(visible.size())) + oneOf(".k", ".x");
    }

    private String oneOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
