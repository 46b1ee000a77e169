package io.braid.driver.exec;

import io.braid.driver.read.LiveRows;
import io.braid.driver.read.Read;
import io.braid.driver.read.Rows;
import io.braid.driver.source.Source;
import io.braid.driver.source.Watch;
import io.braid.driver.support.Resources;
import io.braid.driver.vendor.RemoteQuery;
import io.braid.rewriter.Declined;
import io.braid.rewriter.Planner;
import io.braid.rewriter.Query;
import io.braid.rewriter.Request;
import io.braid.rewriter.explain.PlanPrinter;
import io.braid.rewriter.plan.Decision;
import io.braid.rewriter.plan.Plan;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a statement on the connection's own source. */
public final class Execution implements Run {
    private static final Logger LOG = LoggerFactory.getLogger("io.braid.plan");

    private final Session session;
    private final Planner.Candidate candidate;
    private final RemoteQuery.Binder binder;
    private final Watch watch;
    private final Source source;
    private final Meters meters;
    private Request request;
    private Decision decision = Decision.FORWARD;
    private volatile Launch launch;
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
        this.launch = new Launch(session, source, this.binder, watch, meters);
    }

    /** Logs the plan of a statement that the fast path forwarded. */
    public static void logForward(Planner.Candidate candidate) {
        log(candidate, Decision.FORWARD);
    }

    @Override
    public @Nullable Output start() throws SQLException {
        try {
            Output output = switch (candidate.query().explain()) {
                case NO -> run();
                case PLAN -> explain();
                case ANALYZE -> analyze();
            };
            watch.check();
            watch.executed();
            Read read = launch.read();
            session.register(this, read != null && read.occupiesConnection());
            return output;
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, this);
            throw e;
        }
    }

    @Override
    public List<String> warnings() {
        return decision.warnings();
    }

    @Override
    public void cancel() throws SQLException {
        watch.cancel();
    }

    @Override
    public void finish(long rows) throws SQLException {
        Read read = launch.read();
        if (read != null) {
            read.finish();
            if (request.isOrdinary()) {
                session.planner().observe(candidate, decision.plan(), rows, read.bytes());
            }
        }
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    @Override
    public void close() throws SQLException {
        closed = true;
        // Another thread may still be planning or starting it.
        Resources.closeAll(List.<AutoCloseable>of(watch::cancel, this::release));
    }

    @Override
    public void release() throws SQLException {
        try {
            launch.close();
        } finally {
            session.forget(this);
        }
    }

    @Override
    public void drain() {
        Read read = launch.read();
        if (read != null) {
            read.drain();
        }
    }

    private @Nullable Output run() throws SQLException {
        Output output = planAndLaunch();
        log(candidate, decision);
        return output;
    }

    /** Each setback rules one way out, until a plan starts or the statement is forwarded. */
    private @Nullable Output planAndLaunch() throws SQLException {
        while (true) {
            decision = session.planner().plan(candidate, request, source.facts());
            if (decision.plan() instanceof Plan.Forward) {
                return null;
            }
            try {
                return launch.start(decision.plan(), request);
            } catch (Setback setback) {
                launch.close();
                launch = new Launch(session, source, binder, watch, meters);
                switch (setback.kind()) {
                    case NOT_IN_MEMORY -> request = request.notInMemory(setback.reason());
                    case REWRITE_FAILED -> request = request.notRewritten(setback.reason());
                    case NO_READERS -> {
                        if (!source.facts().refuseReaders(new Declined(setback.reason()))) {
                            throw new SQLException("Cannot start the query: " + setback.reason() + ".", "XX000");
                        }
                    }
                }
            }
        }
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
        Output output = planAndLaunch();
        Rows rows = output instanceof Output.Cursor cursor
                ? cursor.rows()
                : meters.measure(decision.plan(), new LiveRows(vendorResult(output), () -> null));
        while (rows.nextBatch() > 0) {
            watch.check();
        }
        List<String> lines = PlanPrinter.print(candidate.query(), decision, meters::describe);
        launch.close();
        launch = new Launch(session, source, binder, watch, meters);
        return PlanText.of(lines);
    }

    private ResultSet vendorResult(@Nullable Output output) throws SQLException {
        if (output instanceof Output.Whole scrollable) {
            return scrollable.result();
        }
        candidate.query().requireExactTranslation(binder::value);
        meters.connected(null);
        return launch.query(candidate.query().sql(), ResultSet.TYPE_FORWARD_ONLY, request.maxRows());
    }

    private static void log(Planner.Candidate candidate, Decision decision) {
        if (candidate.read() && LOG.isDebugEnabled()) {
            LOG.debug("{}", String.join("\n", PlanPrinter.print(candidate.query(), decision, plan -> List.of())));
        }
    }
}
