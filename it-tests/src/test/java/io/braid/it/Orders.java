package io.braid.it;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.stream.IntStream;

/** The table {@code orders}, with ids from 1, a column of each kind of key with NULLs and repeats, and a note. */
public final class Orders {
    private static final String DIGITS = IntStream.range(0, 10)
            .mapToObj(digit -> "SELECT " + digit + " AS d")
            .collect(joining(" UNION ALL ", "(", ")"));

    private Orders() {}

    /** Creates a database that holds the table, and then runs more statements in it. */
    public static Database in(Target target, int rows, String... more) throws SQLException {
        return in(target.database(), target, rows, more);
    }

    /** Adds the table to an empty database, which is closed if that fails. */
    public static Database in(Database database, Target target, int rows, String... more) throws SQLException {
        String create = """
                CREATE TABLE orders (id INT PRIMARY KEY, customer BIGINT, amount DECIMAL(10, 2), weight DOUBLE PRECISION,
                  placed DATE, paid %s NULL, shipped %s NULL, note VARCHAR(100))""".formatted(
                        target.choose("TIMESTAMP", "DATETIME"), target.choose("TIMESTAMP WITH TIME ZONE", "TIMESTAMP"));
        try {
            database.execute(create, fill(target, rows), analyze(target));
            database.execute(more);
            return database;
        } catch (SQLException e) {
            try (database) {
                throw e;
            }
        }
    }

    /** A derived table whose column {@code i} runs from 1 to {@code count}. */
    public static String numbers(int count) {
        int places = String.valueOf(count - 1).length();
        String sum = IntStream.range(0, places)
                .mapToObj(place -> "p" + place + ".d * 1" + "0".repeat(place))
                .collect(joining(" + ", "1 + ", ""));
        String digits = IntStream.range(0, places)
                .mapToObj(place -> DIGITS + " p" + place)
                .collect(joining(", "));
        return "(SELECT %s AS i FROM %s WHERE %s <= %d) numbers".formatted(sum, digits, sum, count);
    }

    private static String fill(Target target, int rows) {
        String days = "NULLIF(MOD(i * 7, 365), 0)";
        String later = target.choose(days + " * INTERVAL '1' DAY", "INTERVAL " + days + " DAY");
        return """
                INSERT INTO orders
                SELECT i, NULLIF(MOD(i * 31, 97), 0) - 40, NULLIF(MOD(i * 13, 1000), 0) * 0.25, NULLIF(MOD(i, 50), 0) * 0.5,
                  DATE '2025-01-01' + %1$s, TIMESTAMP '2025-01-01 12:30:00' + %1$s, TIMESTAMP '2025-01-01 23:30:00' + %1$s,
                  RPAD(CONCAT('Note ', i), 100, '.')
                FROM %2$s ORDER BY i""".formatted(later, numbers(rows));
    }

    private static String analyze(Target target) {
        return target == Target.POSTGRES ? "ANALYZE orders" : "ANALYZE TABLE orders";
    }
}
