package io.braid.driver.support;

import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Braid's threads are daemons that live for one task, so that none outlasts the work. */
public final class Threads {
    private static final ScheduledThreadPoolExecutor TIMER =
            new ScheduledThreadPoolExecutor(1, task -> create("braid-timer", task));

    static {
        TIMER.setRemoveOnCancelPolicy(true);
        TIMER.setKeepAliveTime(1, TimeUnit.SECONDS);
        TIMER.allowCoreThreadTimeOut(true);
    }

    private Threads() {}

    /** Work on one item. */
    public interface Task<T> {
        void run(T item) throws SQLException;
    }

    public static Thread create(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }

    public static Executor executor(String name) {
        return task -> create(name, task).start();
    }

    /** Runs a task that must not block. Once it is cancelled, nothing refers to it. */
    public static Future<?> schedule(Runnable task, long delayNanos) {
        return TIMER.schedule(task, delayNanos, TimeUnit.NANOSECONDS);
    }

    /** Runs the task on all items at once, so that their round trips overlap, and waits for every one. */
    public static <T> void runAll(String name, List<T> items, Task<T> task) throws SQLException {
        List<CompletableFuture<T>> futures = items.stream()
                .map(item -> async(executor(name), () -> {
                    task.run(item);
                    return item;
                }))
                .toList();
        join(CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new)));
    }

    public static <T> CompletableFuture<T> async(Executor executor, Call<T> call) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return call.call();
                    } catch (SQLException e) {
                        throw new CompletionException(e);
                    }
                },
                executor);
    }

    /** Waits a while for a future, and tells whether it is done, well or badly. An interrupt is kept for later. */
    public static boolean await(CompletableFuture<?> future, long millis) {
        boolean interrupted = Thread.interrupted();
        try {
            future.get(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            interrupted = true;
        } catch (ExecutionException | TimeoutException e) {
            return future.isDone();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        return future.isDone();
    }

    /** Waits for a result. Like the vendors' drivers, it is not stopped by an interrupt. */
    public static <T> T join(CompletableFuture<T> future) throws SQLException {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw Resources.asSqlException(Objects.requireNonNullElse(e.getCause(), e));
        }
    }
}
