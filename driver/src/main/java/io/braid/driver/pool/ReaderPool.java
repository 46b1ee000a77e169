package io.braid.driver.pool;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.braid.driver.config.Connector;
import io.braid.driver.support.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The readers of one login, in a HikariCP pool that starts on first use. */
public final class ReaderPool {
    private static final Logger LOG = LoggerFactory.getLogger(ReaderPool.class);
    private static final long IDLE_SECONDS = 30;
    private static final long BORROW_MILLIS = 250;
    private static final int BORROW_ATTEMPTS = 20;
    // HikariCP announces each start and stop, which is noise in a program that never asked for a pool.
    @SuppressWarnings("UnusedVariable") // A logger's level lasts only while the logger is referred to.
    private static final java.util.logging.Logger HIKARI_LOG = quiet(HikariDataSource.class.getPackageName());

    private final Connector connector;
    private final String server;
    private final int maxConnections;
    private final Handoff handoff;
    private final AtomicInteger reserved = new AtomicInteger();
    private volatile @Nullable Started started;
    private @Nullable Future<?> idleAlarm;
    private final Deque<Borrowed> held = new ArrayDeque<>();
    private int borrowers;

    private boolean closed;

    private record Started(HikariDataSource hikari, ScheduledThreadPoolExecutor timer) {}

    ReaderPool(Connector connector, int maxConnections) {
        this.connector = connector;
        this.server = connector.server();
        this.maxConnections = maxConnections;
        this.handoff = new Handoff(connector, maxConnections);
    }

    public Connector connector() {
        return connector;
    }

    /**
     * Sets aside up to {@code wanted} connections without waiting. Each lease must be closed.
     *
     * @param spareAtServer how many more connections the server can spare
     */
    public List<Lease> reserve(int wanted, int spareAtServer) {
        return Stream.generate(() -> new Lease(this, null))
                .limit(ReaderPools.reserve(this, wanted, spareAtServer))
                .toList();
    }

    /** Leases a connection that only open results are holding, if there is one. */
    public synchronized Optional<Lease> reserveHeld() {
        Borrowed borrowed = held.poll();
        if (borrowed == null) {
            return Optional.empty();
        }

        return Optional.of(new Lease(this, borrowed));
    }

    /** Called when a program has logged in as the readers do. */
    public void noteLogin() {
        handoff.forgetRefusal();
    }

    /** HikariCP opens connections one after another and retries a refused login, so each borrower opens its own. */
    Connection borrow() throws SQLException {
        HikariDataSource hikari;
        int needed;
        synchronized (this) {
            hikari = start().hikari;
            if (idleAlarm != null) {
                idleAlarm.cancel(false);
            }
            needed = ++borrowers;
        }
        try {
            handoff.openFor(needed);
            return take(hikari);
        } catch (SQLException | RuntimeException e) {
            noteReturn();
            throw e;
        }
    }

    /** HikariCP now and then misses one of several borrowers that come at once, until that one asks again. */
    private static Connection take(HikariDataSource hikari) throws SQLException {
        for (int attempt = 1; ; attempt++) {
            try {
                return hikari.getConnection();
            } catch (SQLTransientConnectionException e) {
                if (attempt == BORROW_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    synchronized AutoCloseable hold(Borrowed borrowed) {
        borrowed.holds++;
        AtomicBoolean open = new AtomicBoolean(true);
        return () -> {
            if (open.getAndSet(false) && endHold(borrowed)) {
                giveBack(borrowed, false);
            }
        };
    }

    void endLease(Borrowed borrowed, boolean broken) {
        synchronized (this) {
            if (borrowed.holds > 0 && !broken) {
                held.add(borrowed);
                return;
            }
        }
        giveBack(borrowed, broken);
    }

    /** Whether the connection is now to go back. */
    private synchronized boolean endHold(Borrowed borrowed) {
        return --borrowed.holds == 0 && held.remove(borrowed);
    }

    private void giveBack(Borrowed borrowed, boolean broken) {
        try (Connection connection = borrowed.pooled) {
            Started pool = started;
            if (broken && pool != null) {
                pool.hikari.evictConnection(connection);
            }
        } catch (SQLException e) {
            LOG.debug("Could not return a reader", e);
        } finally {
            noteReturn();
            addReserved(-1);
        }
    }

    String server() {
        return server;
    }

    int maxConnections() {
        return maxConnections;
    }

    int reserved() {
        return reserved.get();
    }

    void addReserved(int count) {
        reserved.addAndGet(count);
    }

    int open() {
        Started pool = started;
        return pool == null ? 0 : pool.hikari.getHikariPoolMXBean().getTotalConnections();
    }

    void closeIdle() {
        Started pool = started;
        if (pool != null) {
            pool.hikari.getHikariPoolMXBean().softEvictConnections();
        }
        handoff.closeUnclaimed();
    }

    synchronized void close() {
        closed = true;
        Started pool = started;
        if (pool != null) {
            pool.hikari.close();
            pool.timer.shutdownNow();
        }
        handoff.closeUnclaimed();
    }

    private synchronized void noteReturn() {
        Started pool = started;
        borrowers--;
        if (closed) {
            handoff.closeUnclaimed();
        } else if (borrowers == 0 && pool != null) {
            idleAlarm = pool.timer.schedule(this::closeIdle, IDLE_SECONDS, TimeUnit.SECONDS);
        }
    }

    private Started start() throws SQLException {
        if (closed) {
            throw new SQLNonTransientConnectionException("The connection is closed.", "08003");
        }
        Started pool = started;
        if (pool == null) {
            ScheduledThreadPoolExecutor timer =
                    new ScheduledThreadPoolExecutor(1, task -> Threads.create("braid-pool-timer", task));
            timer.setRemoveOnCancelPolicy(true);
            HikariConfig config = new HikariConfig();
            config.setPoolName("braid-readers");
            config.setDataSource(handoff);
            config.setScheduledExecutor(timer);
            config.setMaximumPoolSize(maxConnections);
            config.setMinimumIdle(0);
            config.setInitializationFailTimeout(-1);
            config.setIdleTimeout(TimeUnit.SECONDS.toMillis(IDLE_SECONDS));
            config.setConnectionTimeout(BORROW_MILLIS);

            pool = new Started(new HikariDataSource(config), timer);
            started = pool;
        }
        return pool;
    }

    private static java.util.logging.Logger quiet(String name) {
        java.util.logging.Logger logger = java.util.logging.Logger.getLogger(name);
        if (logger.getLevel() == null) {
            logger.setLevel(java.util.logging.Level.SEVERE);
        }
        return logger;
    }
}
