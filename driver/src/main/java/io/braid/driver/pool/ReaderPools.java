package io.braid.driver.pool;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.driver.config.ConnectionFactory;
import io.braid.rewriter.sql.SqlState;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The process's pools. Connections that log in alike share one, and it closes with the last of them. */
public final class ReaderPools {
    @GuardedBy("ReaderPools.class")
    private static final Map<Key, ReaderPool> POOLS = new HashMap<>();

    @GuardedBy("ReaderPools.class")
    private static final Map<Key, Integer> USERS = new HashMap<>();

    private ReaderPools() {}

    private record Key(ConnectionFactory factory, int maxConnections) {}

    /** Costs nothing until a reader is first borrowed. */
    public static synchronized ReaderPool join(ConnectionFactory factory, int maxConnections) {
        Key key = new Key(factory, maxConnections);
        USERS.merge(key, 1, Integer::sum);
        return POOLS.computeIfAbsent(key, unused -> new ReaderPool(factory, maxConnections));
    }

    public static void leave(ReaderPool pool) {
        Key key = new Key(pool.factory(), pool.maxConnections());
        synchronized (ReaderPools.class) {
            if (USERS.computeIfPresent(key, (unused, users) -> users == 1 ? null : users - 1) != null) {
                return;
            }
            POOLS.remove(key);
        }
        pool.close();
    }

    /**
     * A lease of each pool, or none at all: statements that each held a part of what they need would wait for each other.
     *
     * @throws SQLException if the cap on one server's connections is too low for them ever to be had
     */
    public static Optional<List<Lease>> reserveTogether(List<ReaderPool> pools) throws SQLException {
        List<Lease> leases = new ArrayList<>();
        for (ReaderPool pool : pools) {
            long needed = pools.stream()
                    .filter(other -> other.server().equals(pool.server()))
                    .count();
            if (needed > pool.maxConnections()) {
                throw new SQLNonTransientException(
                        "The statement names " + needed
                                + " catalogs of one server, and each needs a connection. Raise braid.maxConnections.",
                        SqlState.TOO_MANY_CONNECTIONS.code());
            }
        }
        pools.forEach(pool -> pool.reserveOne().ifPresent(leases::add));
        if (leases.size() == pools.size()) {
            return Optional.of(leases);
        }
        leases.forEach(Lease::close);
        return Optional.empty();
    }

    /** The connections that Braid has open besides the programs' own. */
    public static synchronized int open() {
        return POOLS.values().stream().mapToInt(ReaderPool::open).sum();
    }

    /** Those of them that a statement or a result holds. */
    public static synchronized int inUse() {
        return POOLS.values().stream().mapToInt(ReaderPool::reserved).sum();
    }

    /** Sets aside up to {@code wanted} connections, within the cap that all pools of one server share. */
    static synchronized int reserve(ReaderPool pool, int wanted, int spareAtServer) {
        List<ReaderPool> others = POOLS.values().stream()
                .filter(other -> !other.equals(pool) && other.server().equals(pool.server()))
                .toList();
        int reservedByOthers = others.stream().mapToInt(ReaderPool::reserved).sum();
        int idle = Math.max(0, pool.open() - pool.reserved());
        int granted = Math.max(
                0,
                Math.min(
                        wanted,
                        Math.min(
                                pool.maxConnections() - pool.reserved() - reservedByOthers,
                                idle + Math.max(0, spareAtServer))));
        pool.addReserved(granted);
        int openInOthers = others.stream()
                .mapToInt(other -> Math.max(other.open(), other.reserved()))
                .sum();
        if (Math.max(pool.open(), pool.reserved()) + openInOthers > pool.maxConnections()) {
            others.forEach(ReaderPool::closeIdle);
        }
        return granted;
    }
}
