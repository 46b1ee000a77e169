package io.braid.driver.connector.postgres;

import io.braid.driver.pool.Lease;
import io.braid.driver.pool.ReaderPool;
import io.braid.driver.spi.Addition;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.Gate;
import io.braid.driver.spi.JdbcMetadata;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.ReaderGroup;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.SnapshotProvider;
import io.braid.driver.spi.TableReloadedException;
import io.braid.driver.spi.Vendor;
import io.braid.driver.support.Resources;
import io.braid.rewriter.dialect.postgres.PostgresDialect;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.hint.SnapshotMode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL connections that share an exported snapshot. The first reader takes it, or takes over that of the user's
 * transaction, and exports it for the others; so readers can join late, and the user's connection stays free.
 */
final class PostgresSnapshotProvider implements SnapshotProvider {
    // A reader must not queue behind an ALTER that is itself waiting for us: the server sees no deadlock there.
    private static final String LOCK_WAIT = "100ms";
    private static final Map<String, String> NO_JIT = Map.of("jit", "off");

    private final PostgresSession session;
    private final JdbcMetadata metadata;
    private final ReaderPool pool;

    PostgresSnapshotProvider(PostgresSession session, JdbcMetadata metadata, ReaderPool pool) {
        this.session = session;
        this.metadata = metadata;
        this.pool = pool;
    }

    @Override
    public ReaderGroup own(Fetch.Cursor asked) throws SQLException, Declined {
        return own("", Map.of(), false);
    }

    /** The check's cost would have the server compile the query. */
    @Override
    public ReaderGroup ownWithSnapshot(List<Sql> queries, Fetch.Cursor asked)
            throws SQLException, Declined, TableReloadedException {
        ReaderGroup group = own(snapshotIsolation(), NO_JIT, false);
        try {
            PostgresSnapshot.pin(metadata, queries);
        } catch (SQLException | Declined | TableReloadedException | RuntimeException e) {
            Resources.closeAfter(e, () -> group.members().get(0).release().run(false));
            throw e;
        }
        return group.checkedBy(PostgresSnapshot.BEFORE_FIRST_ROW);
    }

    /** One that may fail is then run again as typed. */
    @Override
    public ReaderGroup ownFor(Plan.Rewrite rewrite, Fetch.Cursor asked) throws SQLException, Declined {
        return own("", settingsFor(rewrite), rewrite.mayFail());
    }

    /** With no savepoint, as the program's transaction would have to keep track of each one that has written. */
    @Override
    public ReaderGroup.Release ownForWrite(Plan.Rewrite rewrite) throws SQLException, Declined {
        Map<String, String> settings = settingsFor(rewrite);
        if (!session.inTransaction()) {
            return own("", settings, false).members().get(0).release();
        }
        String restore = assignments(session.current(settings.keySet()));
        gate().execute(Addition.SETTING, assignments(settings));
        return clean -> {
            if (session.vendor().transaction() == Vendor.Transaction.OPEN) {
                gate().undo(restore);
            }
        };
    }

    /** The planner expects far too many joined rows, which would have it compile the query for nothing. */
    private static Map<String, String> settingsFor(Plan.Rewrite rewrite) {
        return rewrite.avoidNestedLoops() ? Map.of("jit", "off", "enable_nestloop", "off") : NO_JIT;
    }

    private Gate gate() {
        return metadata.probe().gate();
    }

    @Override
    public AutoCloseable holdSnapshot(List<Sql> queries) throws SQLException, Declined, TableReloadedException {
        if (session.inTransaction()) {
            return () -> {};
        }
        ReaderGroup group = ownWithSnapshot(queries, Fetch.Cursor.NONE);
        return () -> Resources.closeAll(List.<AutoCloseable>of(
                () -> PostgresSnapshot.checkAtEnd(gate(), session.vendor().connection()), group::releaseCleanly));
    }

    private String snapshotIsolation() throws SQLException, Declined {
        return session.isolatesTransactions() ? "" : " ISOLATION LEVEL REPEATABLE READ";
    }

    /** {@code isolation} applies only if a transaction has to be begun. A query that {@code mayRunAgain} is kept from writing. */
    private ReaderGroup own(String isolation, Map<String, String> settings, boolean mayRunAgain)
            throws SQLException, Declined {
        Vendor vendor = session.vendor();
        Connection connection = vendor.connection();
        boolean mayPause = session.mayPause(true);
        String set = assignments(settings) + (mayRunAgain ? "; " + Fence.READ_ONLY : "");
        if (!session.inTransaction()) {
            begin("BEGIN" + isolation + set, "ROLLBACK");
            // Most versions of pgjdbc fetch by cursor only if they know of the transaction.
            session.marks().noteAutoCommitSuspended(true);
            connection.setAutoCommit(false);
            return ReaderGroup.own(
                    vendor,
                    mayPause,
                    clean -> Resources.closeAll(List.<AutoCloseable>of(
                            () -> gate().undo(clean ? "COMMIT" : "ROLLBACK"),
                            () -> connection.setAutoCommit(true),
                            () -> session.marks().noteAutoCommitSuspended(false))));
        }
        // Stopping a query is an error, which must not end the user's transaction.
        String undo = "ROLLBACK TO braid_read; RELEASE braid_read";
        // Rolling back would undo the settings too, but also close the cursor of a result that is still open.
        String keep = "RELEASE braid_read" + assignments(session.current(settings.keySet()));
        begin("SAVEPOINT braid_read" + set, undo);
        return ReaderGroup.own(vendor, mayPause, clean -> gate().undo(clean ? keep : undo));
    }

