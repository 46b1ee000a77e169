package io.braid.driver.engine;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.support.Call;
import io.braid.driver.support.Resources;
import java.sql.SQLException;
import java.util.List;

/** A run that plans a statement and starts it, and plans again for as long as each failure only rules one way out. */
public abstract class ReplanningRun implements Run {
    protected final Session session;
    protected final CancellationScope scope;
    // Held while it starts, so that another thread cannot give back what is still being set up.
    private final Object starting = new Object();
    private volatile boolean closed;

    protected ReplanningRun(Session session, CancellationScope scope) {
        this.session = session;
        this.scope = scope;
    }

    /** Undoes a failed attempt, and tells whether another way is left. It may throw a failure that says more. */
    protected abstract boolean recoversFrom(SQLException failure) throws SQLException;

    /** The run is closed if no attempt succeeds. */
    protected final <T> T untilStarted(Call<T> attempt) throws SQLException {
        synchronized (starting) {
            try {
                while (true) {
                    try {
                        return attempt.call();
                    } catch (SQLException | RuntimeException e) {
                        if (!recoversFrom(Resources.asSqlException(e))) {
                            throw e;
                        }
                    }
                }
            } catch (SQLException | RuntimeException e) {
                Resources.closeAfter(e, this);
                throw e;
            }
        }
    }

    @Override
    public final void cancel() throws SQLException {
        scope.cancel();
    }

    @Override
    public final boolean isClosed() {
        return closed;
    }

    @Override
    public final void close() throws SQLException {
        closed = true;
        Resources.closeAll(List.<AutoCloseable>of(scope::abandon, () -> {
            synchronized (starting) {
                release();
            }
        }));
    }
}
