package io.braid.driver.cache;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.driver.support.Call;
import io.braid.driver.support.Threads;
import io.braid.rewriter.sql.SqlState;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;

/** The cached views of the process. */
public final class CachedViews {
    private static final Map<Key, CachedView> ALL = new ConcurrentHashMap<>();

    private static final CachedView.Timekeeper SYSTEM = new CachedView.Timekeeper() {
        @Override
        public long nanos() {
            return System.nanoTime();
        }

        @Override
        public Future<?> schedule(Runnable task, Duration delay) {
            return Threads.schedule(task, delay.toNanos());
        }

        @Override
        public void start(Runnable task) {
            Threads.create("braid-cache", task).start();
        }
    };

    @GuardedBy("CachedViews.class")
    private static boolean hasHook;

    /**
     * Who may share a copy.
     *
     * @param login the own database's URL and account
     * @param meaning all else that its rows depend on: the definition, the catalogs' logins, the role and the settings
     */
    public record Key(String login, String view, Duration maxAge, List<String> meaning) {}

    private CachedViews() {}

    /** The loader is kept only if the key is new. The memory of all copies together must stay within the limit. */
    public static synchronized CachedView of(Key key, long memoryLimit, Call<Copy.Contents> loader) {
        if (!hasHook) {
            hasHook = true;
            // What has spilled to disk must not outlast the process.
            Runtime.getRuntime().addShutdownHook(Threads.create("braid-cache", CachedViews::dropAll));
        }
        ALL.entrySet().removeIf(other -> other.getValue().isIdle());
        return ALL.computeIfAbsent(
                        key,
                        unused -> new CachedView(key.maxAge, SYSTEM, () -> within(memoryLimit, key, loader.call())))
                .found();
    }

    /** One login's copies, each with its view's name. */
    public static List<Map.Entry<String, CachedView.Status>> of(String login) {
        return ALL.entrySet().stream()
                .filter(entry -> entry.getKey().login.equals(login))
                .flatMap(entry ->
                        entry.getValue().status().stream().map(status -> Map.entry(entry.getKey().view, status)))
                .sorted(Map.Entry.comparingByKey())
                .toList();
    }

    public static void dropAll() {
        ALL.values().forEach(CachedView::drop);
        ALL.clear();
    }

    private static Copy.Contents within(long memoryLimit, Key key, Copy.Contents fresh) throws SQLException {
        long others = ALL.entrySet().stream()
                .filter(entry -> !entry.getKey().equals(key))
                .flatMap(entry -> entry.getValue().status().stream())
                .mapToLong(CachedView.Status::memoryBytes)
                .sum();
        if (others > 0 && others + fresh.table().memoryBytes() > memoryLimit) {
            fresh.table().close();
            throw new SQLNonTransientException(
                    "The copies of views would take more than braid.memoryLimit. Raise it.",
                    SqlState.OUT_OF_MEMORY.code());
        }
        return fresh;
    }
}
