package io.braid.bench.load;

import io.braid.bench.measure.Checksum;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.Objects;

/** One kind of work, and how many of it are in each 200 that a client does. */
enum Operation {
    LOOKUP(150, "SELECT id, ip, url FROM hits WHERE id = ?"),
    WRITE(24, "UPDATE load_counters SET n = n + 1 WHERE id = ?"),
    AGGREGATE(16, "SELECT count(*), sum(bytes), max(url) FROM hits WHERE id BETWEEN %1$d AND %1$d + 2000"),
    EXTRACT(5, "SELECT id, ip, url FROM hits WHERE id BETWEEN %1$d AND %1$d + 100000"),
    SCAN(2, "SELECT ipstart, ipend, country FROM geo"),
    /** As a tool's preview does: it reads a screenful, and closes the result. */
    PREVIEW(2, "SELECT ipstart, ipend, country FROM geo"),
    RANGE_JOIN(
            1,
            "SELECT h.id, h.ip, g.country FROM hits h JOIN geo g ON h.ip BETWEEN g.ipstart AND g.ipend WHERE h.id BETWEEN %1$d AND %1$d + 20");

    private static final int SCREENFUL = 100;

    final int share;
    private final String sql;

    Operation(int share, String sql) {
        this.share = share;
        this.sql = sql;
    }

    /** Returns what must be the same each time that it is done with this key. */
    Checksum run(Connection connection, int key) throws SQLException {
        if (this == LOOKUP || this == WRITE) {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                statement.setInt(1, key);
                return this == WRITE ? write(connection, statement) : read(statement.executeQuery());
            }
        }
        try (Statement statement = connection.createStatement()) {
            return read(statement.executeQuery(String.format(Locale.ROOT, sql, key)));
        }
    }

    private static Checksum write(Connection connection, PreparedStatement update) throws SQLException {
        connection.setAutoCommit(false);
        int rows = update.executeUpdate();
        connection.commit();
        connection.setAutoCommit(true);
        return new Checksum(rows, 0);
    }

    private Checksum read(ResultSet result) throws SQLException {
        long rows = 0;
        long sum = 0;
        for (; (this != PREVIEW || rows < SCREENFUL) && result.next(); rows++) {
            sum += Checksum.mix(
                    Checksum.mix(result.getLong(1), result.getLong(2)), Objects.hashCode(result.getString(3)));
        }
        return new Checksum(rows, this == PREVIEW ? 0 : sum);
    }
}
