package io.braid.driver.federate;

import static java.util.Objects.requireNonNull;

import io.braid.driver.config.Config;
import io.braid.driver.exec.Session;
import io.braid.driver.pool.Lease;
import io.braid.driver.pool.ReaderPool;
import io.braid.driver.pool.ReaderPools;
import io.braid.driver.source.Watch;
import io.braid.driver.support.Resources;
import io.braid.rewriter.Query;
import io.braid.rewriter.federate.CatalogNames;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTransientConnectionException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The catalogs that one connection was given. None is connected to until a statement names it. */
public final class OtherCatalogs implements AutoCloseable {
    private static final long WAIT_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    // After a timeout, the time that a server gets to confirm the cancel.
    private static final long CANCEL_MILLIS = 2_000;

    private final Map<String, Config> configs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> lowerCaseNames;
    private final Function<Session, Connection> facade;
    private final Map<Config, ReaderPool> pools = new HashMap<>();
    private boolean closed;

    /** {@code facade} gives the JDBC face of a session, so that a source's queries can be run as any others are. */
    public OtherCatalogs(Map<String, Config> configs, Function<Session, Connection> facade) {
        this.configs.putAll(configs);
        this.lowerCaseNames = configs.keySet().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toUnmodifiableSet());
        this.facade = facade;
    }

    /** As the user spelt them. */
    public Set<String> names() {
        return configs.keySet();
    }

    public Set<String> lowerCaseNames() {
        return lowerCaseNames;
    }

    public boolean contains(@Nullable String name) {
        return name != null && configs.containsKey(name);
    }

    /** The catalogs, in lower case, that a statement names. */
    public Set<String> namedIn(Query query) {
        return configs.isEmpty() ? Set.of() : CatalogNames.in(query.statement(), lowerCaseNames);
    }

    Attachment own(Session session, Watch watch) {
        return new Attachment(null, session, facade.apply(session), watch, null);
    }

    /** Borrows a connection to a catalog, and makes it read-only. */
    Attachment attach(String name, Watch watch) throws SQLException {
        Config config = requireNonNull(configs.get(name));
        Lease lease = lease(name, pool(config), watch);
        try {
            Connection connection = lease.connection();
            watch.check();
            Session session = Session.open(connection, config);
            Attachment attachment =
                    new Attachment(name, session, facade.apply(session), watch, new CatalogLease(lease, session));
            try {
                if (watch.hasTimeout() && session.user().copiesRows()) {
                    lease.limitSilence(TimeUnit.NANOSECONDS.toMillis(watch.remainingNanos()) + CANCEL_MILLIS);
                }
                attachment.beginReadOnly();
            } catch (SQLException | RuntimeException e) {
                Resources.closeAfter(e, attachment);
                throw e;
            }
            return attachment;
        } catch (SQLException e) {
            lease.close();
            throw new SQLException("Catalog " + name + ": " + e.getMessage(), e.getSQLState(), e.getErrorCode(), e);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        pools.values().forEach(ReaderPools::leave);
        pools.clear();
    }

    private synchronized ReaderPool pool(Config config) throws SQLException {
        if (closed) {
            throw new SQLNonTransientConnectionException("The connection is closed.", "08003");
        }
        return pools.computeIfAbsent(config, unused -> ReaderPools.join(config.connector(), config.maxConnections()));
    }

    /** Unlike a reader, this connection cannot be done without, so it is waited for. */
    private static Lease lease(String name, ReaderPool pool, Watch watch) throws SQLException {
        long start = System.nanoTime();
        while (System.nanoTime() - start < WAIT_NANOS) {
            List<Lease> leases = pool.reserve(1, 1);
            Optional<Lease> lease = leases.stream().findFirst().or(pool::reserveHeld);
            if (lease.isPresent()) {
                return lease.get();
            }
            watch.check();
            LockSupport.parkNanos(RETRY_NANOS);
        }
        throw new SQLTransientConnectionException(
                "No connection to catalog " + name
                        + " came free. Close results that you have finished with, or raise braid.maxConnections.",
                "53300");
    }
}
