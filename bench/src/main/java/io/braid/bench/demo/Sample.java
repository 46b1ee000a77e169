package io.braid.bench.demo;

import io.braid.bench.data.Inserts;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** Made-up web hits and address ranges, in two tables whose names nobody else has. */
final class Sample implements AutoCloseable {
    static final int HITS = 200_000;
    static final int RANGES = 2_000;

    private static final long ADDRESSES = 1L << 32;
    private static final String RANGE_COLUMNS = "ipstart BIGINT, ipend BIGINT, country VARCHAR(2)";
    private static final List<String> VISITORS = List.of("John", "JOHN", "john", "Joan", "Amira", "Wei", "Olga", "Sam");
    private static final List<String> COUNTRIES = List.of("BR", "DE", "IN", "JP", "KE", "US");

    private final String url;
    private final String prefix = "braid_demo_" + UUID.randomUUID().toString().substring(0, 8);
    private final Deque<String> created = new ArrayDeque<>();

    Sample(String url) {
        this.url = url;
    }

    String hits() {
        return prefix + "_hits";
    }

    String geo() {
        return prefix + "_geo";
    }

    void load(Connection connection) throws SQLException {
        Random random = new Random(1);
        create(connection, hits(), "id INT PRIMARY KEY, ip BIGINT, bytes INT, visitor VARCHAR(20)");
        Inserts.insert(
                connection,
                hits(),
                HITS,
                i -> List.of(i + 1, random.nextLong(ADDRESSES), random.nextInt(100_000), pick(VISITORS, random)));

        create(connection, geo(), RANGE_COLUMNS);
        insertRanges(connection, geo());

        // PostgreSQL knows nothing of a new table's size until it has been analyzed.
        if (connection.getMetaData().getDatabaseProductName().equals("PostgreSQL")) {
            try (Statement statement = connection.createStatement()) {
                statement.execute("ANALYZE " + hits() + ", " + geo());
            }
        }
    }

    /** Puts the same ranges in a database that is not kept. */
    static void loadRanges(Connection connection, String table) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE " + table + " (" + RANGE_COLUMNS + ")");
        }
        insertRanges(connection, table);
    }

    /** Each range stops short of the next, so some addresses have no country. */
    private static void insertRanges(Connection connection, String table) throws SQLException {
        Random random = new Random(2);
        long stride = ADDRESSES / RANGES;
        Inserts.insert(
                connection,
                table,
                RANGES,
                i -> List.of(i * stride, i * stride + stride * 9 / 10, pick(COUNTRIES, random)));
    }

    /** Drops the tables, on a connection of its own: after Ctrl-C, the others may be in the middle of a query. */
    @Override
    public synchronized void close() throws SQLException {
        while (!created.isEmpty()) {
            try (Connection connection = DriverManager.getConnection(url);
                    Statement statement = connection.createStatement()) {
                statement.execute("DROP TABLE " + created.peek());
                created.pop();
            }
        }
    }

    private synchronized void create(Connection connection, String table, String columns) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE " + table + " (" + columns + ")");
            created.push(table);
        }
    }

    private static String pick(List<String> values, Random random) {
        return values.get(random.nextInt(values.size()));
    }
}