    private void begin(String statements, String undo) throws SQLException, Declined {
        try {
            gate().execute(Addition.BEGINNING, statements);
        } catch (SQLException e) {
            if (session.vendor().transaction() == Vendor.Transaction.FAILED) {
                Resources.closeAfter(e, () -> gate().undo(undo));
            }
            throw metadata.declineOrThrow(e);
        }
    }

    private static String assignments(Map<String, String> settings) {
        return settings.entrySet().stream()
                .map(setting -> "; SET LOCAL " + setting.getKey() + " = " + setting.getValue())
                .collect(Collectors.joining());
    }

    @Override
    public ReaderGroup readers(Split split, List<RemoteQuery> scans, int wanted) throws SQLException, Declined {
        AtomicInteger spare = new AtomicInteger(session.spareConnections());
        boolean allAtOnce = split.order() == Split.Order.SORTED;
        int needed = allAtOnce ? wanted : 1;
        List<Lease> leases = pool.reserve(needed, spare.getAndAdd(-needed));
        try {
            if (leases.size() < needed) {
                throw ReaderGroup.noFreeConnection();
            }
            boolean shares = split.snapshot() != SnapshotMode.NONE;
            Entrance entrance = new Entrance(split, scans, session.copyQuery(), session.identity());
            String users = shares && session.hasSnapshot()
                    ? gate().pass(
                                    Addition.SETTING,
                                    () -> export(session.vendor().connection()))
                    : null;
            AtomicReference<@Nullable String> exported = new AtomicReference<>();
            List<ReaderGroup.Reader> members = new ArrayList<>();
            members.add(ReaderGroup.enlist(metadata.probe(), leases.get(0), reader -> {
                exported.set(entrance.enter(reader, users));
                if (users != null) {
                    // The user's own query would read a table that was attached during their transaction.
                    KnownTables known = KnownTables.of(split);
                    for (RemoteQuery scan : scans) {
                        known.requireOnly(scan, reader.connection());
                    }
                }
            }));
            ReaderGroup.Setup join = reader -> entrance.enter(reader, shares ? exported.get() : null);
            members.addAll(ReaderGroup.enlistAll(metadata.probe(), leases.subList(1, needed), needed - 1, join));
            return new ReaderGroup(
                    members.stream().map(member -> checked(member, split)).toList(),
                    false,
                    session.mayPause(false),
                    () -> pool.reserve(1, spare.getAndDecrement()).stream()
                            .findFirst()
                            .map(lease -> () -> checked(ReaderGroup.enlist(metadata.probe(), lease, join), split)));
        } catch (SQLException | Declined | RuntimeException e) {
            leases.forEach(Lease::close);
            throw e;
        }
    }

    private static ReaderGroup.Reader checked(ReaderGroup.Reader member, Split split) {
        if (!split.mayGainTables()) {
            return member;
        }
        KnownTables known = KnownTables.of(split);
        CopyingVendor reader = member.copier();
        reader.streamByCursor();
        return new ReaderGroup.Reader(reader, member.release(), new ReaderGroup.Check() {
            @Override
            public void started(RemoteQuery part) throws SQLException {
                known.checkStarted(part, reader.connection());
            }
        });
    }

    static String export(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT pg_export_snapshot()")) {
            result.next();
            return result.getString(1);
        }
    }

    /** What a reader does before its first part, in one round trip. */
    private record Entrance(Split split, List<RemoteQuery> scans, String copySettings, String identity) {
        /** Takes a snapshot, locks the tables, checks that they are those of the plan, and exports the snapshot. */
        String enter(Vendor reader, @Nullable String snapshot) throws SQLException, Declined {
            List<Sql> steps =
                    new ArrayList<>(List.of(Sql.of("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")));
            if (snapshot != null) {
                steps.add(Sql.of("SET TRANSACTION SNAPSHOT " + PostgresDialect.string(snapshot)));
            }
            steps.add(Sql.of(copySettings));
            steps.add(Sql.of("SET LOCAL lock_timeout = '" + LOCK_WAIT + "'"));
            // Planning a query locks all that it reads, views and materialized views too, which LOCK cannot.
            scans.forEach(scan -> steps.add(Sql.format("EXPLAIN %s", scan.sql())));
            steps.add(Sql.of("SELECT " + PostgresSession.IDENTITY + ", pg_export_snapshot()"));
            split.tables().forEach(table -> steps.add(Sql.of(SystemCatalog.query(table.name()))));
            steps.add(Sql.of("SET LOCAL lock_timeout = 0"));

            RemoteQuery batch =
                    new RemoteQuery(Sql.join("; ", steps), scans.get(0).bindings());
            try (Statement statement = batch.open(reader.connection())) {
                batch.execute(statement);
                for (int step = 0; step < steps.size() - split.tables().size() - 2; step++) {
                    statement.getMoreResults();
                }
                List<@Nullable String> row =
                        Probe.text(statement.getResultSet()).get(0);
                Declined.unless(
                        identity.equals(row.get(0)), "a reader reached another server or logged in as another user");
                for (TableMetadata table : split.tables()) {
                    statement.getMoreResults();
                    Optional<String> now = SystemCatalog.read(table.name(), Probe.text(statement.getResultSet()))
                            .map(entry -> entry.metadata().identity());
                    Declined.unless(
                            now.equals(Optional.of(table.identity())),
                            table.name() + " is not the same table for a reader");
                }
                return String.valueOf(row.get(1));
            }
        }
    }
}
