package io.braid.it.federate;

import io.braid.it.Database;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A connection's own database with 3,000 orders, and on the other kind of server the catalog {@code crm} with 5,000 people. */
record TwoDatabases(Target target, Database own, Database other) implements AutoCloseable {
    static TwoDatabases create(Target target) throws SQLException {
        return new TwoDatabases(
                target,
                target.database(
                        "CREATE TABLE orders (id INT PRIMARY KEY, person INT, note VARCHAR(20))",
                        rows("orders", 3_000, "%d, %1$d, NULL"),
                        target == Target.POSTGRES ? "ANALYZE orders" : "ANALYZE TABLE orders"),
                target.choose(Target.MYSQL, Target.POSTGRES)
                        .database(
                                "CREATE TABLE people (id INT PRIMARY KEY, name VARCHAR(20), born DATE)",
                                rows("people", 5_000, "%d, 'secret %1$d', DATE '2000-01-01'"),
                                "UPDATE people SET born = DATE '2001-02-03' WHERE id = 7",
                                target.choose("ANALYZE TABLE people", "ANALYZE people")));
    }

    Connection braid(String... more) throws SQLException {
        return braid(own, more);
    }

    /** By another route or login. */
    Connection braid(Database view, String... more) throws SQLException {
        return view.braid(Stream.concat(Stream.of("braid.catalog.crm.url", other.url()), Stream.of(more))
                .toArray(String[]::new));
    }

    @Override
    public void close() throws SQLException {
        try (own) {
            other.close();
        }
    }

    private static String rows(String table, int count, String values) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i -> "(" + values.formatted(i) + ")")
                .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", ""));
    }
}
