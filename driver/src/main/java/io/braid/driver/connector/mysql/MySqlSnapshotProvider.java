package io.braid.driver.connector.mysql;

import io.braid.driver.pool.Lease;
import io.braid.driver.pool.ReaderPool;
import io.braid.driver.spi.Addition;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.Gate;
import io.braid.driver.spi.JdbcMetadata;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.ReaderGroup;
import io.braid.driver.spi.Referee;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.SnapshotProvider;
import io.braid.driver.spi.Vendor;
import io.braid.driver.support.Resources;
import io.braid.driver.support.Threads;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.hint.SnapshotMode;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * MySQL connections that see the same data. There is no way to share a snapshot, so either the user's connection holds a read
 * lock on the tables for the moment in which each reader takes its own, or one reader is a {@link Referee}. None can join later.
 */
final class MySqlSnapshotProvider implements SnapshotProvider {
    private static final int LOCK_WAIT_SECONDS = 1;
    private static final long WRITE_TIMEOUT_SECONDS = 600;
    private static final long TEMPORARY_TABLE_BYTES = 256 << 20;

    private final MySqlSession session;
    private final JdbcMetadata metadata;
    private final ReaderPool pool;

    MySqlSnapshotProvider(MySqlSession session, JdbcMetadata metadata, ReaderPool pool) {
        this.session = session;
        this.metadata = metadata;
        this.pool = pool;
    }

    @Override
    public ReaderGroup own(Fetch.Cursor asked) throws SQLException, Declined {
        return own(Map.of(), asked);
    }

