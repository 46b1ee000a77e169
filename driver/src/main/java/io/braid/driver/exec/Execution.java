package io.braid.driver.exec;

import static java.util.Objects.requireNonNull;

import io.braid.driver.read.CopiedRead;
import io.braid.driver.read.LiveRead;
import io.braid.driver.read.LiveRows;
import io.braid.driver.read.Read;
import io.braid.driver.read.Rows;
import io.braid.driver.source.Crew;
import io.braid.driver.source.Lanes;
import io.braid.driver.source.Source;
import io.braid.driver.source.Watch;
import io.braid.driver.support.Resources;
import io.braid.driver.vendor.RemoteQuery;
import io.braid.rewriter.Declined;
import io.braid.rewriter.Planner;
import io.braid.rewriter.Query;
import io.braid.rewriter.Request;
import io.braid.rewriter.Settings;
import io.braid.rewriter.explain.PlanPrinter;
import io.braid.rewriter.plan.Decision;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of one statement that the fast path did not forward. */
public final class Execution implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger("io.braid.plan");

    private final Session session;
    private final Planner.Candidate candidate;
    private final Request request;
    private final RemoteQuery.Binder binder;
    private final Watch watch;
    private final Source source;
    private final Meters meters;
    private final List<AutoCloseable> resources = new CopyOnWriteArrayList<>();
    private Decision decision = Decision.FORWARD;
    private volatile @Nullable Read read;
    private volatile boolean closed;

    public Execution(
            Session session,
            Planner.Candidate candidate,
            Request request,
            RemoteQuery.Binder binder,
            int timeoutSeconds) {
        this.session = session;
        this.candidate = candidate;
        this.request = request;
        this.binder = binder.frozen();
        this.watch = new Watch(timeoutSeconds, candidate.query().dialect());
        this.source = Source.of(session.user(), this.binder, watch);
        this.meters = new Meters(watch, candidate.query().explain() == Query.Explain.ANALYZE);
    }

    /** Logs the plan of a statement that the fast path forwarded. */
    public static void logForward(Planner.Candidate candidate) {
        log(candidate, Decision.FORWARD);
    }

    /** Plans the statement and starts it. Returns null if it is to be forwarded. */
    public @Nullable Output start() throws SQLException {
        try {
            Output output = switch (candidate.query().explain()) {
                case NO -> run();
                case PLAN -> explain();
                case ANALYZE -> analyze();
            };
            watch.check();
            watch.executed();
            return output;
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, this);
            throw e;
        }
    }

    public List<String> warnings() {
        return decision.warnings();
    }

    public void cancel() throws SQLException {
        watch.cancel();
    }

    /** Called when the last row has been read, so that the connections go back without waiting for a close. */
    public void finish(long rows) throws SQLException {
        Read running = read;
        if (running != null) {
            running.finish();
            if (request.maxRows() == 0) {
                session.planner().observe(candidate, decision.plan(), rows, running.bytes());
            }
        }
    }

    public boolean isClosed() {
        return closed;
    }

    @Override
    public void close() throws SQLException {
        closed = true;
        // Another thread may still be planning or starting it.
        Resources.closeAll(List.<AutoCloseable>of(watch::cancel, this::release));
    }

    /** Stops the reads and gives back all that they hold. */
    public void release() throws SQLException {
        try {
            List<AutoCloseable> owned = List.copyOf(resources);
            resources.clear();
            Resources.closeAll(owned);
        } finally {
            session.forget(this);
        }
    }

    void drain() {
        Read running = read;
        if (running != null) {
            running.drain();
        }
    }

    private @Nullable Output run() throws SQLException {
        Output output = planAndOpen();
        log(candidate, decision);
        return output;
    }

    private static void log(Planner.Candidate candidate, Decision decision) {
        if (candidate.read() && LOG.isDebugEnabled()) {
            LOG.debug("{}", String.join("\n", PlanPrinter.print(candidate.query(), decision, plan -> List.of())));
        }
    }

    /** Readers that the plan counts on may turn out not to be had. It is then made again without them. */
    private @Nullable Output planAndOpen() throws SQLException {
        while (true) {
            decision = session.planner().plan(candidate, request, source.facts());
            if (decision.plan() instanceof Plan.Forward) {
                return null;
            }
            try {
                return open(decision.plan());
            } catch (Declined declined) {
                release();
                if (!source.facts().refuseReaders(declined)) {
                    throw new SQLException("Cannot start the query: " + declined.reason() + ".", "XX000", declined);
                }
            }
        }
    }

    private Output open(Plan plan) throws SQLException, Declined {
        Assembler assembler = new Assembler(plan, meters, session.settings());
        ResultSet shape = assembler.shapeQuery() == null ? null : query(requireNonNull(assembler.shapeQuery()));
        if (shape != null) {
            // pgjdbc would otherwise look the types up when the connection is busy with the scans.
            for (int column = 1; column <= shape.getMetaData().getColumnCount(); column++) {
                shape.getMetaData().getColumnTypeName(column);
            }
        }
        Read started = startRead(assembler.scans());
        meters.connected(started);
        read = started;
        resources.add(0, started);
        session.register(this, started.occupiesConnection());
        Output output = assembler.assemble(started, shape, request.maxRows());
        if (started.occupiesConnection() && session.marks().isUnwrapped()) {
            started.drain();
        }
        return output;
    }

    private Read startRead(List<Plan.Scan> scans) throws SQLException, Declined {
        Split split = scans.get(scans.size() - 1).split();
        Settings settings = session.settings();
        Lanes lanes = source.lanes();
        if (lanes == null) {
            return LiveRead.open(split, session.user(), binder, watch, settings.readers());
        }
        if (split == null) {
            return new CopiedRead(scans, lanes.own(scans.size() > 1), 1, session.user(), binder, watch, settings);
        }
        int readers = Math.min(
                settings.readers(),
                split.hinted()
                        ? split.parts().size()
                        : Math.min(split.parts().size(), source.facts().usefulReaders()));
        Crew crew = lanes.readers(
                split,
                scans.stream().map(scan -> new RemoteQuery(scan.sql(), binder)).toList(),
                readers);
        return new CopiedRead(scans, crew, readers, session.user(), binder, watch, settings);
    }

    /** Runs a query on the user's connection, with the vendor's own result. */
    private ResultSet query(Sql sql) throws SQLException {
        RemoteQuery query = new RemoteQuery(sql, binder);
        Statement statement = query.open(session.connection());
        resources.add(statement);
        return watch.run(statement, () -> query.executeQuery(statement));
    }

    private Output explain() throws SQLException {
        decision = session.planner().plan(candidate, request, source.facts());
        return PlanText.of(PlanPrinter.print(candidate.query(), decision, plan -> List.of()));
    }

    private Output analyze() throws SQLException {
        if (!candidate.read()) {
            throw new SQLFeatureNotSupportedException(
                    "EXPLAIN ANALYZE FORMATTED runs queries only. Use EXPLAIN FORMATTED, or the source's own EXPLAIN.",
                    "0A000");
        }
        Output output = planAndOpen();
        Rows rows;
        if (output == null) {
            candidate.query().requireExactTranslation(binder::value);
            meters.connected(null);
            rows = meters.measure(
                    decision.plan(), new LiveRows(query(candidate.query().sql()), () -> null));
        } else {
            rows = output.rows();
        }
        while (rows.nextBatch() > 0) {
            watch.check();
        }
        List<String> lines = PlanPrinter.print(candidate.query(), decision, meters::describe);
        release();
        read = null;
        return PlanText.of(lines);
    }
}
