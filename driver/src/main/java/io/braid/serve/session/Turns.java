package io.braid.serve.session;

import io.braid.driver.support.Threads;
import io.braid.rewriter.sql.SqlState;
import io.braid.serve.backend.Backend;
import io.braid.serve.backend.SharedConnection;
import io.braid.serve.result.Outcome;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The times at which the front, and not the server, answers a client. It knows what a cancel has to stop. */
final class Turns {
    private static final Logger LOG = LoggerFactory.getLogger(Turns.class);

    private final Backend backend;
    private final Engine engine;
    private final Batch batch;
    private final Lookout lookout;
    private volatile boolean isCancelled;
    private volatile boolean hasTimedOut;
    private volatile @Nullable Outcome running;
    private @Nullable Future<?> timeout;

    /** Returns false if it has left the request to the server. */
    interface Answering {
        boolean run() throws IOException, SQLException;
    }

    Turns(Backend backend, Engine engine, Batch batch, InputStream client) {
        this.backend = backend;
        this.engine = engine;
        this.batch = batch;
        this.lookout = new Lookout(client, this::cancel);
    }

    InputStream requests() {
        return lookout;
    }

    /** A cancel that came between two batches is for neither. */
    void noteNewBatch() {
        if (isCancelled) {
            isCancelled = false;
            hasTimedOut = false;
        }
    }

    /** True if the client has been answered, if only with an error. {@code isLast} tells whether its batch ends with this request. */
    boolean take(boolean isLast, Answering answering) throws IOException {
        lookout.start();
        try {
            if (!batch.interrupt(!isLast)) {
                return true;
            }
            try (SharedConnection.Loan loan = engine.lend()) {
                boolean hasAnswered = answering.run();
                if (!hasAnswered) {
                    check();
                }
                return hasAnswered;
            } catch (SQLException e) {
                batch.fail(hasTimedOut && SqlState.QUERY_CANCELED.isOf(e) ? stop() : e);
                return true;
            }
        } finally {
            if (timeout != null) {
                timeout.cancel(false);
            }
            running = null;
            lookout.stop();
        }
    }

    /** The server would time each of the statements that Braid sends for this one, and no catalog's. */
    void limit(long millis) {
        Runnable expire = () -> {
            hasTimedOut = true;
            Threads.executor("braid-cancel").execute(this::cancel);
        };
        timeout = millis == 0 ? null : Threads.schedule(expire, TimeUnit.MILLISECONDS.toNanos(millis));
    }

    void noteRunning(Outcome outcome) throws SQLException {
        running = outcome;
        check();
    }

    void check() throws SQLException {
        if (isCancelled) {
            throw stop();
        }
    }

    /** Any thread may call it. */
    void cancel() {
        Outcome current = running;
        boolean isAtServer = !backend.owesNothing();
        // The request that the server is running may be of an earlier batch.
        if (current != null || !isAtServer || hasTimedOut) {
            isCancelled = true;
        }
        try {
            if (current != null) {
                current.cancel();
            }
            if (isAtServer || current == null) {
                backend.cancel();
            }
        } catch (IOException | SQLException e) {
            LOG.warn("A cancel has not reached the server", e);
        }
    }

    /** In the server's words, which some clients look for. */
    private SQLException stop() {
        return new SQLException(
                "canceling statement due to " + (hasTimedOut ? "statement timeout" : "user request"),
                SqlState.QUERY_CANCELED.code());
    }
}
