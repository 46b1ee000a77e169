package io.braid.driver.engine;

import io.braid.driver.buffer.Budget;
import io.braid.driver.operator.LimitedRows;
import io.braid.driver.scan.ReadContext;
import io.braid.driver.spi.CappedQuery;
import io.braid.driver.spi.ConcurrentChange;
import io.braid.driver.spi.RowStream;
import io.braid.driver.spi.Source;
import io.braid.rewriter.Planner;
import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.plan.Decision;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.SqlState;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The plans of one execution, and the ways that their failures have ruled out. */
final class Attempts implements AutoCloseable {
    private static final int MOST_RELOADS = 3;
    private static final long MEMORY_WAIT_NANOS = TimeUnit.SECONDS.toNanos(60);
    private static final long MEMORY_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Planner planner;
    private final Planner.Candidate candidate;
    private final ReadContext context;
    private final Source source;
    private final PlanMetrics metrics;
    private final Budget.Reservation memory;
    private Request request;
    private Decision decision = Decision.FORWARD;
    private volatile Launch launch;
    // What stopped a join in memory that would take the source hours as typed.
    private @Nullable ReplanException unjoined;
    private int reloads;
    private Caps resumedCaps = Caps.NONE;

    Attempts(Planner planner, Planner.Candidate candidate, Request request, ReadContext context, PlanMetrics metrics) {
        this.planner = planner;
        this.candidate = candidate;
        this.request = request;
        this.context = context;
        this.source = context.user().open(context.bindings(), context.scope());
        this.metrics = metrics;
        this.memory = Budget.memory(context.settings().memoryLimit());
        this.launch = new Launch(context, source, metrics);
    }

    /** The latest plan. */
    Decision decision() {
        return decision;
    }

    /** The request as the failed attempts have narrowed it. */
    Request request() {
        return request;
    }

    Launch launch() {
        return launch;
    }

    Decision plan() throws SQLException {
        decision = planner.plan(candidate, request, source.metadata());
        return decision;
    }

    /** Empty if the statement is to be forwarded. */
    Optional<Output> start() throws SQLException {
        Plan plan = plan().plan();
        if (unjoined != null && !(plan instanceof Plan.Rewrite)) {
            prepareToJoinAgain(unjoined);
            plan = plan().plan();
        }
        return plan instanceof Plan.Forward || !candidate.read()
                ? Optional.empty()
                : Optional.of(launch.start(plan, request, memory));
    }

    /** Takes over a query that has run as typed, and turned out large. */
    Output resume(CappedQuery.Large large, CappedQuery query, CappedRuns runs) throws SQLException {
        resumedCaps = query.caps();
        // Nothing may have been asked about its side effects.
        Plan.Scan scan = new Plan.Scan(candidate.query().sql(), 0, 0, null, null, true);
        decision = new Decision(scan, List.of(), List.of(), List.of(), decision.warnings(), null, null);
        Output output = large instanceof CappedQuery.Spooled spooled
                ? launch.resume(scan, spooled)
                : resume(scan, ((CappedQuery.Unfinished) large).rows(), query, runs);
        return request.maxRows() > 0 && output instanceof Output.Cursor cursor
                ? cursor.with(new LimitedRows(cursor.rows(), 0, request.maxRows()))
                : output;
    }

    private Output resume(Plan.Scan scan, RowStream rows, CappedQuery query, CappedRuns runs) throws SQLException {
        boolean maySplit = request.isOrdinary()
                && source.metadata().mayHaveReaders(context.settings().snapshot());
        return launch.resume(
                scan,
                rows,
                query,
                isRunning -> runs.examine(candidate, context.bindings(), () -> maySplit && isRunning.getAsBoolean()));
    }

    /** The statement has run as typed within these caps, and has been given up. */
    void noteGivenUp(CappedQuery.GivenUp outcome, Caps caps) {
        request = outcome.narrow(request, caps);
    }

    /** Gives back all that the last launch holds. */
    void reset() throws SQLException {
        memory.hold(0);
        launch.close();
        launch = new Launch(context, source, metrics);
    }

    @Override
    public void close() throws SQLException {
        try (memory) {
            launch.close();
        }
    }

    void ruleOut(ReplanException replan) throws SQLException {
        reset();
        context.user().gate().noteRestart();
        switch (replan.kind()) {
            case TOO_MANY_RANGES, MEMORY_IN_USE, RELOADED -> {
                unjoined = replan;
                request = request.notInMemory(replan.reason());
            }
            case NO_SNAPSHOT, NOT_GROUPED -> request = request.notInMemory(replan.reason());
            case REWRITE_FAILED -> request = request.notRewritten(replan.reason());
            case GAINS_FROM_PARTS -> planner.observeLarge(candidate);
            case TOO_SLOW -> noteGivenUp(CappedQuery.GivenUp.TOO_SLOW, resumedCaps);
            case NO_READERS ->
                request = source.metadata().refuseReaders(new Declined(replan.reason()))
                        ? request
                        : request.asTyped(replan.reason());
            case REFUSED -> {
                unjoined = null;
                request = request.asTyped(replan.reason());
            }
        }
    }

    /** For a join that cannot be rewritten. */
    private void prepareToJoinAgain(ReplanException replan) throws SQLException {
        if (replan.kind() == ReplanException.Kind.RELOADED) {
            if (++reloads == MOST_RELOADS) {
                throw ConcurrentChange.error("Cannot run the range join: " + replan.reason());
            }
        } else if (replan.kind() == ReplanException.Kind.TOO_MANY_RANGES || !awaitMemory()) {
            throw new SQLNonTransientException(
                    "Cannot run the range join: " + replan.reason() + ".", SqlState.OUT_OF_MEMORY.code());
        }
        unjoined = null;
        request = request.notInMemory(null);
    }

    /** The memory may be held by a result that this very thread has left open, so the wait has an end. */
    private boolean awaitMemory() throws SQLException {
        long start = System.nanoTime();
        while (!memory.tryHold(context.settings().memoryLimit())) {
            context.scope().check();
            if (System.nanoTime() - start > MEMORY_WAIT_NANOS) {
                return false;
            }
            LockSupport.parkNanos(MEMORY_POLL_NANOS);
        }
        return true;
    }
}
