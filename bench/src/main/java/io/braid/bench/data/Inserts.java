package io.braid.bench.data;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Fills a table with multi-row inserts, which are fast on every driver with no property set. */
public final class Inserts {
    private static final int ROWS_PER_STATEMENT = 500;

    private Inserts() {}

    /** Inserts the rows numbered from 0 to {@code count - 1}. */
    public static void insert(Connection connection, String table, int count, IntFunction<List<?>> rowAt)
            throws SQLException {
        for (int first = 0; first < count; first += ROWS_PER_STATEMENT) {
            List<List<?>> rows = IntStream.range(first, Math.min(count, first + ROWS_PER_STATEMENT))
                    .mapToObj(rowAt)
                    .toList();
            String tuple = "(" + repeat("?", rows.get(0).size()) + ")";
            try (PreparedStatement insert =
                    connection.prepareStatement("INSERT INTO " + table + " VALUES " + repeat(tuple, rows.size()))) {
                int parameter = 1;
                for (List<?> row : rows) {
                    for (Object value : row) {
                        insert.setObject(parameter++, value);
                    }
                }
                insert.executeUpdate();
            }
        }
    }

    private static String repeat(String item, int times) {
        return String.join(", ", Collections.nCopies(times, item));
    }
}
