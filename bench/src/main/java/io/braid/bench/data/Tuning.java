package io.braid.bench.data;

import io.braid.bench.measure.Checksum.RowHash;
import io.braid.bench.measure.Measurement;
import io.braid.testkit.Engine;
import io.braid.testkit.JdbcUrl;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** What an expert sets for a large read on one connection of the stock driver: streaming, and binary values. */
public record Tuning(JdbcUrl url, int fetchSize) {
    /** Enough rows that a distant server's round trip for each fetch hardly counts. */
    private static final int POSTGRES_FETCH_SIZE = 100_000;
    /** Connector/J's signal to stream. */
    private static final int ROW_BY_ROW = Integer.MIN_VALUE;

    public static Tuning of(Engine engine, JdbcUrl url) {
        return switch (engine) {
            case POSTGRES -> new Tuning(url.withParameter("prepareThreshold", "-1"), POSTGRES_FETCH_SIZE);
            case MYSQL -> new Tuning(url.withParameter("useServerPrepStmts", "true"), ROW_BY_ROW);
        };
    }

    public Measurement read(Query query) throws SQLException {
        return read(query.sql(), query);
    }

    Measurement read(String sql, RowHash hash) throws SQLException {
        try (Connection connection = url.connect()) {
            // pgjdbc ignores the fetch size in autocommit.
            connection.setAutoCommit(false);
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                statement.setFetchSize(fetchSize);
                return Measurement.reading(statement::executeQuery, hash);
            }
        }
    }
}
