package io.braid.driver.engine;

import static java.util.Objects.requireNonNull;

import io.braid.driver.buffer.Budget;
import io.braid.driver.scan.CopiedRead;
import io.braid.driver.scan.CursorRead;
import io.braid.driver.scan.LiveRead;
import io.braid.driver.scan.PagedRows;
import io.braid.driver.scan.PieceRead;
import io.braid.driver.scan.Read;
import io.braid.driver.scan.ReadContext;
import io.braid.driver.spi.Addition;
import io.braid.driver.spi.CappedQuery;
import io.braid.driver.spi.ReaderGroup;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.RowStream;
import io.braid.driver.spi.SnapshotProvider;
import io.braid.driver.spi.Source;
import io.braid.driver.spi.TableReloadedException;
import io.braid.driver.spi.Vendor;
import io.braid.driver.support.Call;
import io.braid.driver.support.Closer;
import io.braid.driver.support.Resources;
import io.braid.driver.support.Threads;
import io.braid.rewriter.Planner;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.query.Feature;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One attempt to carry out a plan. It owns the reads and the statements that it starts. */
final class Launch extends Closer {
    // The source's SQLStates for a text that it will not run, in this transaction or at all.
    private static final Pattern REFUSED = Pattern.compile("0A|25006|42");

    private static final long UNEXAMINED_MILLIS = 20;

    private final ReadContext context;
    private final Source source;
    private final PlanMetrics metrics;

    private volatile @Nullable Read read;

    Launch(ReadContext context, Source source, PlanMetrics metrics) {
        this.context = context;
        this.source = source;
        this.metrics = metrics;
    }

    /** The running scans, once there are any. */
    @Nullable
    Read read() {
        return read;
    }

    /** {@code memory} is for the ranges of a join. */
    Output start(Plan plan, Request request, Budget.Reservation memory) throws SQLException {
        if (plan instanceof Plan.Aggregate aggregate) {
            return aggregate(aggregate, request, memory);
        }
        Assembler assembler = new Assembler(plan, metrics, context.settings());
        Description description = description(assembler.descriptionQuery());
        Plan.Rewrite rewrite = plan instanceof Plan.Rewrite found ? found : null;
        // A failure must come while the statement as typed can still take over.
        boolean mayFail = rewrite != null && rewrite.mayFail();
        try {
            if (rewrite != null
                    && (request.scrollable()
                            || !context.settings().allows(Feature.STREAMING)
                            || (mayFail && !context.user().copiesRows()))) {
                ReaderGroup own = requireNonNull(source.snapshots()).ownFor(rewrite, Fetch.Cursor.NONE);
                metrics.connected(null);
                ResultSet result = readWhole(rewrite.scan().sql(), own, request);
                Output whole = new Output.Whole(result);
                return description == null
                        ? whole
                        : whole.describedAs(new RewrittenDescription(description, whole.description()));
            }
            Read started = plan instanceof Plan.Pieces pieces
                    ? PieceRead.open(pieces, source.metadata(), context)
                    : startRead(
                            assembler.scans(),
                            plan,
                            plan instanceof Plan.Scan || rewrite != null ? request.maxRows() : 0,
                            mayFail);
            add(started);
            read = started;
            metrics.connected(started);
            // An unwrapped connection cannot be claimed.
            if (mayFail
                    || (started.occupiesConnection() && context.user().marks().isUnwrapped())) {
                started.complete();
            }
            return assembler.assemble(started, description, request.maxRows(), memory);
        } catch (Declined declined) {
            throw new ReplanException(ReplanException.Kind.REFUSED, declined.reason());
        } catch (SQLException e) {
            String state = String.valueOf(e.getSQLState());
            if (mayFail && state.startsWith("22")) {
                throw new ReplanException(
                        ReplanException.Kind.REWRITE_FAILED,
                        "rewritten, it met a value that the statement as typed may spare (SQLState " + state + ")");
            }
            if (source.snapshots() != null && REFUSED.matcher(state).lookingAt()) {
                throw new ReplanException(
                        ReplanException.Kind.REFUSED, "the source refused what Braid sent (SQLState " + state + ")");
            }
            throw e;
        }
    }

