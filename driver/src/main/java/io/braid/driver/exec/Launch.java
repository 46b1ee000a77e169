package io.braid.driver.exec;

import static java.util.Objects.requireNonNull;

import io.braid.driver.read.CopiedRead;
import io.braid.driver.read.LiveRead;
import io.braid.driver.read.PieceRead;
import io.braid.driver.read.Read;
import io.braid.driver.source.Crew;
import io.braid.driver.source.Lanes;
import io.braid.driver.source.Source;
import io.braid.driver.source.Watch;
import io.braid.driver.support.Resources;
import io.braid.driver.vendor.RemoteQuery;
import io.braid.rewriter.Declined;
import io.braid.rewriter.Request;
import io.braid.rewriter.Settings;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One attempt to carry out a plan. It owns the reads and the statements that it starts. */
final class Launch implements AutoCloseable {
    private final Session session;
    private final Source source;
    private final RemoteQuery.Binder binder;
    private final Watch watch;
    private final Meters meters;
    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();
    private volatile @Nullable Read read;

    Launch(Session session, Source source, RemoteQuery.Binder binder, Watch watch, Meters meters) {
        this.session = session;
        this.source = source;
        this.binder = binder;
        this.watch = watch;
        this.meters = meters;
    }

    /** The running scans, once there are any. */
    @Nullable
    Read read() {
        return read;
    }

    Output start(Plan plan, Request request) throws SQLException, Setback {
        Assembler assembler = new Assembler(plan, meters, session.settings());
        ResultSet shape = shape(assembler.shapeQuery());
        Plan.Rewrite rewrite = plan instanceof Plan.Rewrite found ? found : null;
        try {
            if (rewrite != null && request.scrollable()) {
                return scroll(rewrite, shape, request.maxRows());
            }
            Read started = plan instanceof Plan.Pieces pieces
                    ? PieceRead.open(pieces, session.user(), binder, watch, session.settings())
                    : startRead(assembler.scans(), rewrite);
            resources.push(started);
            read = started;
            meters.connected(started);
            // A failure must come while the statement as typed can still take over; and an unwrapped connection cannot
            // be claimed.
            if ((rewrite != null && rewrite.mayFail())
                    || (started.occupiesConnection() && session.marks().isUnwrapped())) {
                started.complete();
            }
            return assembler.assemble(started, shape, request.maxRows());
        } catch (Declined declined) {
            throw new Setback(Setback.Kind.NO_READERS, declined.reason());
        } catch (SQLException e) {
            if (rewrite != null
                    && rewrite.mayFail()
                    && String.valueOf(e.getSQLState()).startsWith("22")) {
                throw new Setback(
                        Setback.Kind.REWRITE_FAILED,
                        "rewritten, it met a value that the statement as typed may spare (SQLState " + e.getSQLState()
                                + ")");
            }
            throw e;
        }
    }

    /** Runs a query on the user's connection, with the vendor's own result. */
    ResultSet query(Sql sql, int resultSetType, long maxRows) throws SQLException {
        RemoteQuery query = new RemoteQuery(sql, binder);
        Statement statement = query.open(session.connection(), resultSetType);
        resources.push(statement);
        statement.setMaxRows((int) Math.min(maxRows, Integer.MAX_VALUE));
        return watch.run(statement, () -> query.executeQuery(statement));
    }

    @Override
    public void close() throws SQLException {
        Resources.closeAll(
                Stream.generate(resources::poll).takeWhile(Objects::nonNull).toList());
    }

    private @Nullable ResultSet shape(@Nullable Sql sql) throws SQLException {
        if (sql == null) {
            return null;
        }
        ResultSet shape = query(sql, ResultSet.TYPE_FORWARD_ONLY, 0);
        // pgjdbc would otherwise look the types up when the connection is busy with the scans.
        for (int column = 1; column <= shape.getMetaData().getColumnCount(); column++) {
            shape.getMetaData().getColumnTypeName(column);
        }
        return shape;
    }

    private Read startRead(List<Plan.Scan> scans, Plan.@Nullable Rewrite rewrite)
            throws SQLException, Declined, Setback {
        Split split = scans.get(scans.size() - 1).split();
        Settings settings = session.settings();
        Lanes lanes = source.lanes();
        if (lanes == null) {
            return LiveRead.open(split, session.user(), binder, watch, settings.readers());
        }
        if (split == null) {
            return new CopiedRead(
                    scans,
                    rewrite != null ? lanes.ownFor(rewrite) : own(lanes, scans),
                    1,
                    session.user(),
                    binder,
                    watch,
                    settings);
        }
        int readers = Math.min(
                Math.min(settings.readers(), split.parts().size()),
                split.hinted() ? Integer.MAX_VALUE : source.facts().usefulReaders());
        Crew crew = lanes.readers(
                split,
                scans.stream().map(scan -> new RemoteQuery(scan.sql(), binder)).toList(),
                readers);
        return new CopiedRead(scans, crew, readers, session.user(), binder, watch, settings);
    }

    private static Crew own(Lanes lanes, List<Plan.Scan> scans) throws SQLException, Declined, Setback {
        if (scans.size() == 1) {
            return lanes.own();
        }
        try {
            return lanes.ownWithSnapshot(scans.stream().map(Plan.Scan::sql).toList());
        } catch (Declined declined) {
            throw new Setback(Setback.Kind.NOT_IN_MEMORY, declined.reason());
        }
    }

    private Output scroll(Plan.Rewrite rewrite, @Nullable ResultSet shape, long maxRows) throws SQLException, Declined {
        Crew.Release release =
                requireNonNull(source.lanes()).ownFor(rewrite).lanes().get(0).release();
        meters.connected(null);
        ResultSet result;
        try {
            result = query(rewrite.scan().sql(), ResultSet.TYPE_SCROLL_INSENSITIVE, maxRows);
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, () -> release.run(false));
            throw e;
        }
        release.run(true);
        return new Output.Whole(result, shape != null ? shape : result);
    }
}
