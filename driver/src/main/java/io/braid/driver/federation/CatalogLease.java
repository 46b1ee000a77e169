package io.braid.driver.federation;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.driver.engine.Session;
import io.braid.driver.pool.Lease;
import io.braid.driver.spi.CatalogAccess;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One statement's use of a connection to a catalog. */
final class CatalogLease implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogLease.class);

    private final Lease lease;
    private final Session session;
    private final CatalogAccess access;

    @GuardedBy("this")
    private @Nullable AutoCloseable hold;

    @GuardedBy("this")
    private boolean closed;

    CatalogLease(Lease lease, Session session, CatalogAccess access) {
        this.access = access;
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
            if (!session.connection().isClosed()) {
                access.end();
            }
        }
    }
}
