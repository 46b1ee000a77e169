package io.braid.driver.pool;

import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The right to one reader connection, which is borrowed on first use. */
public final class Lease implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lease.class);

    private final ReaderPool pool;
    private @Nullable Connection pooled;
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

    /** Rolls back, which the pool would not do for work that it has not seen. A connection that cannot is thrown away. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            if (pooled != null) {
                pool.giveBack(pooled, !rollBack(pooled));
            }
        } catch (SQLException e) {
            LOG.debug("Could not return a reader", e);
        } finally {
            pool.addReserved(-1);
        }
    }

    private static boolean rollBack(Connection connection) {
        try {
            Connection vendor = connection.unwrap(Connection.class);
            if (!vendor.getAutoCommit()) {
                vendor.rollback();
            }
            return !vendor.isClosed();
        } catch (SQLException e) {
            LOG.debug("A reader is broken", e);
            return false;
        }
    }
}
