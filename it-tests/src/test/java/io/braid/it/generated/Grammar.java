package io.braid.it.generated;

import static io.braid.it.generated.HostileTables.NUMBERS;
import static io.braid.it.generated.HostileTables.TEXTS;
import static io.braid.it.generated.HostileTables.TIMES;
import static net.jqwik.api.Arbitraries.just;
import static net.jqwik.api.Arbitraries.oneOf;

import io.braid.it.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/**
 * Queries over {@link HostileTables}. A hint stands in «», and {@code ILIKE} in ‹›, so that each side can be given its own
 * spelling. An {@code ORDER BY} always decides the whole order.
 */
final class Grammar {
    private static final Arbitrary<String> OPERATOR = any("=", "<>", "<", "<=", ">", ">=");
    private static final Arbitrary<String> NUMBER =
            any("0", "1", "3", "-1", "2.5", "7", "9007199254740993", "2147483647", "NULL");
    private static final Arbitrary<String> TIME =
            any("'2025-03-30'", "DATE '1970-01-01'", "TIMESTAMP '2025-03-30 02:30:00'");
    private static final Arbitrary<String> TEXT = any("'a'", "'A'", "'a '", "''", "'e'", "'é'", "'ss'", "'it''s'");
    private static final Arbitrary<String> PATTERN =
            any("'a'", "'a%'", "'%'", "'_'", "'É'", "'%B'", "''", "'a_b'", "'%S'");
    private static final Arbitrary<String> LIMIT = any("", "", " LIMIT 0", " LIMIT 1", " LIMIT 7", " LIMIT 9 OFFSET 5");

    private Grammar() {}

    static Arbitrary<String> queries() {
        return oneOf(scans(), scans(), joins(), joins(), aggregates(), subqueries());
    }

    /** Queries in which it is not plain whose column a name is. Only PostgreSQL has {@code FULL JOIN}. */
    static Arbitrary<String> names(boolean hasFullJoin) {
        Arbitrary<String> join = hasFullJoin
                ? any("JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN")
                : any("JOIN", "LEFT JOIN", "RIGHT JOIN");
        Arbitrary<String> onKey = oneOf(
                just(""), format(" WHERE id %s %s", OPERATOR, NUMBER), any(" WHERE id IS NULL", " WHERE id / 2 = 1"));
        Arbitrary<String> awkward = any(HostileTables.AWKWARD);
        return oneOf(
                format(
                        "SELECT %s FROM %s x %s %s y USING (%s)%s",
                        any("*", "id, x.i, y.i"),
                        any("a", "va"),
                        join,
                        any("b", "vb"),
                        any("id", "i, id", "id, d"),
                        onKey),
                format("SELECT id, x.s, z.i FROM b z %s b y USING (id) %s a x USING (id)%s", join, join, onKey),
                format(
                        "SELECT id, x.s, z.i FROM (SELECT id + 30 AS id, i FROM b y) z %s b v USING (id) %s a x USING (id)%s",
                        join, join, onKey),
                format(
                        "SELECT * FROM (SELECT s, %s AS id, i FROM a x) p NATURAL %s (SELECT i, %s AS id, d FROM b y) q%s",
                        any("id", "big", "num"), join, any("id", "i", "num"), onKey),
                format(
                        "SELECT * FROM (SELECT * FROM (SELECT i, id FROM a x) p %s (SELECT id, big FROM b y) q USING (id)) r%s ORDER BY 1, 2, 3",
                        join, onKey),
                format(
                        "SELECT id, %s FROM awkward x %s b y USING (id) WHERE %s %s %s",
                        awkward, join, awkward, OPERATOR, oneOf(awkward, NUMBER, just("i"))),
                format(
                        "SELECT y.id FROM b y WHERE %s (SELECT %s FROM awkward x WHERE %s %s i)",
                        any("EXISTS", "id IN", "i NOT IN"), oneOf(awkward, any("id", "i")), awkward, OPERATOR),
                format("SELECT x.id, y.id FROM va x %s vb y ON %s%s", any("JOIN", "LEFT JOIN"), on(), where("x")));
    }

