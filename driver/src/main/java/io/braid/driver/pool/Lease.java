package io.braid.driver.pool;

import static java.util.Objects.requireNonNull;

import io.braid.driver.support.Unsupported;
import io.braid.rewriter.sql.SqlState;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The right to one reader connection, which is borrowed on first use. It has one owner, and goes back as it was at login. */
public final class Lease implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lease.class);

    // Or a stalled link would keep its place in the pool for good.
    private static final int ROLLBACK_MILLIS = 10_000;

    private final ReaderPool pool;
    private @Nullable Borrowed borrowed;
    private volatile boolean isChanged;
    private int usersTimeout = -1;
    private volatile boolean closed;

    Lease(ReaderPool pool, @Nullable Borrowed borrowed) {
        this.pool = pool;
        this.borrowed = borrowed;
    }

    /** The vendor's own connection, as it was last left. */
    public Connection connection() throws SQLException {
        if (closed) {
            throw new SQLException("The statement is closed.", SqlState.OBJECT_NOT_READY.code());
        }
        if (borrowed == null) {
            borrowed = pool.borrow();
        }
        return borrowed.pooled.unwrap(Connection.class);
    }

    /** For before anything is done on it that a rollback might not undo. */
    public void noteChanged() throws SQLException {
        pool.reset().beforeChange(connection());
        isChanged = true;
    }

    /** For an owner that has reset it in a round trip of its own. */
    public void noteReset() {
        isChanged = false;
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
        limitSilence(connection(), millis);
    }

    private void limitSilence(Connection connection, long millis) throws SQLException {
        usersTimeout = usersTimeout < 0
                ? Unsupported.ask(connection::getNetworkTimeout).orElse(-1)
                : usersTimeout;
        if (usersTimeout >= 0) {
            connection.setNetworkTimeout(
                    Runnable::run, (int) Math.min(millis, usersTimeout > 0 ? usersTimeout : Integer.MAX_VALUE));
        }
    }

    /** Rolls back or resets, which the pool would not do for work that it has not seen. A connection that cannot is thrown away. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (borrowed == null) {
            pool.addReserved(-1);
        } else {
            pool.endLease(borrowed, !reset(borrowed));
        }
    }

    private boolean reset(Borrowed returned) {
        try {
            Connection vendor = returned.pooled.unwrap(Connection.class);
            if (isChanged) {
                pool.readied().remove(vendor);
                if (pool.reset().equals(Reset.NONE)) {
                    return false;
                }
                limitSilence(vendor, ROLLBACK_MILLIS);
                if (!pool.reset().run(vendor)) {
                    return false;
                }
            } else if (!vendor.getAutoCommit()) {
                limitSilence(vendor, ROLLBACK_MILLIS);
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
