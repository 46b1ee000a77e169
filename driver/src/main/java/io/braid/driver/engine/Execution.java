package io.braid.driver.engine;

import io.braid.driver.config.PlanClock;
import io.braid.driver.scan.Read;
import io.braid.driver.scan.ReadContext;
import io.braid.driver.scan.Rows;
import io.braid.driver.spi.CappedQuery;
import io.braid.driver.spi.Progress;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Volume;
import io.braid.driver.support.Call;
import io.braid.driver.support.LostConnections;
import io.braid.driver.support.Warnings;
import io.braid.rewriter.Planner;
import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.plan.Decision;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Summary;
import io.braid.rewriter.plan.explain.PlanPrinter;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.sql.SqlState;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a statement on the connection's own source. */
public final class Execution extends ReplanningRun {
    private static final Logger LOG = LoggerFactory.getLogger("io.braid.plan");

    private final Planner.Candidate candidate;
    private final ReadContext context;

    private final PlanMetrics metrics;
    private final Attempts attempts;
    private final PlanClock.Stopwatch time;
    // Whether its failure has yet to abort the transaction in which it began.
    private final AtomicBoolean answersToTransaction = new AtomicBoolean();

    private final AtomicReference<@Nullable Consumer<Volume>> tally = new AtomicReference<>();
    // The whole result's, where that has been counted without a read.
    private volatile @Nullable Volume counted;
    private volatile long rowsGiven = -1;

    public Execution(
            Session session,
            Planner.Candidate candidate,
            Request request,
            RemoteQuery.Bindings bindings,
            int timeoutSeconds) {
        super(session, session.user().scope(timeoutSeconds));
        this.candidate = candidate;
        this.time = session.clock().start();
        this.context = new ReadContext(
                session.user(),
                bindings.frozen(),
                scope,
                session.settings(),
                request.fetch(),
                new Warnings(),
                candidate.query().comments());
        this.metrics = new PlanMetrics(scope, candidate.query().explain() == Query.Explain.ANALYZE);
        this.attempts = new Attempts(session.planner(), candidate, request, context, metrics);
    }

    /** Logs the plan of a statement that the fast path forwarded. */
    static void logForward(Planner.Candidate candidate) {
        if (candidate.read() && LOG.isDebugEnabled()) {
            log(PlanPrinter.print(candidate.query(), Decision.FORWARD, plan -> List.of()));
        }
    }

    @Override
    public Optional<Output> start() throws SQLException {
        return start(() -> switch (candidate.query().explain()) {
            case NO -> logged(attempts.start());
            case PLAN, ANALYZE -> Optional.of(explain());
        });
    }

    /** As {@link #start}, for a query that no statement of the program's can take over. If it is to be forwarded, that is done here. */
    public Output startOrForward() throws SQLException {
        return session.exclusively(() -> start(() -> Optional.of(
                        candidate.query().explain() == Query.Explain.NO ? logged(runOrForward()) : explain()))
                .orElseThrow());
    }

    /** Takes over the rows of a forwarded query that has turned out large. Empty if it has been stopped, and is to be forwarded once more. */
    Optional<Output> resume(CappedQuery.Large large, CappedQuery query) throws SQLException {
        AtomicBoolean isFirst = new AtomicBoolean(true);
        return start(() -> logged(isFirst.getAndSet(false) ? Optional.of(takeOver(large, query)) : attempts.start()));
    }

    /** Has this told, once, how much it has read from its server. */
    public void tallyIn(Consumer<Volume> counter) {
        tally.set(counter);
    }

    private Output takeOver(CappedQuery.Large large, CappedQuery query) throws SQLException {
        counted = large instanceof CappedQuery.Spooled spooled ? spooled.volume() : null;
        return attempts.resume(large, query, session.cappedRuns());
    }

    private Optional<Output> start(Call<Optional<Output>> way) throws SQLException {
        return untilStarted(() -> {
            answersToTransaction.set(session.transaction().isAtStake());
            Optional<Output> output = way.call();
            scope.check();
            scope.executed();
            Read read = read();
            session.register(this, read != null && read.occupiesConnection());
            if (counted != null) {
                tally();
            }
            return output;
        });
    }

