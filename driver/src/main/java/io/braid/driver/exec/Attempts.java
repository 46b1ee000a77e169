package io.braid.driver.exec;

import io.braid.driver.budget.Budget;
import io.braid.driver.read.ReadContext;
import io.braid.driver.source.ConcurrentChange;
import io.braid.driver.source.Source;
import io.braid.rewriter.Declined;
import io.braid.rewriter.Planner;
import io.braid.rewriter.Request;
import io.braid.rewriter.plan.Decision;
import io.braid.rewriter.plan.Plan;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Plans a statement and launches it. Each setback rules one way out, until a plan starts or the statement is forwarded. */
final class Attempts implements AutoCloseable {
    private static final int MOST_RELOADS = 3;
    private static final long MEMORY_WAIT_NANOS = TimeUnit.SECONDS.toNanos(60);
    private static final long MEMORY_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Planner planner;
    private final Planner.Candidate candidate;
    private final ReadContext context;
    private final Source source;
    private final Meters meters;
    private final Budget.Reservation memory;
    private Request request;
    private Decision decision = Decision.FORWARD;
    private volatile Launch launch;
    // What stopped a join in memory that would take the source hours as typed.
    private @Nullable Setback unjoined;
    private int reloads;

    Attempts(Planner planner, Planner.Candidate candidate, Request request, ReadContext context, Meters meters) {
        this.planner = planner;
        this.candidate = candidate;
        this.request = request;
        this.context = context;
        this.source = Source.of(context.user(), context.binder(), context.watch());
        this.meters = meters;
        this.memory = Budget.memory(context.settings().memoryLimit());
        this.launch = new Launch(context, source, meters);
    }

    /** The latest plan. */
    Decision decision() {
        return decision;
    }

    /** The request as the setbacks have narrowed it. */
    Request request() {
        return request;
    }

    Launch launch() {
        return launch;
    }

    Decision plan() throws SQLException {
        decision = planner.plan(candidate, request, source.facts());
        return decision;
    }

    /** Null if the statement is to be forwarded. */
    @Nullable
    Output start() throws SQLException {
        while (true) {
            Plan plan = plan().plan();
            if (unjoined != null && !(plan instanceof Plan.Rewrite)) {
                prepareToJoinAgain(unjoined);
            } else if (plan instanceof Plan.Forward) {
                return null;
            } else {
                try {
                    return launch.start(plan, request, memory);
                } catch (Setback setback) {
                    reset();
                    learn(setback);
                }
            }
        }
    }

    /** Gives back all that the last launch holds. */
    void reset() throws SQLException {
        memory.hold(0);
        launch.close();
        launch = new Launch(context, source, meters);
    }

    @Override
    public void close() throws SQLException {
        try (memory) {
            launch.close();
        }
    }

    private void learn(Setback setback) {
        switch (setback.kind()) {
            case TOO_MANY_RANGES, MEMORY_IN_USE, RELOADED -> {
                unjoined = setback;
                request = request.notInMemory(setback.reason());
            }
            case NO_SNAPSHOT -> request = request.notInMemory(setback.reason());
            case REWRITE_FAILED -> request = request.notRewritten(setback.reason());
            case NO_READERS ->
                request = source.facts().refuseReaders(new Declined(setback.reason()))
                        ? request
                        : request.asTyped(setback.reason());
            case REFUSED -> {
                unjoined = null;
                request = request.asTyped(setback.reason());
            }
        }
    }

    /** For a join that cannot be rewritten. */
    private void prepareToJoinAgain(Setback setback) throws SQLException {
        if (setback.kind() == Setback.Kind.RELOADED) {
            if (++reloads == MOST_RELOADS) {
                throw ConcurrentChange.error("Cannot run the range join: " + setback.reason());
            }
        } else if (setback.kind() == Setback.Kind.TOO_MANY_RANGES || !awaitMemory()) {
            throw new SQLNonTransientException("Cannot run the range join: " + setback.reason() + ".", "53200");
        }
        unjoined = null;
        request = request.notInMemory(null);
    }

    /** The memory may be held by a result that this very thread has left open, so the wait has an end. */
    private boolean awaitMemory() throws SQLException {
        long start = System.nanoTime();
        while (!memory.tryHold(context.settings().memoryLimit())) {
            context.watch().check();
            if (System.nanoTime() - start > MEMORY_WAIT_NANOS) {
                return false;
            }
            LockSupport.parkNanos(MEMORY_POLL_NANOS);
        }
        return true;
    }
}
