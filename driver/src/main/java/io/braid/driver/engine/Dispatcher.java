package io.braid.driver.engine;

import io.braid.driver.history.History;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CappedQuery;
import io.braid.driver.spi.Progress;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Vendor;
import io.braid.driver.support.Call;
import io.braid.rewriter.Planner;
import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.plan.Summary;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Request;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the texts that a program gives to one statement, and knows what to stop if the program cancels it. */
public final class Dispatcher {
    private static final Answer PASS_ON = new Answer.PassOn();

    private final Router router;
    private final Session session;
    private final Statement statement;
    private final Caller caller;
    private final HistoryRecorder history;

    private volatile @Nullable Run run;
    // Set while it waits for open results to make way, while it runs within caps, and while a write is planned and
    // sent.
    private volatile @Nullable CancellationScope waiting;
    private volatile boolean answers;
    private List<String> warnings = List.of();

    /** What the program has set on its statement, beyond what the vendor's statement can tell. */
    public interface Caller {
        RemoteQuery.Bindings bindings();

        boolean isScrollable();

        boolean closesOnCompletion();

        /** Why only the vendor's own statement can give the next result, or null if Braid may. */
        @Nullable
        String whyVendorStatement();

        /** How the rows are read, for a caller that passes a forwarded statement's on itself; otherwise null. */
        default @Nullable Fetch relayedFetch() {
            return null;
        }
    }

    /** The {@code statement} is the vendor's. */
    public Dispatcher(Router router, History history, Statement statement, Caller caller) {
        this.router = router;
        this.session = router.session();
        this.statement = statement;
        this.caller = caller;
        this.history = new HistoryRecorder(history);
    }

    public HistoryRecorder history() {
        return history;
    }

    public @Nullable Run currentRun() {
        return run;
    }

    /** Whether the results are Braid's, so that the vendor's statement knows nothing of them. */
    public boolean answers() {
        return answers;
    }

    /** The hints of the latest run that were not followed. */
    public List<String> warnings() {
        return warnings;
    }

    public void clearWarnings() {
        warnings = List.of();
        Run current = run;
        if (current != null) {
            current.serverWarnings().clear();
        }
    }

    /** Makes a call that runs a statement, once the open results have made way, and records it in the history. */
    public <T> T execute(Planner.Candidate candidate, Effect effect, Call<T> call) throws SQLException {
        return history.record(candidate, () -> inTurn(candidate.query(), effect, call));
    }

    /** The same for a batch, which the history leaves out. The {@code query} is its one text, if it has only one. */
    public <T> T executeBatch(@Nullable Query query, Effect effect, Call<T> vendor) throws SQLException {
        history.skip();
        return inTurn(query, effect, () -> {
            if (query == null) {
                session.user().gate().noteUnreadStatements();
            }
            return vendor.call();
        });
    }

    /** Runs a statement that may give a result. {@code vendor} has the vendor's statement run it. */
    public Answer query(Planner.Candidate candidate, Call<ResultSet> vendor) throws SQLException {
        Optional<Query> overCopies = router.catalogs()
                .overCopies(session, candidate, caller.bindings().isPrepared());
        if (overCopies.isEmpty() || caller.whyVendorStatement() != null) {
            return live(candidate, vendor);
        }
        Run cached = federate(overCopies.get());
        Optional<Answer> answer = start(cached, cached::start);
        if (answer.isPresent()) {
            return answer.get();
        }
        List<String> whyLive = List.copyOf(warnings);
        Answer live = live(candidate, vendor);
        warnings = Stream.concat(whyLive.stream(), warnings.stream()).distinct().toList();
        return live;
    }

    private Answer live(Planner.Candidate candidate, Call<ResultSet> vendor) throws SQLException {
        boolean hasNoRule = router.hasNoRuleFor(candidate);
        Optional<Caps> known = hasNoRule ? Optional.of(Caps.NONE) : router.knownCaps(candidate);
        if (known.isPresent() && known.get().isNone()) {
            if (hasNoRule) {
                history.notePlan(Summary.NO_RULE);
            }
            Execution.logForward(candidate);
            admit(candidate);
            return PASS_ON;
        }
        Request request = request(known.isEmpty() || known.get().seconds() > 0 ? candidate.query() : null);
        Optional<Caps> caps = known.flatMap(request::fit);
        if (caps.isEmpty()) {
            return plan(candidate, request, vendor);
        }
        Execution.logForward(candidate);
        return forward(candidate, request, caps.get(), vendor);
    }

    /** Runs a write whose text Braid may change. {@code sender} runs the changed text, and {@code vendor} the program's. */
    public <T> T write(Planner.Candidate candidate, boolean returnsKeys, Write.Sender<T> sender, Call<T> vendor)
            throws SQLException {
        Query query = candidate.query();
        UnaryOperator<Request> asked = returnsKeys ? Request::returningKeys : UnaryOperator.identity();
        if (router.isFederated(query)) {
            router.admitFederated(query);
            Router.CatalogRun write = federate(query, asked.apply(request(null)));
            run = write;
            history.noteReads(write.catalogReads());
            T result = write.write(sender);
            notePlan(write.summary(), write.warnings());
            run = null;
            return result;
        }
        admit(candidate);
        CancellationScope scope = newScope();
        return cancellable(scope, () -> {
            Write write = new Write(session, candidate, caller.bindings(), scope);
            T result = write.run(asked.apply(request(query)), sender, vendor);
            notePlan(write.summary(), write.warnings());
            return result;
        });
    }