    /** No row reaches the program before the source has finished, so whatever goes wrong until then leaves the other ways open. */
    private Output aggregate(Plan.Aggregate plan, Request request, Budget.Reservation memory) throws SQLException {
        Assembler assembler = new Assembler(plan.join(), metrics, context.settings());
        Description description = requireNonNull(description(assembler.descriptionQuery()));
        try {
            Read inputs = add(startRead(assembler.scans(), plan, 0, true));
            read = inputs;
            metrics.connected(inputs);
            Sql finishing = plan.finish().from(assembler.groups(plan, inputs, memory, context.scope()));
            inputs.finish();
            read = null;
            memory.hold(0);
            ReaderGroup own = requireNonNull(source.snapshots()).own(Fetch.Cursor.NONE);
            ResultSet result = readWhole(finishing, own, request);
            return new Output.Whole(result, RewrittenDescription.ofGroups(description, Description.of(result)));
        } catch (Declined declined) {
            throw new ReplanException(ReplanException.Kind.NOT_GROUPED, declined.reason());
        } catch (ReplanException replan) {
            throw replan.kind() == ReplanException.Kind.NO_READERS
                    ? replan
                    : new ReplanException(ReplanException.Kind.NOT_GROUPED, replan.reason());
        } catch (SQLException e) {
            String state = String.valueOf(e.getSQLState());
            if (state.startsWith("22") || REFUSED.matcher(state).lookingAt()) {
                throw new ReplanException(
                        ReplanException.Kind.NOT_GROUPED,
                        "it met an error that the statement as typed may spare (SQLState " + state + ")");
            }
            throw e;
        }
    }

    /** Reads the rest of a query that has started on the user's connection. It is examined while the rows come in. */
    Output resume(Plan.Scan scan, RowStream rows, CappedQuery query, Examination examination) throws SQLException {
        ReaderGroup group = ReaderGroup.own(requireNonNull(context.user().vendor()), true, clean -> {})
                .checkedBy(new ReaderGroup.Check() {
                    @Override
                    public RowStream open(Call<RowStream> query) {
                        return rows;
                    }
                });
        CopiedRead started = CopiedRead.resuming(scan, group, context);
        add(started);
        read = started;
        metrics.connected(started);
        CappedRuns.Findings found =
                query.caps().trial() == null ? examine(started, examination) : finishTrial(started, query);
        if (found.effects() == Planner.Effects.NONE) {
            started.noteHarmless();
        }
        if (found.gainsFromParts() && started.occupiesConnection()) {
            throw new ReplanException(ReplanException.Kind.GAINS_FROM_PARTS, "the link holds one connection back");
        }
        if (found.effects() == Planner.Effects.POSSIBLE
                || context.user().marks().isUnwrapped()) {
            started.complete();
        } else if (!found.mayPause() || context.scope().hasTimeout()) {
            // A timeout at the server would count the caller's pauses.
            started.drain(0);
        }
        return Output.Cursor.of(
                metrics.measure(scan, started.rows(scan).get(0)), Description.of(started.description(scan)));
    }

    /** Asks a reader about a query that is running. */
    interface Examination {
        CappedRuns.Findings of(BooleanSupplier isRunning) throws SQLException;
    }

    /** Nothing need be known of a query that ends first, as one that is only just large does. */
    private CappedRuns.Findings examine(CopiedRead started, Examination examination) throws SQLException {
        if (started.awaitEnd(new CompletableFuture<>(), UNEXAMINED_MILLIS)) {
            return CappedRuns.Findings.NONE;
        }
        CompletableFuture<CappedRuns.Findings> findings =
                Threads.async(Threads.executor("braid-examine"), () -> examination.of(started::occupiesConnection));
        while (!findings.isDone()) {
            if (started.awaitEnd(findings, Run.DRAIN_MILLIS)) {
                return CappedRuns.Findings.NONE;
            }
            context.scope().check();
        }
        return Threads.join(findings);
    }

    /** That a result is large does not show that its join is quick, so a trial's cap on time still holds. */
    private CappedRuns.Findings finishTrial(CopiedRead started, CappedQuery query) throws SQLException {
        started.noteHarmless();
        while (!query.isPouring() && !started.drain(Math.min(Run.DRAIN_MILLIS, millis(query.secondsLeft())))) {
            context.scope().check();
            query.progress().noteBytes(started.volume().bytes());
            if (query.secondsLeft() < 0 && !query.isPouring()) {
                throw new ReplanException(ReplanException.Kind.TOO_SLOW, "as typed, it was slow");
            }
        }
        if (!query.isPouring()) {
            started.complete();
        }
        return CappedRuns.Findings.NONE;
    }

    private static long millis(double seconds) {
        return (long) (1e3 * Math.max(0, seconds)) + 1;
    }

    /** Gives the rows of a query that has ended. */
    Output resume(Plan.Scan scan, CappedQuery.Spooled spooled) throws SQLException {
        add(spooled.pages());
        metrics.connected(null);
        context.warnings().add(spooled.warnings());
        Connection user = context.user().connection();
        return Output.Cursor.of(
                metrics.measure(
                        scan,
                        new PagedRows(() -> spooled.pages().takeNow(CappedQuery.Spooled.JOBS), spooled.format(), user)),
                Description.of(spooled.format().decoder(user).row()));
    }

    /** A statement for a query on the user's connection, with the vendor's own result. */
    Statement open(RemoteQuery query, Request request, int fetchSize) throws SQLException {
        Statement statement = query.open(
                context.user().connection(),
                request.scrollable() ? ResultSet.TYPE_SCROLL_INSENSITIVE : ResultSet.TYPE_FORWARD_ONLY);
        add(statement);
        // Even 0 is set, as the connection may have a default.
        statement.setFetchSize(fetchSize);
        statement.setMaxRows((int) Math.min(request.maxRows(), Integer.MAX_VALUE));
        return statement;
    }