    static Arbitrary<String> types(Target target) {
        return any(ColumnTypes.of(target).stream()
                .flatMap(column -> ColumnTypes.uses(column, target).stream())
                .toList());
    }

    private static Arbitrary<String> scans() {
        Arbitrary<String> list = oneOf(
                any("*", "x.*", "x.id, x.s AS i", "x.id, 1 / (x.id - 50)"),
                format("x.id, %s, %s", value("x"), column("x")));
        return list.flatMap(items -> items.contains("/")
                // A limit may or may not spare the row that fails.
                ? format("SELECT " + items + " FROM a x%s WHERE %s", hint(), predicate("x", 2))
                : format("SELECT " + items + " FROM a x%s%s%s", hint(), where("x"), ending("x", "x.id")));
    }

    private static Arbitrary<String> joins() {
        return format(
                "SELECT %s FROM %s%s%s",
                oneOf(any("*", "x.id, y.id", "y.*, x.s"), format("x.id, y.id, %s", value("y"))),
                joined(),
                oneOf(just(""), where("x"), where("y")),
                oneOf(just(""), ending("y", "x.id, y.id")));
    }

    private static Arbitrary<String> aggregates() {
        return any("y.i", "y.num", "y.d", "y.id")
                .flatMap(key -> format(
                        "SELECT " + key + ", count(*), count(x.s), sum(x.big), %s FROM %s%s GROUP BY " + key,
                        any("min(x.num)", "max(x.ts)", "count(DISTINCT x.s)", "avg(x.i)"),
                        joined(),
                        where("x")));
    }

    private static Arbitrary<String> subqueries() {
        return oneOf(
                format("SELECT x.id FROM a x WHERE %sEXISTS (SELECT 1 FROM b y WHERE %s)", any("", "NOT "), on()),
                format("SELECT x.id, (SELECT max(y.id) FROM b y WHERE %s) AS m FROM a x%s", on(), where("x")),
                format(
                        "SELECT x.id FROM a x%s WHERE x.i %sIN (SELECT y.i FROM b y%s)",
                        hint(), any("", "NOT "), where("y")));
    }

    private static Arbitrary<String> joined() {
        Arbitrary<String> plain =
                format("a x%s %s b y ON %s", hint(), any("JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN"), on());
        return oneOf(
                plain, plain, plain, format("{oj a x%s %s OUTER JOIN b y ON %s }", hint(), any("LEFT", "RIGHT"), on()));
    }

    private static Arbitrary<String> on() {
        Arbitrary<String> range = oneOf(Stream.of(NUMBERS, TIMES, List.of("i", "id"))
                .map(Grammar::range)
                .toList());
        Arbitrary<String> equality = oneOf(Stream.of(NUMBERS, TIMES, List.of("s"), List.of("bin"))
                .map(kind -> format("x.%s = y.%s", any(kind), any(kind)))
                .toList());
        Arbitrary<String> more = oneOf(
                format("‹%s ILIKE %s›", column("x", TEXTS), column("y", List.of("bin"))),
                equality,
                predicate("x", 1),
                predicate("y", 1));
        return oneOf(range, range, format("%s AND %s", range, more), format("%s AND %s", equality, more));
    }

    private static Arbitrary<String> range(List<String> kind) {
        return any(kind)
                .flatMap(point -> oneOf(
                        format("x." + point + " BETWEEN y.%s AND y.%s", any(kind), any(kind)),
                        format(
                                "y.%s %s x." + point + " AND y.%s %s x." + point,
                                any(kind),
                                any("<", "<="),
                                any(kind),
                                any(">", ">=")),
                        any(kind)
                                .flatMap(end -> format(
                                        "x." + point + " >= y.%s AND (x." + point + " < y." + end + " OR y." + end
                                                + " IS NULL)",
                                        any(kind))),
                        format("x." + point + " <= y.%s AND y.%s <= x.%s", any(kind), any(kind), any(kind))));
    }

