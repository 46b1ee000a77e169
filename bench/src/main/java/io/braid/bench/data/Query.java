package io.braid.bench.data;

import static io.braid.bench.measure.Checksum.mix;

import io.braid.bench.measure.Checksum.RowHash;
import io.braid.bench.measure.Measurement;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A query over a {@link Dataset}, and the typed getters that read its rows. */
public enum Query implements RowHash {
    SCAN("SELECT id, ip, bytes, ts, amount, url FROM hits"),
    HINTED_SCAN(SCAN.sql + " WITH ('numPartitions' 8)"),
    RANGE_JOIN("SELECT h.id, h.ip, g.country FROM hits h LEFT JOIN geo g ON h.ip >= g.ipstart AND h.ip <= g.ipend"),
    POINTS("SELECT id, ip FROM hits"),
    RANGES("SELECT ipstart, ipend, country FROM geo"),
    AGGREGATE("SELECT count(*), sum(bytes), sum(amount) FROM hits");

    private final String sql;

    Query(String sql) {
        this.sql = sql;
    }

    public String sql() {
        return sql;
    }

    /** Reads the result as a program that sets nothing would. */
    public Measurement read(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return Measurement.reading(() -> statement.executeQuery(sql), this);
        }
    }

    /** Reads the result through the driver's cursor, as a SQL editor would. pgjdbc has one only in a transaction. */
    public Measurement readByCursor(Connection connection, int fetchSize) throws SQLException {
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(fetchSize);
            return Measurement.reading(() -> statement.executeQuery(sql), this);
        } finally {
            connection.setAutoCommit(true);
        }
    }

    @Override
    public long of(ResultSet row) throws SQLException {
        return switch (this) {
            case SCAN, HINTED_SCAN ->
                hashHit(
                        row.getLong(1),
                        row.getLong(2),
                        row.getInt(3),
                        row.getTimestamp(4).getTime(),
                        row.getBigDecimal(5),
                        row.getString(6));
            case RANGE_JOIN, RANGES -> hash(row.getLong(1), row.getLong(2), row.getString(3));
            case POINTS -> hash(row.getLong(1), row.getLong(2), null);
            case AGGREGATE -> hash(row.getLong(1), row.getLong(2), row.getBigDecimal(3));
        };
    }

    public static long hashHit(long id, long ip, int bytes, long epochMillis, BigDecimal amount, String url) {
        return mix(mix(mix(hash(id, ip, url), bytes), epochMillis), amount.hashCode());
    }

    static long hash(long first, long second, @Nullable Object third) {
        return mix(mix(mix(0, first), second), Objects.hashCode(third));
    }
}
