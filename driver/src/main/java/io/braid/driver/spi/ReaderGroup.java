package io.braid.driver.spi;

import static java.util.Objects.requireNonNull;

import io.braid.driver.pool.Lease;
import io.braid.driver.support.Call;
import io.braid.driver.support.Threads;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The connections that read one result.
 *
 * @param mayPause whether they may wait for a slow caller; not if a timeout at the server would count that time
 * @param lateReaders gets more of them, where more can join late
 * @param referee one of the members, if they do not share a snapshot
 */
public record ReaderGroup(
        List<Reader> members,
        boolean isOwn,
        boolean mayPause,
        Supplier<Optional<LateReader>> lateReaders,
        @Nullable Referee referee) {
    /** A reader that does not answer in this time while it is being set up, or is asked a question, is given up on. */
    public static final int SETUP_TIMEOUT_MILLIS = 10_000;

    public ReaderGroup(
            List<Reader> members, boolean isOwn, boolean mayPause, Supplier<Optional<LateReader>> lateReaders) {
        this(members, isOwn, mayPause, lateReaders, null);
    }

    /** One connection. Releasing it ends its transaction. */
    public record Reader(Vendor vendor, Release release, Check check) {
        public Reader(Vendor vendor, Release release) {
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

        /** Starts a query, or gives its rows from elsewhere. */
        default RowStream open(Call<RowStream> query) throws SQLException {
            return query.call();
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
    public interface LateReader {
        Reader join() throws Declined;
    }

    /** Sets a reader up. */
    public interface Setup {
        void run(CopyingVendor reader) throws SQLException, Declined;
    }

    public static ReaderGroup own(Vendor vendor, boolean mayPause, Release release) {
        return new ReaderGroup(List.of(new Reader(vendor, release)), true, mayPause, Optional::empty);
    }

    public ReaderGroup checkedBy(Check check) {
        return new ReaderGroup(
                members.stream()
                        .map(member -> new Reader(member.vendor, member.release, check))
                        .toList(),
                isOwn,
                mayPause,
                lateReaders,
                referee);
    }

    public void releaseCleanly() throws SQLException {
        for (Reader member : members) {
            member.release.run(true);
        }
    }

    /** Borrows a reader and sets it up. If that fails, the lease is given up, and the query can do without it. */
    public static Reader enlist(Probe probe, Lease lease, Setup setup) throws Declined {
        boolean ready = false;
        try {
            Connection connection = lease.connection(true);
            CopyingVendor reader = CopyingVendor.of(connection)
                    .orElseThrow(() -> new Declined("a reader's driver differs from the connection's"));
            int usersTimeout = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, SETUP_TIMEOUT_MILLIS);
            try {
                lease.noteChanged();
                reader.becomeReader();
                setup.run(reader);
            } finally {
                if (!connection.isClosed()) {
                    connection.setNetworkTimeout(Runnable::run, usersTimeout);
                }
            }
            ready = true;
            return new Reader(reader, clean -> lease.close());
        } catch (SQLException e) {
            throw new Declined("a reader could not start (" + probe.summary(e) + ")");
        } finally {
            if (!ready) {
                lease.close();
            }
        }
    }

    /** Enlists all at once. Any that fail are left out, unless fewer than {@code needed} remain. */
    public static List<Reader> enlistAll(Probe probe, List<Lease> leases, int needed, Setup setup)
            throws SQLException, Declined {
        List<Reader> members = new CopyOnWriteArrayList<>();
        AtomicReference<Declined> failure = new AtomicReference<>(noFreeConnection());
        Threads.runAll("braid-connect", leases, lease -> {
            try {
                members.add(enlist(probe, lease, setup));
            } catch (Declined declined) {
                failure.set(declined);
            }
        });
        if (members.size() < needed) {
            leases.forEach(Lease::close);
            throw requireNonNull(failure.get());
        }
        return List.copyOf(members);
    }

    public static Declined noFreeConnection() {
        return new Declined("too few connections are free (raise braid.maxConnections, or the server's limit)");
    }
}
