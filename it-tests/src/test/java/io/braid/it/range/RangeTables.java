package io.braid.it.range;

import io.braid.it.Database;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables {@code points (id, k, x)} and {@code ranges (id, k, lo, hi)}: ranges of ten, with gaps, and points scattered over them. */
final class RangeTables {
    static final String JOIN = " FROM points p JOIN ranges r ON p.x BETWEEN r.lo AND r.hi";

    private RangeTables() {}

    static Database create(Target target, int points, int ranges, String... more) throws SQLException {
        return target.database(Stream.concat(
                        Stream.of(
                                "CREATE TABLE points (id INT PRIMARY KEY, k INT, x INT)",
                                "CREATE TABLE ranges (id INT PRIMARY KEY, k INT, lo INT, hi INT)",
                                insert("points", points, id -> id % 3 + ", " + (1 + id * 7919L % (ranges * 12L))),
                                insert("ranges", ranges, id -> id % 3 + ", " + id * 12 + ", " + (id * 12 + 9)),
                                target.choose("ANALYZE", "ANALYZE TABLE points, ranges")),
                        Stream.of(more))
                .toArray(String[]::new));
    }

    /** A connection on which every rule fires that can. */
    static Connection eager(Database database) throws SQLException {
        return database.braid("braid.threshold", "0");
    }

    static String insert(String table, int rows, IntFunction<String> values) {
        return IntStream.rangeClosed(1, rows)
                .mapToObj(id -> "(" + id + ", " + values.apply(id) + ")")
                .collect(Collectors.joining(",", "INSERT INTO " + table + " VALUES ", ""));
    }
}
