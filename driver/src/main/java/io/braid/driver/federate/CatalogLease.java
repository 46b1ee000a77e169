package io.braid.driver.federate;

import io.braid.driver.exec.Session;
import io.braid.driver.pool.Lease;
import io.braid.rewriter.dialect.warehouse.Warehouse;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One statement's use of a connection to a catalog. */
final class CatalogLease implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogLease.class);

    private final Lease lease;
    private final Session session;
    private @Nullable AutoCloseable hold;
    private boolean closed;

    CatalogLease(Lease lease, Session session) {
        this.lease = lease;
        this.session = session;
    }

    /** Lets other statements use the connection, which stays open for a result that has all its rows. */
    synchronized void share() {
        if (closed || hold != null) {
            return;
        }
        hold = lease.hold();
        try {
            end();
        } catch (SQLException e) {
            LOG.debug("A connection to a catalog is broken", e);
        }
    }

    @Override
    public void close() throws SQLException {
        AutoCloseable shared;
        synchronized (this) {
            closed = true;
            shared = hold;
        }
        session.close(shared != null ? shared : this::end);
    }

    private void end() throws SQLException {
        try (lease) {
            Connection connection = session.connection();
            // So that the lease rolls back a transaction that was begun in SQL.
            if (!connection.isClosed() && !(session.user().dialect() instanceof Warehouse)) {
                connection.setAutoCommit(false);
            }
        }
    }
}
