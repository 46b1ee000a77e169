package io.braid.driver.pool;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.braid.driver.config.ConnectionFactory;
import io.braid.driver.support.Threads;
import io.braid.rewriter.sql.SqlState;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The readers of one login. A HikariCP pool opens its connections one after another, and readers must start together, so each
 * connection has a pool of its own, called a slot.
 */
public final class ReaderPool {
    private static final Logger LOG = LoggerFactory.getLogger(ReaderPool.class);
    private static final long IDLE_SECONDS = 30;
    // The least that HikariCP takes. A failed login is reported after this long.
    private static final long POLL_MILLIS = 250;
    // HikariCP announces each start and stop, which is noise in a program that never asked for a pool.
    @SuppressWarnings("UnusedVariable") // A logger's level lasts only while the logger is referred to.
    private static final java.util.logging.Logger HIKARI_LOG = quiet(HikariDataSource.class.getPackageName());

    private final ConnectionFactory factory;
    private final String server;
    private final int maxConnections;
    private final LoginGuard logins;
    private final AtomicReference<Reset> reset = new AtomicReference<>(Reset.NONE);
    private final Set<Connection> readied = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private final AtomicInteger reserved = new AtomicInteger();
    private final List<HikariDataSource> slots = new CopyOnWriteArrayList<>();
    // Its thread starts with the first slot.
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, task -> Threads.create("braid-pool-timer", task));

    private volatile boolean isReadOnly;

    // The last to come back is the first to go out, as it is the likeliest to be connected.
    @GuardedBy("this")
    private final Deque<HikariDataSource> free = new ArrayDeque<>();

    @GuardedBy("this")
    private final Deque<Borrowed> held = new ArrayDeque<>();

    @GuardedBy("this")
    private @Nullable Future<?> idleAlarm;

    @GuardedBy("this")
    private boolean closed;

    ReaderPool(ConnectionFactory factory, int maxConnections) {
        this.factory = factory;
        this.server = factory.server();
        this.maxConnections = maxConnections;
        this.logins = new LoginGuard(factory);
        timer.setRemoveOnCancelPolicy(true);
    }

    /** The vendor's connections whose sessions have been made read-only, and have not been reset since. */
    public Set<Connection> readied() {
        return readied;
    }

    public ConnectionFactory factory() {
        return factory;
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
    private synchronized Optional<Lease> reserveHeld() {
        Borrowed borrowed = held.poll();
        if (borrowed == null) {
            return Optional.empty();
        }

        return Optional.of(new Lease(this, borrowed));
    }

    /** Called when a connection has logged in as the readers do, and so has shown what kind of server they reach. */
    public void noteLogin(Reset ofServer) {
        logins.forgetRefusal();
        reset.compareAndSet(Reset.NONE, ofServer);
    }

    Reset reset() {
        return requireNonNull(reset.get());
    }

    /** A connection that a statement cannot do without, if there is one now. */
    Optional<Lease> reserveOne() {
        return reserve(1, 1).stream().findFirst().or(this::reserveHeld);
    }

    /** Waits for as long as the vendor's driver takes to log in. */
    Borrowed borrow() throws SQLException {
        HikariDataSource slot = takeSlot();
        while (true) {
            try {
                return new Borrowed(slot, slot.getConnection());
            } catch (SQLException e) {
                if (e instanceof SQLTransientConnectionException && e.getCause() == null) {
                    continue;
                }
                discard(slot);
                if (e.getCause() == null || e.getCause() instanceof SQLException || slot.isReadOnly()) {
                    throw e.getCause() instanceof SQLException cause ? cause : e;
                }
                // HikariCP could not set the connection up. It makes each writable unless told, which a file opened
                // read-only refuses.
                isReadOnly = true;
                slot = takeSlot();
            }
        }
    }

    synchronized AutoCloseable hold(Borrowed borrowed) {
        borrowed.holds++;
        AtomicBoolean open = new AtomicBoolean(true);
        return () -> {
            if (open.getAndSet(false) && endHold(borrowed)) {
                giveBack(borrowed);
            }
        };
    }

    /** One that is spoilt is leased no more, but stays open for the results that hold it. */
    void endLease(Borrowed borrowed, boolean isSpoilt) {
        synchronized (this) {
            borrowed.isSpoilt = isSpoilt;
            if (borrowed.holds > 0) {
                if (!isSpoilt) {
                    held.add(borrowed);
                }
                return;
            }
        }
        giveBack(borrowed);
    }

    /** Whether the connection is now to go back. */
    private synchronized boolean endHold(Borrowed borrowed) {
        return --borrowed.holds == 0 && (borrowed.isSpoilt || held.remove(borrowed));
    }

    private void giveBack(Borrowed borrowed) {
        boolean isReusable = !borrowed.isSpoilt;
        try {
            borrowed.pooled.close();
        } catch (SQLException e) {
            LOG.debug("Could not return a reader", e);
            isReusable = false;
        }
        if (!isReusable || !putBack(borrowed.slot)) {
            discard(borrowed.slot);
        }
        addReserved(-1);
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
        return slots.stream()
                .mapToInt(slot -> slot.getHikariPoolMXBean().getTotalConnections())
                .sum();
    }

    void closeIdle() {
        Stream.generate(this::pollFree).takeWhile(Objects::nonNull).forEach(this::discard);
    }

    /** A slot that is out is closed when it comes back. */
    void close() {
        synchronized (this) {
            closed = true;
        }
        closeIdle();
        stopTimerIfDone();
    }

    private synchronized HikariDataSource takeSlot() throws SQLException {
        if (closed) {
            throw new SQLNonTransientConnectionException(
                    "The connection is closed.", SqlState.CONNECTION_CLOSED.code());
        }
        if (!free.isEmpty()) {
            return free.pop();
        }
        HikariConfig config = new HikariConfig();
        config.setPoolName("braid-readers");
        config.setDataSource(logins);
        config.setScheduledExecutor(timer);
        config.setMaximumPoolSize(1);
        config.setMinimumIdle(0);
        config.setReadOnly(isReadOnly);
        config.setInitializationFailTimeout(-1);
        config.setIdleTimeout(TimeUnit.SECONDS.toMillis(IDLE_SECONDS));
        config.setConnectionTimeout(POLL_MILLIS);
        HikariDataSource slot = new HikariDataSource(config);
        slots.add(slot);
        return slot;
    }

    /** False if the pool has closed. HikariCP looks for idle connections only twice a minute, so an alarm closes them on time. */
    private synchronized boolean putBack(HikariDataSource slot) {
        if (closed) {
            return false;
        }
        free.push(slot);
        if (idleAlarm != null) {
            idleAlarm.cancel(false);
        }
        idleAlarm = timer.schedule(this::closeIdle, IDLE_SECONDS, TimeUnit.SECONDS);
        return true;
    }

    private synchronized @Nullable HikariDataSource pollFree() {
        return free.poll();
    }

    private void discard(HikariDataSource slot) {
        slot.close();
        slots.remove(slot);
        stopTimerIfDone();
    }

    /** A slot that is still logging in needs the timer, or HikariCP drops the connection and tries again. */
    private synchronized void stopTimerIfDone() {
        if (closed && slots.isEmpty()) {
            timer.shutdownNow();
        }
    }

    private static java.util.logging.Logger quiet(String name) {
        java.util.logging.Logger logger = java.util.logging.Logger.getLogger(name);
        if (logger.getLevel() == null) {
            logger.setLevel(java.util.logging.Level.SEVERE);
        }
        return logger;
    }
}
