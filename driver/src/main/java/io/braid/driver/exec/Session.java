package io.braid.driver.exec;

import io.braid.driver.config.Config;
import io.braid.driver.pool.ReaderPool;
import io.braid.driver.pool.ReaderPools;
import io.braid.driver.source.SessionMarks;
import io.braid.driver.source.Source;
import io.braid.driver.support.Call;
import io.braid.driver.support.Resources;
import io.braid.driver.vendor.Manners;
import io.braid.driver.vendor.Vendor;
import io.braid.rewriter.Planner;
import io.braid.rewriter.Query;
import io.braid.rewriter.Settings;
import io.braid.rewriter.ShapeCache;
import io.braid.rewriter.dialect.Dialect;
import io.braid.rewriter.dialect.Product;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One connection of the user's, and the results that are open on it. A stream may be using the connection in the
 * background, so everything else {@linkplain #claim claims} it first.
 */
public final class Session {
    private static final ShapeCache SHAPES = new ShapeCache(System::nanoTime);

    private final Source.User user;
    private final Settings settings;
    private final Planner planner;
    private final Lock lock = new ReentrantLock();
    private final Set<Run> open = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile @Nullable Run occupant;

    private Session(Source.User user, Config config) {
        this.user = user;
        this.settings = config.settings();
        this.planner = new Planner(settings, SHAPES, config.connector().hashCode());
    }

    /** Takes over a connection, and closes it if it cannot. */
    public static Session open(Connection connection, Config config) throws SQLException {
        try {
            DatabaseMetaData server = connection.getMetaData();
            Dialect dialect = Dialect.of(new Product(
                    server.getDatabaseProductName(),
                    server.getDatabaseProductVersion(),
                    config.connector().server()));
            Vendor vendor = Vendor.of(connection).orElse(null);
            ReaderPool pool = ReaderPools.join(config.connector(), config.maxConnections());
            pool.noteLogin();
            return new Session(new Source.User(connection, vendor, dialect, new SessionMarks(), pool), config);
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, connection);
            throw e;
        }
    }

    /** The vendor's connection, for calls that do not reach the server. */
    public Connection connection() {
        return user.connection();
    }

    public Manners manners() {
        Vendor vendor = user.vendor();
        return vendor == null ? Manners.PGJDBC : vendor.manners();
    }

    public SessionMarks marks() {
        return user.marks();
    }

    /** Frees the connection: a result that is streaming on it is read to its end and kept. */
    public void claim() {
        Run execution = occupant;
        if (execution != null) {
            execution.drain();
        }
    }

    /** As {@link #claim}, for a call on behalf of an execution that need not make way for itself. */
    public void claimFor(@Nullable Run caller) {
        Run execution = occupant;
        if (execution != null && !execution.equals(caller)) {
            execution.drain();
        }
    }

    /** Makes a call with the connection to itself, so that no other thread can start a stream on it meanwhile. */
    public <T> T exclusively(Call<T> call) throws SQLException {
        lock.lock();
        try {
            claim();
            return call.call();
        } finally {
            lock.unlock();
        }
    }

    /** As {@link #exclusively}, for a write. Readers let go first, or DDL would wait for the user's own result. */
    public <T> T writing(Call<T> call) throws SQLException {
        return exclusively(() -> {
            open.forEach(Run::drain);
            return call.call();
        });
    }

    /** Reads the text of a statement. */
    public Planner.Candidate read(String sql, boolean prepared) throws SQLException {
        Vendor vendor = user.vendor();
        boolean escapes = vendor == null ? user.dialect().backslashEscapes() : vendor.backslashEscapes();
        return planner.consider(Query.of(sql, user.dialect(), escapes, prepared));
    }

    /** Stops every open result, and then ends the vendor's connection in the way given. */
    public void close(AutoCloseable ending) throws SQLException {
        List<AutoCloseable> steps = new ArrayList<>(open);
        steps.add(ending);
        if (closed.compareAndSet(false, true)) {
            steps.add(() -> ReaderPools.leave(user.pool()));
        }
        Resources.closeAll(steps);
    }

    public Planner planner() {
        return planner;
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
        if (execution.equals(occupant)) {
            occupant = null;
        }
    }
}
