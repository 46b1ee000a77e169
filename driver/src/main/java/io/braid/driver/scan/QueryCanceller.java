package io.braid.driver.scan;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.driver.config.ConnectionFactory;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.Vendor;
import io.braid.driver.support.Threads;
import io.braid.rewriter.sql.Sql;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stops the queries of one result at the server. It waits a bounded time whatever the network does: connections that do
 * not answer are aborted.
 */
final class QueryCanceller {
    private static final Logger LOG = LoggerFactory.getLogger(QueryCanceller.class);
    // A part that is nearly read ends sooner than it could be cancelled.
    private static final long GRACE_MILLIS = 20;
    // A cancel that arrives before its query does nothing, so it is repeated.
    private static final long RECANCEL_MILLIS = 250;
    private static final long READERS_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);
    // Aborting the user's own connection ends its transaction.
    private static final long OWN_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final ConnectionFactory factory;
    private final boolean isOwn;
    // Locked while a cancel is sent, so that none can reach a connection that has moved on to the user's next
    // statement.
    @GuardedBy("busy")
    private final Map<CopyingVendor, Sql> busy = new HashMap<>();

    @GuardedBy("busy")
    private final Set<CopyingVendor> interrupted = new HashSet<>();

    private final AtomicBoolean cancelling = new AtomicBoolean();
    private volatile boolean aborted;

    /** What is being stopped. */
    interface Readers {
        /** Waits a while for all connections to be given back, and tells whether they are. */
        boolean awaitRelease(long millis);

        /** The connections that have not begun to go back. */
        List<Vendor> held();
    }

    QueryCanceller(ConnectionFactory factory, boolean isOwn) {
        this.factory = factory;
        this.isOwn = isOwn;
    }

    void noteBusy(CopyingVendor connection, Sql query) {
        synchronized (busy) {
            busy.put(connection, query);
        }
    }

    void noteIdle(CopyingVendor connection) {
        synchronized (busy) {
            busy.remove(connection);
            if (!interrupted.remove(connection)) {
                return;
            }
        }
        try {
            connection.recover();
        } catch (SQLException e) {
            LOG.debug("A connection has not recovered from a cancel", e);
        }
    }

    boolean hasAborted() {
        return aborted;
    }

    /** Unless it is {@code urgent}, the user's own connection is waited for as long as the vendor's driver would. */
    void stop(Readers readers, boolean urgent) {
        long start = System.nanoTime();
        for (long wait = GRACE_MILLIS; !aborted && !readers.awaitRelease(wait); wait = RECANCEL_MILLIS) {
            if ((urgent || !isOwn)
                    && System.nanoTime() - start > (isOwn ? OWN_PATIENCE_NANOS : READERS_PATIENCE_NANOS)) {
                aborted = true;
                readers.held()
                        .forEach(held ->
                                Threads.create("braid-abort", () -> abort(held)).start());
                readers.awaitRelease(TimeUnit.NANOSECONDS.toMillis(READERS_PATIENCE_NANOS));
            } else if (cancelling.compareAndSet(false, true)) {
                // A cancel needs a new connection, which can hang too.
                Threads.create("braid-cancel", this::cancel).start();
            }
        }
    }

    private void cancel() {
        boolean mayRepeat = true;
        synchronized (busy) {
            try {
                if (!busy.isEmpty()) {
                    interrupted.addAll(busy.keySet());
                    busy.keySet().iterator().next().interrupt(Map.copyOf(busy), factory);
                }
            } catch (SQLException e) {
                LOG.debug("Could not stop a query at the server", e);
                mayRepeat = !ConnectionFactory.isRefusedLogin(e);
            }
        }
        cancelling.set(!mayRepeat);
    }

    private static void abort(Vendor held) {
        try {
            held.connection().abort(Runnable::run);
        } catch (SQLException e) {
            LOG.debug("Could not abort a connection", e);
        }
    }
}
