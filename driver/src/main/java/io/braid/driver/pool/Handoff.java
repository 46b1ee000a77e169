package io.braid.driver.pool;

import io.braid.driver.config.Connector;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The pool's source of connections: those that borrowers have opened for it, and new ones only if there are none. */
final class Handoff implements DataSource {
    private static final Logger LOG = LoggerFactory.getLogger(Handoff.class);

    private static final long TRUSTED_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final long WAIT_MILLIS = 100;
    // No program ever logs in as a catalog does, so only trying again can show that its login has been mended.
    private static final long CATALOG_RETRY_NANOS = TimeUnit.SECONDS.toNanos(15);

    private final Object firstLogin = new Object();
    private volatile long lastLogin = System.nanoTime() - TRUSTED_NANOS - 1;
    private final Connector connector;
    private final int maxConnections;
    private final BlockingQueue<Connection> opened = new LinkedBlockingQueue<>();
    // Every connection that may be open, whether or not the pool has taken it yet. The cap is on these.
    private final List<Connection> alive = new ArrayList<>();
    private int loggingIn;
    // Trying a refused login again could lock the user's account.
    private volatile @Nullable SQLException refusal;
    private volatile long refusedAt;

    Handoff(Connector connector, int maxConnections) {
        this.connector = connector;
        this.maxConnections = maxConnections;
    }

    /** Opens one more connection, unless there are enough for so many borrowers. */
    void openFor(int borrowers) throws SQLException {
        if (admit(borrowers)) {
            opened.add(connectAdmitted());
        }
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
        if (connection == null && admit(maxConnections)) {
            return connectAdmitted();
        }
        try {
            connection = connection != null ? connection : opened.poll(WAIT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException poolIsClosing) {
            Thread.currentThread().interrupt();
        }
        if (connection == null) {
            // The pool tries again for as long as a borrower waits.
            throw new SQLException("All of braid.maxConnections are open.", "53300");
        }
        return connection;
    }

    private synchronized boolean admit(int wanted) throws SQLException {
        for (Iterator<Connection> each = alive.iterator(); each.hasNext(); ) {
            if (each.next().isClosed()) {
                each.remove();
            }
        }
        boolean hasRoom = alive.size() + loggingIn < Math.min(wanted, maxConnections);
        loggingIn += hasRoom ? 1 : 0;
        return hasRoom;
    }

    private Connection connectAdmitted() throws SQLException {
        Connection connection = null;
        try {
            connection = connect();
            return connection;
        } finally {
            synchronized (this) {
                loggingIn--;
                if (connection != null) {
                    alive.add(connection);
                }
            }
        }
    }

    /** For when the same login has been seen to work again. */
    void forgetRefusal() {
        refusal = null;
    }

    /** Logins go side by side only just after one has worked, so that a changed password is tried once. */
    private Connection connect() throws SQLException {
        synchronized (firstLogin) {
            if (System.nanoTime() - lastLogin > TRUSTED_NANOS) {
                return logIn();
            }
        }
        return logIn();
    }

    private Connection logIn() throws SQLException {
        SQLException earlier = refusal;
        if (earlier != null && !(connector.isCatalog() && System.nanoTime() - refusedAt > CATALOG_RETRY_NANOS)) {
            throw new SQLException(earlier.getMessage(), earlier.getSQLState(), earlier);
        }
        try {
            Connection connection = connector.connect();
            lastLogin = System.nanoTime();
            return connection;
        } catch (SQLException e) {
            if (Connector.isRefusedLogin(e)) {
                refusedAt = System.nanoTime();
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