    @Override
    protected boolean recoversFrom(SQLException failure) throws SQLException {
        if (failure instanceof ReplanException replan) {
            attempts.ruleOut(replan);
            return true;
        }
        noteFailure(failure);
        return false;
    }

    /** Waits until all the rows are in hand and the connection is free. Throws any failure among them. */
    public void complete() throws SQLException {
        Read read = read();
        while (read != null && !read.drain(Run.DRAIN_MILLIS)) {
            scope.check();
        }
        SQLException failure = read == null ? null : read.failure();
        if (failure != null) {
            throw failure;
        }
        session.vacate(this);
    }

    @Override
    public Summary summary() {
        return Summary.of(attempts.decision());
    }

    @Override
    public Caps caps() {
        return attempts.decision().caps();
    }

    @Override
    public List<String> warnings() {
        return attempts.decision().warnings();
    }

    @Override
    public Warnings serverWarnings() {
        return context.warnings();
    }

    @Override
    public void finish(long rows) throws SQLException {
        Read read = read();
        // A limit may have been met short of a row that fails.
        answersToTransaction.set(false);
        rowsGiven = rows;
        tally();
        if (read != null) {
            read.finish();
            if (attempts.request().isOrdinary()) {
                session.planner()
                        .observe(
                                candidate,
                                attempts.decision(),
                                rows,
                                read.volume().bytes(),
                                time.seconds());
            }
        }
    }

    @Override
    public boolean endedAtServer() {
        Plan plan = attempts.decision().plan();
        Read read = read();
        boolean isOneQuery = plan instanceof Plan.Forward
                || plan instanceof Plan.Rewrite
                || plan instanceof Plan.Aggregate
                || (plan instanceof Plan.Scan scan && scan.pushed() == null);
        return isOneQuery && candidate.query().explain() == Query.Explain.NO && (read == null || !read.wasCutShort());
    }

    @Override
    public OptionalLong rowCount() {
        Volume whole = counted;
        Read read = read();
        Plan plan = attempts.decision().plan();
        if (rowsGiven >= 0 || whole != null) {
            return OptionalLong.of(whole != null ? whole.rows() : rowsGiven);
        }
        if (read == null || !(plan instanceof Plan.Scan || plan instanceof Plan.Merge)) {
            return OptionalLong.empty();
        }
        while (!isClosed() && !drain(Run.DRAIN_MILLIS)) {
            // The vendor's driver would have had all the rows by now.
        }
        return read.wasCutShort() || read.volume().bytes() == 0
                ? OptionalLong.empty()
                : OptionalLong.of(read.volume().rows());
    }

    @Override
    public SQLException forProgram(SQLException failure) {
        Read read = read();
        return read != null && read.hasReaders() && LostConnections.isLoss(failure) && session.isAlive()
                ? LostConnections.ofReader(failure)
                : failure;
    }

    @Override
    public void release() throws SQLException {
        try {
            attempts.close();
        } finally {
            tally();
            noteUnseenFailure();
            session.forget(this);
            session.settleTransaction();
        }
    }

    /** DDL would wait for the readers' locks. And a write must not be committed after a query that the vendor would have failed. */
    @Override
    public boolean mustEndBefore(Effect effect) {
        return switch (effect) {
            case QUERY, ROLLBACK -> false;
            case WRITE -> !isCursor();
            case COMMIT -> !isCursor() && answersToTransaction.get();
            case ANY -> true;
        };
    }

    @Override
    public boolean drain(long millis) {
        Read read = read();
        if (read != null && !read.drain(millis)) {
            return false;
        }
        noteUnseenFailure();
        session.vacate(this);
        return true;
    }

    @Override
    public void whenDrained(Runnable action) {
        Read read = read();
        if (read == null) {
            action.run();
        } else {
            read.whenDrained(action);
        }
    }

    @Override
    public void noteTransactionEnd() {
        answersToTransaction.set(false);
        Read read = read();
        if (read != null) {
            read.noteTransactionEnd();
        }
    }

    @Override
    public void noteFailure(SQLException failure) {
        if (answersToTransaction.getAndSet(false)) {
            session.transaction().noteFailure(failure, true);
        }
        session.transaction().noteSeen(failure);
    }

