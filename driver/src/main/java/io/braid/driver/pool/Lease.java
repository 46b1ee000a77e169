package io.braid.driver.pool;

import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The right to one reader connection, which is borrowed on first use. */
public final class Lease implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lease.class);

    // Or a stalled link would keep its place in the pool for good.
    private static final int ROLLBACK_MILLIS = 10_000;

    private final ReaderPool pool;
    private @Nullable Connection pooled;
    private int usersTimeout = -1;
    private boolean closed;

    Lease(ReaderPool pool) {
        this.pool = pool;
    }

    /** The vendor's own connection, as it was last left. */
    public Connection connection() throws SQLException {
        if (pooled == null) {
            pooled = pool.borrow();
        }
        return pooled.unwrap(Connection.class);
    }

    /** The vendor's own connection, with autocommit off or on. Some warehouses have no transactions. */
    public Connection connection(boolean transactional) throws SQLException {
        Connection connection = connection();
        if (connection.getAutoCommit() == transactional) {
            connection.setAutoCommit(!transactional);
        }
        return connection;
    }

    /** Until the lease ends, gives the connection up if the server is silent for this long. */
    public void limitSilence(long millis) throws SQLException {
        Connection connection = connection();
        usersTimeout = usersTimeout < 0 ? connection.getNetworkTimeout() : usersTimeout;
        connection.setNetworkTimeout(
                Runnable::run, (int) Math.min(millis, usersTimeout > 0 ? usersTimeout : Integer.MAX_VALUE));
    }

    /** Rolls back, which the pool would not do for work that it has not seen. A connection that cannot is thrown away. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            if (pooled != null) {
                pool.giveBack(pooled, !reset());
            }
        } catch (SQLException e) {
            LOG.debug("Could not return a reader", e);
        } finally {
            pool.addReserved(-1);
        }
    }

    private boolean reset() {
        try {
            Connection vendor = connection();
            if (!vendor.getAutoCommit()) {
                limitSilence(ROLLBACK_MILLIS);
                vendor.rollback();
            }
            if (usersTimeout >= 0) {
                vendor.setNetworkTimeout(Runnable::run, usersTimeout);
            }
            return !vendor.isClosed();
        } catch (SQLException e) {
            LOG.debug("A reader is broken", e);
            return false;
        }
    }
}
