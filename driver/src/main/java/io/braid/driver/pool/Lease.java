package io.braid.driver.pool;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The right to one reader connection, which is borrowed on first use. */
public final class Lease implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lease.class);

    // Or a stalled link would keep its place in the pool for good.
    private static final int ROLLBACK_MILLIS = 10_000;

    private final ReaderPool pool;
    private @Nullable Borrowed borrowed;
    private @Nullable String resetStatement;
    private int usersTimeout = -1;
    private boolean closed;

    Lease(ReaderPool pool, @Nullable Borrowed borrowed) {
        this.pool = pool;
        this.borrowed = borrowed;
    }

    /** The vendor's own connection, as it was last left. */
    public Connection connection() throws SQLException {
        if (borrowed == null) {
            borrowed = pool.borrow();
        }
        return borrowed.pooled.unwrap(Connection.class);
    }

    /** Has a statement run when the lease ends, to undo settings that the next borrower must not get. */
    public void resetWith(String statement) {
        resetStatement = statement;
    }

    /** Keeps the connection open after the lease has ended, for a result whose rows are all in hand, until the hold is closed. */
    public AutoCloseable hold() {
        return pool.hold(requireNonNull(borrowed));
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
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (borrowed == null) {
            pool.addReserved(-1);
        } else {
            pool.endLease(borrowed, !reset());
        }
    }

    private boolean reset() {
        try {
            Connection vendor = connection();
            if (!vendor.getAutoCommit()) {
                limitSilence(ROLLBACK_MILLIS);
                vendor.rollback();
            }
            if (resetStatement != null) {
                limitSilence(ROLLBACK_MILLIS);
                try (Statement statement = vendor.createStatement()) {
                    statement.execute(resetStatement);
                }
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