    /** The vendor's driver would have met it before the first row, unless it had a cursor. */
    private void noteUnseenFailure() {
        Read read = read();
        SQLException failure = read == null || isCursor() ? null : read.failure();
        if (failure != null && answersToTransaction.getAndSet(false)) {
            session.transaction().noteFailure(failure, false);
        }
    }

    private void tally() {
        Consumer<Volume> counter = tally.getAndSet(null);
        if (counter != null) {
            Read read = read();
            Volume volume = Objects.requireNonNullElse(counted, read != null ? read.volume() : Volume.NONE);
            counter.accept(new Volume(Math.max(volume.rows(), rowsGiven), volume.bytes()));
        }
    }

    private boolean isCursor() {
        return context.fetch().cursor() != Fetch.Cursor.NONE;
    }

    private @Nullable Read read() {
        return attempts.launch().read();
    }

    private Output runOrForward() throws SQLException {
        session.planner().expectSmall(candidate);
        Optional<Caps> known =
                attempts.request().mayBeCapped() ? session.planner().knownCaps(candidate) : Optional.empty();
        return known.isEmpty() ? planOrForward() : forward(known.get());
    }

    private Output planOrForward() throws SQLException {
        Optional<Output> started = attempts.start();
        return started.isPresent() ? started.get() : forward(caps());
    }

    /** Runs the query as typed, on a statement of Braid's own. */
    private Output forward(Caps caps) throws SQLException {
        Query query = candidate.query();
        query.requireExactTranslation(context.bindings()::value);
        metrics.connected(null);
        RemoteQuery remote = context.query(query.sql());
        int fetchSize = query.isGenerated() && caps.isNone() ? query.dialect().defaultFetchSize() : 0;
        Statement statement = attempts.launch().open(remote, attempts.request(), fetchSize);
        Call<ResultSet> asTyped = () -> scope.run(statement, () -> remote.executeQuery(statement));
        CappedQuery capped = new CappedQuery(
                query,
                caps,
                statement,
                asTyped,
                context.bindings(),
                scope,
                session.settings(),
                new Progress(session.clock()));
        CappedQuery.Outcome outcome = session.cappedRuns().run(candidate, capped);
        if (outcome instanceof CappedQuery.Whole whole) {
            Statement owner = attempts.launch().add(Objects.requireNonNullElse(whole.substitute(), statement));
            counted = whole.volume();
            if (!query.isGenerated()) {
                context.warnings().add(owner.getWarnings());
            }
            return new Output.Whole(whole.result());
        }
        if (outcome instanceof CappedQuery.Large large) {
            return takeOver(large, capped);
        }
        attempts.noteGivenUp((CappedQuery.GivenUp) outcome, caps);
        return planOrForward();
    }

    private Output explain() throws SQLException {
        return candidate.query().explain() == Query.Explain.ANALYZE
                ? analyze()
                : PlanText.of(PlanPrinter.print(candidate.query(), attempts.plan(), plan -> List.of()));
    }

    private <T> T logged(T output) {
        if (candidate.read() && LOG.isDebugEnabled()) {
            // A part of a statement across databases has the parameters and the join keys in its text.
            log(
                    attempts.request().streamsAll() || candidate.query().isGenerated()
                            ? PlanPrinter.outline(candidate.query(), attempts.decision())
                            : PlanPrinter.print(candidate.query(), attempts.decision(), plan -> List.of()));
        }
        return output;
    }

    private Output analyze() throws SQLException {
        if (!candidate.read()) {
            throw new SQLFeatureNotSupportedException(
                    "EXPLAIN ANALYZE FORMATTED runs queries only. Use EXPLAIN FORMATTED, or the source's own EXPLAIN.",
                    SqlState.FEATURE_NOT_SUPPORTED.code());
        }
        Output output = planOrForward();
        Rows rows = output instanceof Output.Cursor cursor
                ? cursor.rows()
                : metrics.measure(attempts.decision().plan(), output.rows());
        while (rows.nextBatch() > 0) {
            scope.check();
        }
        List<String> lines = PlanPrinter.print(candidate.query(), attempts.decision(), metrics::describe);
        attempts.reset();
        return PlanText.of(lines);
    }

    private static void log(List<String> plan) {
        LOG.debug("{}", String.join("\n", plan));
    }
}
