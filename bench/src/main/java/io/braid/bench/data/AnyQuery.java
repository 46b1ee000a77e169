package io.braid.bench.data;

import io.braid.bench.measure.Checksum;
import io.braid.bench.measure.Measurement;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Objects;

/** A query whose rows are read as text, for results that are small or are not what is being measured. */
public record AnyQuery(String sql) {
    public Measurement read(Connection connection) throws SQLException {
        return read(connection, 0);
    }

    /** A {@code timeoutSeconds} of 0 sets no limit. */
    public Measurement read(Connection connection, int timeoutSeconds) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(timeoutSeconds);
            return read(statement);
        }
    }

    /** If it is stopped, its time is the {@code patience}, and it has no rows. */
    public Measurement readWithin(Connection connection, Duration patience) throws SQLException {
        try {
            return read(connection, (int) patience.toSeconds());
        } catch (SQLException e) {
            if (e instanceof SQLTimeoutException || "57014".equals(e.getSQLState())) {
                return new Measurement(patience, patience, Checksum.EMPTY);
            }
            throw e;
        }
    }

    public Measurement read(Statement statement) throws SQLException {
        int[] columns = new int[1];
        return Measurement.reading(
                () -> {
                    ResultSet result = statement.executeQuery(sql);
                    columns[0] = result.getMetaData().getColumnCount();
                    return result;
                },
                row -> {
                    long hash = 0;
                    for (int column = 1; column <= columns[0]; column++) {
                        hash = Checksum.mix(hash, Objects.hashCode(row.getString(column)));
                    }
                    return hash;
                });
    }
}
