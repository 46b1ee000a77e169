package io.braid.cli;

import io.braid.driver.jdbc.result.StreamResultSet;
import io.braid.driver.scan.ForwardingRows;
import io.braid.driver.scan.LiveRows;
import io.braid.driver.scan.Rows;
import io.braid.driver.support.Threads;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One running statement. It shows its progress on a terminal, and Ctrl-C stops it at the server too. */
final class Job implements AutoCloseable {
    private static final long TICK_MILLIS = 250;
    private static final String CLEAR_LINE = "\r\033[K";

    private final Statement statement;
    private final Thread onExit;
    private final long started = System.nanoTime();
    private final AtomicLong rows = new AtomicLong();
    private final ScheduledExecutorService ticker =
            Executors.newSingleThreadScheduledExecutor(task -> Threads.create("braid-progress", task));

    @SuppressWarnings("SystemConsoleNull") // It is null with no terminal, on all but Java 22 to 24.
    private boolean showing = System.console() != null;

    Job(Connection connection, int timeoutSeconds) throws SQLException {
        this.statement = connection.createStatement();
        if (timeoutSeconds != 0) {
            statement.setQueryTimeout(timeoutSeconds);
        }
        this.onExit = new Thread(this::cancel);
        Runtime.getRuntime().addShutdownHook(onExit);
        Future<?> unused =
                ticker.scheduleAtFixedRate(this::showProgress, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** The result, or null if the statement has none. Its warnings go to standard error. */
    @Nullable
    ResultSet execute(String sql) throws SQLException {
        boolean hasResult = statement.execute(sql);
        for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            tell("Warning: " + warning.getMessage());
        }
        return hasResult ? statement.getResultSet() : null;
    }

    /** The statement's next result, as a procedure may have several; null if there is none. */
    @Nullable
    ResultSet nextResult() throws SQLException {
        while (!statement.getMoreResults()) {
            if (statement.getUpdateCount() == -1) {
                return null;
            }
        }
        rows.set(0);
        return statement.getResultSet();
    }

    int updateCount() throws SQLException {
        return statement.getUpdateCount();
    }

    boolean next(ResultSet result) throws SQLException {
        boolean more = result.next();
        rows.lazySet(rows.getPlain() + (more ? 1 : 0));
        return more;
    }

    /** The result's rows, counted as they are read. */
    Rows batches(ResultSet result) {
        Rows all = result instanceof StreamResultSet stream ? stream.batches() : new LiveRows(result, () -> null);
        return new ForwardingRows() {
            @Override
            public int nextBatch() throws SQLException {
                int size = all.nextBatch();
                rows.lazySet(rows.getPlain() + size);
                return size;
            }

            @Override
            public Rows input() {
                return all;
            }

            @Override
            public @Nullable Paged paged() {
                return all.paged();
            }
        };
    }

    long rows() {
        return rows.get();
    }

    double seconds() {
        return (System.nanoTime() - started) / 1e9;
    }

    synchronized void tell(String message) {
        System.err.println((showing ? CLEAR_LINE : "") + message);
    }

    synchronized void hideProgress() {
        System.err.print(showing ? CLEAR_LINE : "");
        showing = false;
    }

    @Override
    public void close() throws SQLException {
        hideProgress();
        ticker.shutdown();
        statement.close();
    }

    private synchronized void showProgress() {
        if (showing) {
            System.err.printf(Locale.ROOT, "%s%,d rows, %.0f s", CLEAR_LINE, rows(), seconds());
        }
    }

    private void cancel() {
        try {
            if (!ticker.isShutdown()) {
                statement.cancel();
            }
        } catch (SQLException e) {
            tell("The query may still be running: " + e.getMessage());
        }
    }
}