    private static Arbitrary<String> where(String table) {
        return oneOf(just(""), format(" WHERE %s", predicate(table, 2)));
    }

    private static Arbitrary<String> predicate(String table, int depth) {
        Arbitrary<String> number = column(table, NUMBERS);
        Arbitrary<String> text = column(table, TEXTS);
        Arbitrary<String> test = oneOf(
                format("%s %s %s", number, OPERATOR, oneOf(number, NUMBER)),
                format("%s %s %s", column(table, TIMES), OPERATOR, oneOf(column(table, TIMES), TIME)),
                format("%s %s %s", text, OPERATOR, TEXT),
                format("%s IS %sNULL", column(table), any("", "NOT ")),
                format("%s %sIN (%s, %s)", number, any("", "NOT "), NUMBER, NUMBER),
                format("%s %sBETWEEN %s AND %s", number, any("", "NOT "), NUMBER, NUMBER),
                format("%s LIKE %s", text, PATTERN),
                format("‹%s %sILIKE %s›", text, any("", "NOT "), PATTERN));
        if (depth == 0) {
            return test;
        }
        Arbitrary<String> inner = predicate(table, depth - 1);
        return oneOf(
                test, format("%s AND %s", inner, inner), format("(%s OR %s)", inner, inner), format("NOT (%s)", inner));
    }

    private static Arbitrary<String> value(String table) {
        return oneOf(
                column(table),
                format("COALESCE(%s, %s)", column(table, List.of("i", "big", "num")), NUMBER),
                format("CASE WHEN %s THEN 1 ELSE 0 END AS c", predicate(table, 0)));
    }

    private static Arbitrary<String> ending(String table, String unique) {
        Arbitrary<String> key = format("%s%s, ", column(table), any("", " DESC"));
        return oneOf(
                just(""),
                format(
                        " ORDER BY %s%s" + unique + "%s",
                        oneOf(just(""), key, key),
                        oneOf(just(""), just(""), key),
                        LIMIT));
    }

    private static Arbitrary<String> hint() {
        Arbitrary<String> count = Arbitraries.integers().between(2, 9).map(parts -> "'numPartitions' " + parts);
        return oneOf(
                just(""),
                format("« WITH (%s)»", oneOf(count, any("'fetchSize' 1", "'fetchSize' 7"))),
                format("« WITH (%s, 'partitionColumn' '%s')»", count, oneOf(any(NUMBERS), any(TIMES))),
                format(
                        "« WITH (%s, 'partitionColumn' '%s', 'lowerBound' %s, 'upperBound' %s)»",
                        count, any(NUMBERS), any("-5", "0", "-1e30"), any("3", "7.5", "9223372036854775807")));
    }

    private static Arbitrary<String> column(String table) {
        return column(
                table, Stream.of(NUMBERS, TIMES, TEXTS).flatMap(List::stream).toList());
    }

    private static Arbitrary<String> column(String table, List<String> names) {
        return any(names).map(name -> table + "." + name);
    }

    private static Arbitrary<String> any(String... choices) {
        return Arbitraries.of(choices);
    }

    private static Arbitrary<String> any(List<String> choices) {
        return Arbitraries.of(choices);
    }

    /** Puts a value of each part in place of each {@code %s}. */
    @SafeVarargs
    private static Arbitrary<String> format(String template, Arbitrary<String>... parts) {
        List<Arbitrary<String>> all = new ArrayList<>();
        for (Arbitrary<String> part : parts) {
            all.add(part);
        }
        String[] pieces = template.split("%s", -1);
        return Combinators.combine(all)
                .as(values -> IntStream.range(0, pieces.length)
                        .mapToObj(i -> pieces[i] + (i < values.size() ? values.get(i) : ""))
                        .collect(Collectors.joining()));
    }
}