    /** The first row that is read takes the snapshot, and by then one statement has locked all the tables' definitions. */
    @Override
    public ReaderGroup ownWithSnapshot(List<Sql> queries, Fetch.Cursor asked) throws SQLException, Declined {
        ReaderGroup settings = own(asked);
        if (session.inTransaction() || !session.canHoldSnapshot()) {
            return settings;
        }
        ReaderGroup group = ReaderGroup.own(
                session.vendor(),
                settings.mayPause(),
                clean -> Resources.closeAll(List.<AutoCloseable>of(
                        () -> gate().execute(Addition.ENDING, "COMMIT AND NO CHAIN NO RELEASE"),
                        settings::releaseCleanly)));
        List<Sql> mentions = queries.stream()
                .distinct()
                .map(query -> Sql.format("EXISTS (%s\n)", metadata.forDescription(query)))
                .toList();
        try {
            if (!session.requiredIsolation().equals("REPEATABLE-READ")) {
                session.probe().prepare(Addition.BEGINNING, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
            }
            session.probe()
                    .prepare(
                            Addition.BEGINNING,
                            "START TRANSACTION"
                                    + session.dialect().readOnlyClause().replace(",", ""));
            if (mentions.size() > 1) {
                session.probe()
                        .ask(
                                Addition.DEFINITION,
                                new RemoteQuery(
                                        Sql.format("SELECT %s FROM DUAL WHERE 1 = 0", Sql.join(", ", mentions)),
                                        session.probe().bindings()),
                                Probe::text);
            }
        } catch (SQLException | Declined | RuntimeException e) {
            Resources.closeAfter(e, group::releaseCleanly);
            throw e;
        }
        return group;
    }

    @Override
    public AutoCloseable holdSnapshot(List<Sql> queries) throws SQLException, Declined {
        return ownWithSnapshot(queries, Fetch.Cursor.NONE)::releaseCleanly;
    }

    /**
     * The repeated ranges go into a temporary table, where lookups take ten times as long once it has moved to disk. MySQL then hashes them in its
     * join buffer, which it fills only as needed.
     */
    @Override
    public ReaderGroup ownFor(Plan.Rewrite rewrite, Fetch.Cursor asked) throws SQLException, Declined {
        Map<String, Long> floors = new HashMap<>(
                Map.of("tmp_table_size", TEMPORARY_TABLE_BYTES, "max_heap_table_size", TEMPORARY_TABLE_BYTES));
        if (session.dialect().explainsAsTree()) {
            floors.put("join_buffer_size", TEMPORARY_TABLE_BYTES);
        }
        return own(floors, asked);
    }

    /** Where no spool takes the rows while the program pauses, the server must wait for it. */
    private ReaderGroup own(Map<String, Long> floors, Fetch.Cursor asked) throws SQLException, Declined {
        Vendor vendor = session.vendor();
        Map<String, Long> settings = new HashMap<>(floors);
        boolean serverWaits =
                asked == Fetch.Cursor.STREAM || (asked == Fetch.Cursor.NONE && !(vendor instanceof CopyingVendor));
        if (serverWaits) {
            settings.put("net_write_timeout", WRITE_TIMEOUT_SECONDS);
        }
        boolean mayPause = session.mayPause(!serverWaits);
        if (settings.isEmpty()) {
            return ReaderGroup.own(vendor, mayPause, clean -> {});
        }
        String restore = session.restoring(settings.keySet());
        session.probe().prepare(Addition.SETTING, session.raising(settings));
        return ReaderGroup.own(vendor, mayPause, clean -> gate().undo(restore));
    }

    @Override
    public ReaderGroup readers(Split split, List<RemoteQuery> scans, int wanted) throws SQLException, Declined {
        MySqlSession.Imitation imitation = session.imitation()
                .and("net_write_timeout = " + WRITE_TIMEOUT_SECONDS + ", lock_wait_timeout = " + LOCK_WAIT_SECONDS
                        + ", group_concat_max_len = " + 2 * Referee.MOST_PART_BYTES);
        Referee.Checksums checksums = split.snapshot() == SnapshotMode.CHECKED
                ? checksums(scans.get(scans.size() - 1).sql())
                : null;
        List<Lease> leases = pool.reserve(wanted, session.spareConnections());

        try {
            List<ReaderGroup.Reader> members = ReaderGroup.enlistAll(
                    metadata.probe(),
                    leases,
                    split.order() == Split.Order.SORTED ? wanted : Math.min(2, wanted),
                    reader -> imitation.apply(reader.connection()));
            if (split.snapshot() == SnapshotMode.NONE || checksums != null) {
                begin(members, split);
            } else {
                beginUnderLock(members, split);
            }
            return new ReaderGroup(
                    members,
                    false,
                    session.mayPause(false),
                    Optional::empty,
                    checksums == null ? null : new Referee(members.get(0), checksums));
        } catch (SQLException | Declined | RuntimeException e) {
            leases.forEach(Lease::close);
            throw e;
        }
    }

    private Referee.Checksums checksums(Sql scan) throws SQLException, Declined {
        return new PartChecksums(
                metadata.describe(Sql.format("%s LIMIT 0", scan)), session.resultCharset(), (MySqlProtocol)
                        session.vendor());
    }

    private Gate gate() {
        return session.probe().gate();
    }

    private void beginUnderLock(List<ReaderGroup.Reader> members, Split split) throws SQLException, Declined {

        String restore = session.restoring(List.of("lock_wait_timeout"));
        // With aliases, as one table may be named in two ways.
        String tables = IntStream.range(0, split.tables().size())
                .mapToObj(i -> split.tables().get(i).name() + " AS t" + i + " READ")
                .collect(Collectors.joining(", "));
        session.probe().prepare(Addition.SETTING, "SET lock_wait_timeout = " + LOCK_WAIT_SECONDS);
        try {
            try {
                gate().execute(Addition.BEGINNING, "LOCK TABLES " + tables);
            } catch (SQLException e) {
                throw new Declined("the read lock for a shared snapshot was not granted ("
                        + metadata.probe().summary(e)
                        + "; it needs LOCK TABLES and no long writer, or set braid.snapshot=none)");
            }
            try {
                begin(members, split);
            } finally {
                unlock();
            }
        } finally {
            gate().execute(Addition.ENDING, restore);
        }
    }

    /** A cancel that was meant for an earlier statement can stop this one, and the lock must not outlast the read. */
    private void unlock() throws SQLException {
        try {
            gate().execute(Addition.ENDING, "UNLOCK TABLES");
        } catch (SQLException stopped) {
            Resources.closeAfter(stopped, () -> gate().execute(Addition.ENDING, "UNLOCK TABLES"));
            throw stopped;
        }
    }

    /** Starts each reader's snapshot, and touches the tables, so that an ALTER must wait for the reader. */
    private void begin(List<ReaderGroup.Reader> members, Split split) throws Declined {
        String touch = split.tables().stream()
                .map(table -> "SELECT 1 FROM " + table.name() + " WHERE 1 = 0")
                .collect(Collectors.joining(" UNION ALL "));
        try {
            Threads.runAll("braid-snapshot", members, member -> {
                Probe.execute(
                        member.vendor().connection(),
                        "START TRANSACTION WITH CONSISTENT SNAPSHOT"
                                + session.dialect().readOnlyClause());
                Probe.execute(member.vendor().connection(), touch);
            });
        } catch (SQLException e) {
            throw new Declined("a reader could not start (" + metadata.probe().summary(e) + ")");
        }
    }
}
