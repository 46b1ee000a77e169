package io.braid.driver.exec;

import static java.util.Objects.requireNonNull;

import io.braid.driver.budget.Budget;
import io.braid.driver.read.CopiedRead;
import io.braid.driver.read.CursorRead;
import io.braid.driver.read.LiveRead;
import io.braid.driver.read.PieceRead;
import io.braid.driver.read.Read;
import io.braid.driver.read.ReadContext;
import io.braid.driver.source.Crew;
import io.braid.driver.source.Lanes;
import io.braid.driver.source.Reloaded;
import io.braid.driver.source.Source;
import io.braid.driver.support.Resources;
import io.braid.driver.vendor.RemoteQuery;
import io.braid.driver.vendor.Vendor;
import io.braid.rewriter.Declined;
import io.braid.rewriter.Fetch;
import io.braid.rewriter.Request;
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
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One attempt to carry out a plan. It owns the reads and the statements that it starts. */
final class Launch implements AutoCloseable {
    // The source's SQLStates for a text that it will not run, in this transaction or at all.
    private static final Pattern REFUSED = Pattern.compile("0A|25006|42");

    private final ReadContext context;
    private final Source source;
    private final Meters meters;
    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();
    private volatile @Nullable Read read;

    Launch(ReadContext context, Source source, Meters meters) {
        this.context = context;
        this.source = source;
        this.meters = meters;
    }

    /** The running scans, once there are any. */
    @Nullable
    Read read() {
        return read;
    }

    /** {@code memory} is for the ranges of a join. */
    Output start(Plan plan, Request request, Budget.Reservation memory) throws SQLException, Setback {
        Assembler assembler = new Assembler(plan, meters, context.settings());
        ResultSet shape = shape(assembler.shapeQuery());
        Plan.Rewrite rewrite = plan instanceof Plan.Rewrite found ? found : null;
        // A failure must come while the statement as typed can still take over.
        boolean mayFail = rewrite != null && rewrite.mayFail();
        try {
            if (rewrite != null
                    && (request.scrollable() || (mayFail && !context.user().copiesRows()))) {
                return readWhole(rewrite, shape, request);
            }
            Read started = plan instanceof Plan.Pieces pieces
                    ? PieceRead.open(pieces, context)
                    : startRead(
                            assembler.scans(),
                            rewrite,
                            plan instanceof Plan.Scan || rewrite != null ? request.maxRows() : 0);
            resources.push(started);
            read = started;
            meters.connected(started);
            // An unwrapped connection cannot be claimed.
            if (mayFail
                    || (started.occupiesConnection() && context.user().marks().isUnwrapped())) {
                started.complete();
            }
            return assembler.assemble(started, shape, request.maxRows(), memory);
        } catch (Declined declined) {
            throw new Setback(Setback.Kind.REFUSED, declined.reason());
        } catch (SQLException e) {
            String state = String.valueOf(e.getSQLState());
            if (mayFail && state.startsWith("22")) {
                throw new Setback(
                        Setback.Kind.REWRITE_FAILED,
                        "rewritten, it met a value that the statement as typed may spare (SQLState " + state + ")");
            }
            if (source.lanes() != null && REFUSED.matcher(state).lookingAt()) {
                throw new Setback(Setback.Kind.REFUSED, "the source refused what Braid sent (SQLState " + state + ")");
            }
            throw e;
        }
    }

    /** Runs a query on the user's connection, with the vendor's own result. */
    ResultSet query(Sql sql, int resultSetType, long maxRows) throws SQLException {
        RemoteQuery query = new RemoteQuery(sql, context.binder());
        Statement statement = query.open(context.user().connection(), resultSetType);
        resources.push(statement);
        // The connection may have a default.
        statement.setFetchSize(0);
        statement.setMaxRows((int) Math.min(maxRows, Integer.MAX_VALUE));
        return context.watch().run(statement, () -> query.executeQuery(statement));
    }

    @Override
    public void close() throws SQLException {
        Resources.closeAll(
                Stream.generate(resources::poll).takeWhile(Objects::nonNull).toList());
    }

