package io.braid.driver.source;

import io.braid.driver.pool.Lease;
import io.braid.driver.pool.ReaderPool;
import io.braid.driver.support.Resources;
import io.braid.driver.support.Threads;
import io.braid.driver.vendor.RemoteQuery;
import io.braid.driver.vendor.Vendor;
import io.braid.rewriter.Declined;
import io.braid.rewriter.hint.SnapshotMode;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * MySQL connections that see the same data. There is no way to share a snapshot, so the user's connection holds a read
 * lock on the tables for the moment in which each reader takes its own. None can join later.
 */
final class MySqlLanes implements Lanes {
    private static final int LOCK_WAIT_SECONDS = 1;
    private static final int READER_WRITE_TIMEOUT_SECONDS = 600;
    private static final long TEMPORARY_TABLE_BYTES = 256 << 20;
    private static final String BEGIN = "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY";

    private final MySqlSession session;
    private final SourceFacts facts;
    private final ReaderPool pool;

    MySqlLanes(MySqlSession session, SourceFacts facts, ReaderPool pool) {
        this.session = session;
        this.facts = facts;
        this.pool = pool;
    }

    @Override
    public Crew own() throws SQLException, Declined {
        return Crew.own(session.vendor(), session.mayPause(true), clean -> {});
    }

    /** The first row that is read takes the snapshot, and by then one statement has locked all the tables' definitions. */
    @Override
    public Crew ownWithSnapshot(List<Sql> queries) throws SQLException, Declined {
        if (session.inTransaction() || !session.canHoldSnapshot()) {
            return own();
        }
        Connection connection = session.vendor().connection();
        Crew crew = Crew.own(
                session.vendor(),
                session.mayPause(true),
                clean -> Probe.execute(connection, "COMMIT AND NO CHAIN NO RELEASE"));
        Probe.execute(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        Probe.execute(connection, "START TRANSACTION READ ONLY");
        List<Sql> mentions = queries.stream()
                .map(query -> Sql.format("EXISTS (%s\n)", query))
                .toList();
        try {
            facts.rows(Sql.format("SELECT %s FROM DUAL WHERE 1 = 0", Sql.join(", ", mentions)));
        } catch (SQLException | Declined | RuntimeException e) {
            Resources.closeAfter(e, crew::releaseCleanly);
            throw e;
        }
        return crew;
    }

    @Override
    public AutoCloseable holdSnapshot(List<Sql> queries) throws SQLException, Declined {
        return ownWithSnapshot(queries)::releaseCleanly;
    }

    /** The repeated ranges go into a temporary table, where lookups take ten times as long once it has moved to disk. */
    @Override
    public Crew ownFor(Plan.Rewrite rewrite) throws SQLException, Declined {
        Vendor vendor = session.vendor();
        boolean mayPause = session.mayPause(true);
        String restore = session.temporaryTableSizes(0);
        Probe.execute(vendor.connection(), session.temporaryTableSizes(TEMPORARY_TABLE_BYTES));
        return Crew.own(vendor, mayPause, clean -> Probe.execute(vendor.connection(), restore));
    }

    @Override
    public Crew readers(Split split, List<RemoteQuery> scans, int wanted) throws SQLException, Declined {
        MySqlSession.Login login = session.login();
        String settings = "SET " + session.assignments() + ", net_write_timeout = " + READER_WRITE_TIMEOUT_SECONDS
                + ", lock_wait_timeout = " + LOCK_WAIT_SECONDS;
        List<Lease> leases = pool.reserve(wanted, session.spareConnections());
        try {
            List<Crew.Lane> lanes = Crew.enlistAll(
                    leases,
                    split.order() == Split.Order.SORTED ? wanted : Math.min(2, wanted),
                    reader -> imitate(reader.connection(), login, settings));
            if (split.snapshot() == SnapshotMode.NONE) {
                begin(lanes, split);
            } else {
                beginUnderLock(lanes, split);
            }
            return new Crew(lanes, false, session.mayPause(false), Optional::empty);
        } catch (SQLException | Declined | RuntimeException e) {
            leases.forEach(Lease::close);
            throw e;
        }
    }

    private static void imitate(Connection reader, MySqlSession.Login login, String settings)
            throws SQLException, Declined {
        try (Statement statement = reader.createStatement()) {
            statement.execute("SET ROLE " + login.role());
            if (login.database() != null) {
                statement.execute("USE " + MySqlSession.quote(login.database()));
            }
            statement.execute(settings);
            // Under any other level the server ignores the request for a snapshot.
            statement.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
            String identity = Probe.text(statement.executeQuery("SELECT " + MySqlSession.IDENTITY))
                    .get(0)
                    .get(0);
            Declined.unless(
                    login.identity().equals(identity), "a reader reached another server or logged in as another user");
        }
    }

    private void beginUnderLock(List<Crew.Lane> lanes, Split split) throws SQLException, Declined {
        Connection user = session.vendor().connection();
        long usersWait = session.lockWaitSeconds();
        // With aliases, as one table may be named in two ways.
        String tables = IntStream.range(0, split.tables().size())
                .mapToObj(i -> split.tables().get(i).name() + " AS t" + i + " READ")
                .collect(Collectors.joining(", "));
        Probe.execute(user, "SET lock_wait_timeout = " + LOCK_WAIT_SECONDS);
        try {
            try {
                Probe.execute(user, "LOCK TABLES " + tables);
            } catch (SQLException e) {
                throw new Declined("the read lock for a shared snapshot was not granted (" + Probe.firstLine(e)
                        + "; it needs LOCK TABLES and no long writer, or set braid.snapshot=none)");
            }
            try {
                begin(lanes, split);
            } finally {
                Probe.execute(user, "UNLOCK TABLES");
            }
        } finally {
            Probe.execute(user, "SET lock_wait_timeout = " + usersWait);
        }
    }

    /** Starts each reader's snapshot, and touches the tables, so that an ALTER must wait for the reader. */
    private static void begin(List<Crew.Lane> lanes, Split split) throws Declined {
        String touch = split.tables().stream()
                .map(table -> "SELECT 1 FROM " + table.name() + " WHERE 1 = 0")
                .collect(Collectors.joining(" UNION ALL "));
        try {
            Threads.runAll("braid-snapshot", lanes, lane -> {
                Probe.execute(lane.vendor().connection(), BEGIN);
                Probe.execute(lane.vendor().connection(), touch);
            });
        } catch (SQLException e) {
            throw new Declined("a reader could not start (" + Probe.firstLine(e) + ")");
        }
    }
}
