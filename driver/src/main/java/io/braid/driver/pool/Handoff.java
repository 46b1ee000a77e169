package io.braid.driver.pool;

import io.braid.driver.config.Connector;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The pool's source of connections: those that borrowers have opened for it, and new ones only if there are none. */
final class Handoff implements DataSource {
    private static final Logger LOG = LoggerFactory.getLogger(Handoff.class);

    private final Connector connector;
    private final Queue<Connection> opened = new ConcurrentLinkedQueue<>();
    // Trying a refused login again could lock the user's account.
    private volatile @Nullable SQLException refusal;

    Handoff(Connector connector) {
        this.connector = connector;
    }

    void openOne() throws SQLException {
        opened.add(connect());
    }

    void closeUnclaimed() {
        for (Connection connection = opened.poll(); connection != null; connection = opened.poll()) {
            try {
                connection.close();
            } catch (SQLException e) {
                LOG.debug("Could not close an unused reader", e);
            }
        }
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = opened.poll();
        return connection != null ? connection : connect();
    }

    private Connection connect() throws SQLException {
        SQLException earlier = refusal;
        if (earlier != null) {
            throw new SQLException(earlier.getMessage(), earlier.getSQLState(), earlier);
        }
        try {
            return connector.connect();
        } catch (SQLException e) {
            if (String.valueOf(e.getSQLState()).startsWith("28")) {
                refusal = e;
            }
            throw e;
        }
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException("Readers log in as the user's connection did");
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) {}

    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        throw new SQLException("Not a wrapper");
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
