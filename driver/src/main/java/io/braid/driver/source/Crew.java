package io.braid.driver.source;

import static java.util.Objects.requireNonNull;

import io.braid.driver.pool.Lease;
import io.braid.driver.support.Threads;
import io.braid.driver.vendor.CopyingVendor;
import io.braid.driver.vendor.RemoteQuery;
import io.braid.driver.vendor.Vendor;
import io.braid.rewriter.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/**
 * The connections that read one result.
 *
 * @param mayPause whether they may wait for a slow caller; not if a timeout at the server would count that time
 * @param recruiter gets more of them, where more can join late
 */
public record Crew(List<Lane> lanes, boolean isOwn, boolean mayPause, Supplier<Optional<Recruit>> recruiter) {
    // A reader that does not answer in this time while it is being set up is given up on.
    private static final int SETUP_TIMEOUT_MILLIS = 10_000;

    /** One connection. Releasing it ends its transaction. */
    public record Lane(Vendor vendor, Release release, Check check) {
        Lane(Vendor vendor, Release release) {
            this(vendor, release, new Check() {});
        }

        public CopyingVendor copier() {
            return (CopyingVendor) vendor;
        }
    }

    /** Keeps back the rows of a query whose tables are no longer those of the snapshot. */
    public interface Check {
        /** The text to run in the query's place. */
        default Sql guarded(Sql query) {
            return query;
        }

        /** Looks at a query that has just started, and throws if its rows must not be passed on. */
        default void started(RemoteQuery query) throws SQLException {}

        /** The error to report for one that the guarded text has raised. */
        default SQLException explain(SQLException failure) {
            return failure;
        }
    }

    /** Gives a connection back; {@code clean} is false if its query failed or was stopped. */
    public interface Release {
        void run(boolean clean) throws SQLException;
    }

    /** A connection that has been set aside, and that a reader's own thread brings into the snapshot. */
    public interface Recruit {
        Lane join() throws Declined;
    }

    /** Sets a reader up. */
    interface Setup {
        void run(CopyingVendor reader) throws SQLException, Declined;
    }

    static Crew own(Vendor vendor, boolean mayPause, Release release) {
        return new Crew(List.of(new Lane(vendor, release)), true, mayPause, Optional::empty);
    }

    Crew checkedBy(Check check) {
        return new Crew(
                lanes.stream()
                        .map(lane -> new Lane(lane.vendor, lane.release, check))
                        .toList(),
                isOwn,
                mayPause,
                recruiter);
    }

    public void releaseCleanly() throws SQLException {
        for (Lane lane : lanes) {
            lane.release.run(true);
        }
    }

    /** Borrows a reader and sets it up. If that fails, the lease is given up, and the query can do without it. */
    static Lane enlist(Lease lease, Setup setup) throws Declined {
        boolean ready = false;
        try {
            Connection connection = lease.connection(true);
            CopyingVendor reader = CopyingVendor.of(connection)
                    .orElseThrow(() -> new Declined("a reader's driver differs from the connection's"));
            int usersTimeout = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, SETUP_TIMEOUT_MILLIS);
            try {
                reader.becomeReader();
                setup.run(reader);
            } finally {
                if (!connection.isClosed()) {
                    connection.setNetworkTimeout(Runnable::run, usersTimeout);
                }
            }
            ready = true;
            return new Lane(reader, clean -> lease.close());
        } catch (SQLException e) {
            throw new Declined("a reader could not start (" + Probe.summary(e) + ")");
        } finally {
            if (!ready) {
                lease.close();
            }
        }
    }

    /** Enlists all at once. Any that fail are left out, unless fewer than {@code needed} remain. */
    static List<Lane> enlistAll(List<Lease> leases, int needed, Setup setup) throws SQLException, Declined {
        List<Lane> lanes = new CopyOnWriteArrayList<>();
        AtomicReference<Declined> failure = new AtomicReference<>(noFreeConnection());
        Threads.runAll("braid-connect", leases, lease -> {
            try {
                lanes.add(enlist(lease, setup));
            } catch (Declined declined) {
                failure.set(declined);
            }
        });
        if (lanes.size() < needed) {
            leases.forEach(Lease::close);
            throw requireNonNull(failure.get());
        }
        return List.copyOf(lanes);
    }

    static Declined noFreeConnection() {
        return new Declined("too few connections are free (raise braid.maxConnections, or the server's limit)");
    }
}