    /** Checks a statement that is about to go to the vendor's driver as text. */
    public void admit(Planner.Candidate candidate) throws SQLException {
        router.admit(candidate, caller.bindings());
    }

    /** A run, not yet started, of a statement across databases. */
    public Router.CatalogRun federate(Query query) throws SQLException {
        return federate(query, request(null));
    }

    public void cancel() throws SQLException {
        CancellationScope wait = waiting;
        if (wait != null) {
            wait.cancel();
        }
        Run current = run;
        if (current != null) {
            current.cancel();
        }
        // MariaDB's driver would stop whatever is running on the connection.
        if (!answers && !session.isOccupied() && (wait == null || wait.equals(waiting))) {
            statement.cancel();
        }
    }

    /** Stops the current run, and gives back all that it holds. */
    public void closeRun() throws SQLException {
        Run current = run;
        if (current != null) {
            current.close();
        }
        run = null;
    }

    /** Makes ready for another statement. A run that has not been closed is from now on the caller's to close. */
    public void reset() {
        run = null;
        answers = false;
        warnings = List.of();
    }

    private <T> T inTurn(@Nullable Query query, Effect effect, Call<T> call) throws SQLException {
        CancellationScope scope = session.hasOpenResults() ? newScope() : null;
        return scope == null
                ? session.run(query, effect, null, call)
                : cancellable(scope, () -> session.run(query, effect, scope, call));
    }

    private CancellationScope newScope() throws SQLException {
        return session.user().scope(statement.getQueryTimeout());
    }

    /** Has {@link #cancel} reach the work's scope. */
    private <T> T cancellable(CancellationScope scope, Call<T> work) throws SQLException {
        waiting = scope;
        try {
            return work.call();
        } finally {
            waiting = null;
        }
    }

    private Router.CatalogRun federate(Query query, Request request) throws SQLException {
        return router.catalogs().federate(session, query, request, caller.bindings(), statement.getQueryTimeout());
    }

    /** {@code toPlan} is the statement, if anything may have to be sent before it. */
    private Request request(@Nullable Query toPlan) throws SQLException {
        Vendor vendor = session.user().vendor();
        boolean scrollable = caller.isScrollable();
        String why = caller.whyVendorStatement();
        Fetch relayed = caller.relayedFetch();
        Fetch asked = vendor == null || scrollable ? Fetch.ANY : vendor.fetch(statement);
        return new Request(
                statement.getMaxRows(),
                scrollable,
                relayed != null ? relayed : asked,
                why == null && toPlan != null ? session.user().gate().whyAlone(toPlan) : why,
                false);
    }

    private void notePlan(Summary plan, List<String> unfollowedHints) {
        history.notePlan(plan);
        warnings = unfollowedHints;
    }

    /** Empty, with the run closed, if its plan is to forward the statement. */
    private Optional<Answer> start(Run started, Call<Optional<Output>> start) throws SQLException {
        run = started;
        answers = true;
        history.noteReads(started.catalogReads());
        Optional<Answer> answer = Optional.empty();
        try {
            Optional<Output> output = start.call();
            notePlan(started.summary(), started.warnings());
            if (output.isPresent()) {
                session.user().gate().noteResult(started);
                answer = Optional.of(new Answer.OfBraid(started, output.get()));
            }
            return answer;
        } catch (SQLException e) {
            throw started.forProgram(e);
        } finally {
            if (answer.isEmpty()) {
                answers = false;
                closeRun();
            }
        }
    }

    /** Each plan has a run of its own, as nothing of Braid's may be open while the program's statement runs. */
    private Answer plan(Planner.Candidate candidate, Request request, Call<ResultSet> vendor) throws SQLException {
        Run routed = router.route(candidate, request, caller.bindings(), statement.getQueryTimeout());
        Optional<Answer> answer = start(routed, routed::start);
        return answer.isPresent() ? answer.get() : forward(candidate, request, routed.caps(), vendor);
    }

    /** A query that is given up is planned with no caps to pass. */
    private Answer forward(Planner.Candidate candidate, Request request, Caps wanted, Call<ResultSet> vendor)
            throws SQLException {
        admit(candidate);
        // Closing a result that was cut off would close the statement.
        Caps caps = caller.closesOnCompletion() ? wanted.onlyTime() : wanted;
        if (caps.isNone() || (request.fetch().isRelayed() && caps.seconds() == 0)) {
            return PASS_ON;
        }
        CappedQuery capped = new CappedQuery(
                candidate.query(),
                caps,
                statement,
                vendor,
                caller.bindings(),
                newScope(),
                session.settings(),
                new Progress(session.clock()));
        CappedQuery.Outcome outcome =
                cancellable(capped.scope(), () -> session.cappedRuns().run(candidate, capped));
        if (outcome instanceof CappedQuery.Whole whole) {
            Statement substitute = whole.substitute();
            answers = substitute != null;
            return substitute == null
                    ? new Answer.OfVendor(whole.result())
                    : new Answer.OfSubstitute(whole.result(), substitute);
        }
        if (outcome instanceof CappedQuery.Large large) {
            Execution resumed =
                    new Execution(session, candidate, request, caller.bindings(), statement.getQueryTimeout());
            Optional<Answer> answer = start(resumed, () -> resumed.resume(large, capped));
            return answer.isPresent() ? answer.get() : forward(candidate, request, resumed.caps(), vendor);
        }
        return plan(candidate, ((CappedQuery.GivenUp) outcome).narrow(request, caps), vendor);
    }
}
