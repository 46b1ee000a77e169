package io.braid.driver.pool;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.driver.config.ConnectionFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
