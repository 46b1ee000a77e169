package io.braid.driver.engine;

import io.braid.driver.buffer.ScratchDirectory;
import io.braid.driver.config.Config;
import io.braid.driver.config.PlanClock;
import io.braid.driver.pool.Lease;
import io.braid.driver.pool.LinkDelay;
import io.braid.driver.pool.ReaderPool;
import io.braid.driver.pool.ReaderPools;
import io.braid.driver.spi.Addition;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.DriverQuirks;
import io.braid.driver.spi.Gate;
import io.braid.driver.spi.SessionState;
import io.braid.driver.spi.Source;
import io.braid.driver.spi.Vendor;
import io.braid.driver.support.Call;
import io.braid.driver.support.Resources;
import io.braid.rewriter.Planner;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Product;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One connection of the user's, and the results that are open on it. A stream may be using the connection in the
 * background, so everything else {@linkplain #claim claims} it first.
 */
public final class Session {
    private final Source.User user;
    private final UserTransaction transaction;
    private final boolean preparesLocally;
    private final Settings settings;
    private final PlanClock clock;
    private final Planner planner;
    private final CappedRuns cappedRuns;
    private final ReentrantLock lock = new ReentrantLock();
    private final Set<Run> open = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile @Nullable Run occupant;

    private Session(Source.User user, Config config) {
        this.user = user;
        this.transaction = new UserTransaction(user);
        Vendor vendor = user.vendor();
        this.preparesLocally = vendor != null && vendor.preparesLocally();
        this.settings = config.settings();
        this.clock = config.clock();
        this.planner = new Planner(settings, clock.shapes(), config.factory().hashCode());
        this.cappedRuns = new CappedRuns(planner, user, clock);
    }

    /** Logs in for a program. */
    public static Session connect(Config config) throws SQLException {
        Session session = open(config.factory().connect(), config, null);
        // A driver's internals are tried out once, and not on a connection that the program will see.
        if (session.user.vendor() instanceof CopyingVendor vendor && vendor.hasSentSample()) {
            session.close(session.connection());
            return open(config.factory().connect(), config, null);
        }
        return session;
    }

    /** Takes over a connection, and closes it if it cannot. {@code lease} is null for a program's own. */
    public static Session open(Connection connection, Config config, @Nullable Lease lease) throws SQLException {
        ReaderPool pool = ReaderPools.join(config.factory(), config.maxConnections());
        try {
            DatabaseMetaData server = connection.getMetaData();
            String product = server.getDatabaseProductName();
            Dialect dialect =
                    Dialect.of(new Product(product, "", config.factory().server()));
            if (dialect.dependsOnVersion()) {
                dialect = Dialect.of(new Product(
                        product,
                        server.getDatabaseProductVersion(),
                        config.factory().server()));
            }
            Source.User user = Source.User.of(
                    connection, dialect, pool, LinkDelay.of(config.factory().server(), config.clock()), lease);
            ScratchDirectory.removeAbandoned();
            pool.noteLogin(user.connector().reset());
            if (lease == null && user.vendor() != null) {
                user.delay().measure(connection);
            }
            return new Session(user, config);
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, connection);
            ReaderPools.leave(pool);
            throw e;
        }
    }

    /** The vendor's connection, for calls that do not reach the server. */
    public Connection connection() {
        return user.connection();
    }

    public DriverQuirks quirks() {
        Vendor vendor = user.vendor();
        return vendor == null ? DriverQuirks.USUAL : vendor.quirks();
    }

    public SessionState marks() {
        return user.marks();
    }

    /** As the program has set it. Braid turns it off for a transaction of its own. */
    public boolean autoCommit() throws SQLException {
        return user.marks().isAutoCommitSuspended() || user.connection().getAutoCommit();
    }

    /** Frees the connection: a result that is streaming on it is read to its end and kept. */
    public void claim() {
        claimFor(null);
    }

    /** As {@link #claim}, for a call on behalf of an execution that need not make way for itself. */
    public void claimFor(@Nullable Run caller) {
        Run execution = occupant;
        if (execution != null && execution.equals(caller)) {
            return;
        }
        while (execution != null && !execution.drain(Run.DRAIN_MILLIS)) {
            // This caller has no timeout.
        }
        transaction.abortIfDue();
    }

    /** As {@link #claimFor}, for a call that reaches the server only with some drivers or options. */
    public void claimUnlessLocal(@Nullable Run caller) {
        if (!preparesLocally) {
            claimFor(caller);
        }
    }

    /** Makes a call with the connection to itself, so that no other thread can start a stream on it meanwhile. */
    public <T> T exclusively(Call<T> call) throws SQLException {
        return inTurn(Effect.QUERY, null, call);
    }

    /**
     * As {@link #exclusively}, for one of the program's statements. The results in its way are read to their ends first, for as long as {@code scope} allows.
     *
     * @param statement null for a batch, or for a call that has no text
     */
    public <T> T run(@Nullable Query statement, Effect effect, @Nullable CancellationScope scope, Call<T> call)
            throws SQLException {
        return inTurn(effect, scope, () -> {
            Gate gate = user.gate();
            gate.enter(statement);
            SQLException failure = null;
            try {
                return effect == Effect.COMMIT || effect == Effect.ROLLBACK
                        ? endTransaction(effect, call)
                        : call.call();
            } catch (SQLException e) {
                failure = e;
                throw e;
            } finally {
                gate.leave(failure);
            }
        });
    }

    private <T> T inTurn(Effect effect, @Nullable CancellationScope scope, Call<T> call) throws SQLException {
        lock.lock();
        try {
            if (!open.isEmpty()) {
                makeWay(effect, scope);
            }
            transaction.abortIfDue();
            return call.call();
        } finally {
            if (lock.getHoldCount() == 1) {
                user.gate().endTurn();
            }
            lock.unlock();
        }
    }

    private <T> T endTransaction(Effect effect, Call<T> call) throws SQLException {
        open.forEach(Run::noteTransactionEnd);
        return transaction.end(effect, () -> {
            T result = call.call();
            user.marks().noteTransactionEnd();
            user.gate().noteTransactionEnd();
            return result;
        });
    }

    /** Whether a result may still be streaming on the connection, so that no statement of the vendor's can be running. */
    public boolean isOccupied() {
        return occupant != null;
    }

    public boolean hasOpenResults() {
        return !open.isEmpty();
    }

    /** Runs an action, on any thread, once the one result that is open needs the connection no more. */
    public void whenDrained(Runnable action) {
        open.stream().findAny().ifPresentOrElse(run -> run.whenDrained(action), action);
    }

    /** Whether the server still answers on this connection. One that is in use has just shown that. */
    public boolean isAlive() {
        if (isOccupied() || !lock.tryLock()) {
            return true;
        }
        try {
            return connection().isValid(0);
        } catch (SQLException e) {
            return false;
        } finally {
            lock.unlock();
        }
    }

    public boolean isTransactionFailed() {
        Vendor vendor = user.vendor();
        return vendor != null && vendor.transaction() == Vendor.Transaction.FAILED;
    }

    /** Leaves the user's transaction as the vendor's driver would have, after a failure that a savepoint has undone. The connection must be free. */
    public void failTransaction(SQLException failure) throws SQLException {
        if (transaction.isAtStake()) {
            transaction.noteFailure(failure, true);
            transaction.abortIfDue();
        }
    }

    UserTransaction transaction() {
        return transaction;
    }

    /** Aborts the transaction now if that is due, or else leaves it to whoever next uses the connection. */
    void settleTransaction() {
        if (transaction.isAbortDue() && occupant == null && lock.tryLock()) {
            try {
                claim();
            } finally {
                lock.unlock();
            }
        }
    }

    private void makeWay(Effect effect, @Nullable CancellationScope scope) throws SQLException {
        for (Run run : open) {
            while ((run.equals(occupant) || run.mustEndBefore(effect)) && !run.drain(Run.DRAIN_MILLIS)) {
                try {
                    if (scope != null) {
                        scope.check();
                    }
                } catch (SQLException stopped) {
                    transaction.noteFailure(stopped, true);
                    throw stopped;
                }
            }
        }
    }

    /** Reads the text of a statement. */
    public Planner.Candidate read(String sql, boolean prepared) throws SQLException {
        return planner.consider(Query.of(sql, user.dialect(), backslashEscapes(), prepared));
    }

    /** Takes a query that Braid has written, with the hints of its tables. */
    public Planner.Candidate read(Fragment.Remote query) throws SQLException {
        return planner.consider(Query.generated(query.sql(), query.hints(), user.dialect(), backslashEscapes()));
    }

    private boolean backslashEscapes() {
        Vendor vendor = user.vendor();
        return vendor == null ? user.dialect().backslashEscapes() : vendor.backslashEscapes();
    }

    /** The metadata of a query that the vendor's driver has prepared. The connection must be free. */
    public @Nullable ResultSetMetaData describe(Planner.Candidate candidate, PreparedStatement prepared)
            throws SQLException {
        Query query = candidate.query();
        if (!user.connector().describesByRunning()
                || !candidate.read()
                || !TokenHeuristics.mayHaveRangeJoin(query.statement())) {
            return prepared.getMetaData();
        }
        // For an aggregate, even one row is all of the work.
        Sql empty = query.dialect()
                .forDescription(query.withoutRows(), query.statement().tokens().rules());
        try (PreparedStatement statement = connection().prepareStatement(empty.text())) {
            return user.gate().pass(Addition.DEFINITION, statement::getMetaData);
        }
    }

    /** Stops every open result, and then ends the vendor's connection in the way given. */
    public void close(AutoCloseable ending) throws SQLException {
        List<AutoCloseable> steps = new ArrayList<>(open);
        steps.add(cappedRuns::close);
        steps.add(ending);
        if (closed.compareAndSet(false, true)) {
            steps.add(() -> ReaderPools.leave(user.pool()));
        }
        Resources.closeAll(steps);
    }

    public Planner planner() {
        return planner;
    }

    PlanClock clock() {
        return clock;
    }

    public CappedRuns cappedRuns() {
        return cappedRuns;
    }

    public Source.User user() {
        return user;
    }

    public Settings settings() {
        return settings;
    }

    public synchronized void register(Run execution, boolean occupiesConnection) {
        open.add(execution);
        if (occupiesConnection) {
            occupant = execution;
        }
    }

    public synchronized void forget(Run execution) {
        open.remove(execution);
        vacate(execution);
    }

    synchronized void vacate(Run execution) {
        if (execution.equals(occupant)) {
            occupant = null;
        }
    }
}