    private @Nullable ResultSet shape(@Nullable Sql sql) throws SQLException, Setback {
        if (sql == null) {
            return null;
        }
        ResultSet shape;
        try {
            shape = query(source.facts().forDescription(sql), ResultSet.TYPE_FORWARD_ONLY, 0);
        } catch (SQLException e) {
            // In an aborted transaction, the statement as typed could not give its own error.
            Vendor vendor = context.user().vendor();
            if (vendor == null || vendor.transaction() == Vendor.Transaction.FAILED) {
                throw e;
            }
            throw new Setback(
                    Setback.Kind.REFUSED, source.facts().declineOrThrow(e).reason());
        }
        // pgjdbc would otherwise look the types up when the connection is busy with the scans.
        for (int column = 1; column <= shape.getMetaData().getColumnCount(); column++) {
            shape.getMetaData().getColumnTypeName(column);
        }
        return shape;
    }

    /** {@code maxRows} is 0 unless the scan's rows are the result's. */
    private Read startRead(List<Plan.Scan> scans, Plan.@Nullable Rewrite rewrite, long maxRows)
            throws SQLException, Declined, Setback {
        Split split = scans.get(scans.size() - 1).split();
        Lanes lanes = source.lanes();
        if (split == null && lanes != null) {
            return onOwnConnection(scans, rewrite, maxRows, lanes);
        }
        try {
            return split == null || lanes == null || !context.user().copiesRows()
                    ? LiveRead.open(split, context)
                    : onReaders(scans, split, lanes);
        } catch (Declined declined) {
            throw new Setback(Setback.Kind.NO_READERS, declined.reason());
        }
    }

    private Read onOwnConnection(List<Plan.Scan> scans, Plan.@Nullable Rewrite rewrite, long maxRows, Lanes lanes)
            throws SQLException, Declined, Setback {
        Fetch.Cursor asked = context.fetch().cursor();
        Crew crew = rewrite != null
                ? lanes.ownFor(rewrite, asked)
                : scans.size() == 1 ? lanes.own(asked) : withSnapshot(scans, lanes);
        boolean byVendorsCursor = asked == Fetch.Cursor.AT_SERVER && (rewrite == null || !rewrite.mayFail());
        return byVendorsCursor || !context.user().copiesRows()
                ? new CursorRead(crew, maxRows, context)
                : new CopiedRead(scans, crew, 1, context);
    }

    private Crew withSnapshot(List<Plan.Scan> scans, Lanes lanes) throws SQLException, Setback {
        try {
            return lanes.ownWithSnapshot(
                    scans.stream().map(Plan.Scan::sql).toList(), context.fetch().cursor());
        } catch (Declined declined) {
            throw new Setback(Setback.Kind.NO_SNAPSHOT, declined.reason());
        } catch (Reloaded reloaded) {
            throw new Setback(Setback.Kind.RELOADED, reloaded.reason());
        }
    }

    private Read onReaders(List<Plan.Scan> scans, Split split, Lanes lanes) throws SQLException, Declined {
        int readers = Math.min(
                Math.min(context.settings().readers(), split.parts().size()),
                split.hinted() ? Integer.MAX_VALUE : source.facts().usefulReaders());
        Crew crew = lanes.readers(
                split,
                scans.stream()
                        .map(scan -> new RemoteQuery(scan.sql(), context.binder()))
                        .toList(),
                readers);
        if (!crew.mayPause() && context.fetch().cursor() == Fetch.Cursor.AT_SERVER) {
            crew.releaseCleanly();
            throw new Declined("readers cannot wait for the program's cursor under the session's timeouts");
        }
        return new CopiedRead(scans, crew, readers, context);
    }

    /** Has the vendor's driver hold all the rows of a rewritten statement. */
    private Output readWhole(Plan.Rewrite rewrite, @Nullable ResultSet shape, Request request)
            throws SQLException, Declined {
        Crew.Release release = requireNonNull(source.lanes())
                .ownFor(rewrite, Fetch.Cursor.NONE)
                .lanes()
                .get(0)
                .release();
        meters.connected(null);
        ResultSet result;
        try {
            result = query(
                    rewrite.scan().sql(),
                    request.scrollable() ? ResultSet.TYPE_SCROLL_INSENSITIVE : ResultSet.TYPE_FORWARD_ONLY,
                    request.maxRows());
            context.warnings().add(result.getStatement().getWarnings());
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, () -> release.run(false));
            throw e;
        }
        release.run(true);
        return new Output.Whole(result, shape != null ? new RewrittenShape(shape, result) : result);
    }
}