    private ResultSet query(RemoteQuery query, Request request) throws SQLException {
        Statement statement = open(query, request, 0);
        return context.scope().run(statement, () -> query.executeQuery(statement));
    }

    private @Nullable Description description(@Nullable Sql sql) throws SQLException {
        if (sql == null) {
            return null;
        }
        RemoteQuery query = new RemoteQuery(source.metadata().forDescription(sql), context.bindings());
        try {
            return context.user().gate().pass(Addition.DEFINITION, () -> {
                ResultSet description = query(query, Request.ORDINARY);
                if (context.user().vendor() == null) {
                    return Description.keptFrom(description);
                }
                // pgjdbc would otherwise look the types up when the connection is busy with the scans.
                for (int column = 1; column <= description.getMetaData().getColumnCount(); column++) {
                    description.getMetaData().getColumnTypeName(column);
                }
                return Description.of(description);
            });
        } catch (SQLException e) {
            // In an aborted transaction, the statement as typed could not give its own error.
            Vendor vendor = context.user().vendor();
            if (vendor == null || vendor.transaction() == Vendor.Transaction.FAILED) {
                throw e;
            }
            throw new ReplanException(
                    ReplanException.Kind.REFUSED,
                    source.metadata().declineOrThrow(e).reason());
        }
    }

    /** {@code maxRows} is 0 unless the scan's rows are the result's. A read that {@code runsAhead} does not wait for the program's cursor. */
    private Read startRead(List<Plan.Scan> scans, Plan plan, long maxRows, boolean runsAhead)
            throws SQLException, Declined {
        Split split = scans.get(scans.size() - 1).split();
        SnapshotProvider snapshots = source.snapshots();
        if (split == null && snapshots != null) {
            return onOwnConnection(scans, plan, maxRows, runsAhead, snapshots);
        }
        try {
            return split == null || snapshots == null || !context.user().copiesRows()
                    ? LiveRead.open(split, context)
                    : onReaders(scans, split, snapshots);
        } catch (Declined declined) {
            throw new ReplanException(ReplanException.Kind.NO_READERS, declined.reason());
        }
    }

    private Read onOwnConnection(
            List<Plan.Scan> scans, Plan plan, long maxRows, boolean runsAhead, SnapshotProvider snapshots)
            throws SQLException, Declined {
        Fetch.Cursor asked = context.fetch().cursor();
        ReaderGroup group;
        if (plan instanceof Plan.Rewrite rewrite) {
            group = snapshots.ownFor(rewrite, asked);
        } else {
            group = scans.size() == 1 ? snapshots.own(asked) : withSnapshot(scans, snapshots);
        }
        boolean byVendorsCursor = asked == Fetch.Cursor.AT_SERVER && !runsAhead;
        return byVendorsCursor || !context.user().copiesRows()
                ? new CursorRead(group, maxRows, context)
                : new CopiedRead(scans, group, 1, context);
    }

    private ReaderGroup withSnapshot(List<Plan.Scan> scans, SnapshotProvider snapshots) throws SQLException {
        try {
            return snapshots.ownWithSnapshot(
                    scans.stream().map(Plan.Scan::sql).toList(), context.fetch().cursor());
        } catch (Declined declined) {
            throw new ReplanException(ReplanException.Kind.NO_SNAPSHOT, declined.reason());
        } catch (TableReloadedException reloaded) {
            throw new ReplanException(ReplanException.Kind.RELOADED, reloaded.reason());
        }
    }

    private Read onReaders(List<Plan.Scan> scans, Split split, SnapshotProvider snapshots)
            throws SQLException, Declined {
        int readers = Math.min(
                Math.min(context.settings().readers(), split.parts().size()),
                split.hinted() ? Integer.MAX_VALUE : source.metadata().usefulReaders());
        ReaderGroup group = snapshots.readers(
                split,
                scans.stream()
                        .map(scan -> new RemoteQuery(scan.sql(), context.bindings()))
                        .toList(),
                readers);
        if (!group.mayPause() && context.fetch().cursor() == Fetch.Cursor.AT_SERVER) {
            group.releaseCleanly();
            throw new Declined("readers cannot wait for the program's cursor under the session's timeouts");
        }
        return new CopiedRead(scans, group, readers, context);
    }

    /** Has the vendor's driver hold all the rows of a statement that Braid has written. */
    private ResultSet readWhole(Sql sql, ReaderGroup own, Request request) throws SQLException {
        ReaderGroup.Release release = own.members().get(0).release();
        ResultSet result;
        try {
            result = query(context.query(sql), request);
            context.warnings().add(result.getStatement().getWarnings());
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, () -> release.run(false));
            throw e;
        }
        release.run(true);
        return result;
    }
}
