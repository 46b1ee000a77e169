package io.braid.driver.connector.postgres;

import io.braid.driver.spi.CappedQuery;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.RowFormat;
import io.braid.driver.spi.Vendor;
import io.braid.driver.support.Resources;
import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.sql.SqlState;
import java.lang.reflect.Field;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.jdbc.PgResultSet;

/** Runs a query within caps. Past the one on rows it goes on into a spool. One with a cap on time may be stopped, so it runs read-only. */
final class PgjdbcCaps {
    // The setting would outlast a savepoint that is released.
    private static final String UNCOMPILED = "SET LOCAL jit = off; %s\n; SET LOCAL jit = on";

    private final Pgjdbc vendor;
    private final @Nullable RowValve valve;
    private final Field rows = PgResultSet.class.getDeclaredField("rows");

    private @Nullable Fence fence;

    PgjdbcCaps(Pgjdbc vendor, @Nullable RowValve valve) throws NoSuchFieldException {
        this.vendor = vendor;
        this.valve = valve;
        rows.setAccessible(true);
    }

    CappedQuery.Outcome run(CappedQuery query) throws SQLException {
        Fence around = query.caps().seconds() > 0 && vendor.transaction() != Vendor.Transaction.FAILED
                ? Fence.of(vendor, true)
                : null;
        fence = around;
        try {
            CappedQuery.Outcome outcome =
                    valve == null || query.caps().rows() == 0 ? start(query) : withinCaps(query, valve);
            fence = null;
            return outcome;
        } catch (SQLException e) {
            boolean wouldWrite = around != null && SqlState.READ_ONLY.isOf(e);
            // Any other failure is to abort the program's transaction, as it would have.
            if (around != null && (wouldWrite || !around.isInTransaction())) {
                Resources.closeAfter(e, around::undo);
            }
            // Only a stop is to be recovered from.
            fence = SqlState.QUERY_CANCELED.isOf(e)
                            && !query.scope().isCancelled()
                            && query.scope().remainingNanos() > 0
                            && around != null
                            && around.isInTransaction()
                    ? around
                    : null;
            if (wouldWrite) {
                return CappedQuery.GivenUp.WOULD_WRITE;
            }
            throw e;
        }
    }

    /** Undoes the query that was last fenced, if it has been stopped. */
    void recover() throws SQLException {
        Fence last = fence;
        fence = null;
        if (last != null) {
            last.undo();
        }
    }

    private CappedQuery.Outcome withinCaps(CappedQuery query, RowValve watching) throws SQLException {
        OverflowRows overflow = new OverflowRows(query.settings());
        RowValve.Watch watch = watching.watch(query.caps(), overflow, query.progress());
        try {
            CappedQuery.Whole whole = start(query);
            if (overflow.isEmpty()) {
                return new CappedQuery.Whole(whole.result(), whole.substitute(), watch.volume());
            }
            try (Statement substitute = whole.substitute();
                    ResultSet first = whole.result()) {
                RowFormat format = vendor.format(first.getMetaData());
                vendor.warm(format);
                return new CappedQuery.Spooled(
                        format,
                        overflow.finish((List<?>) rows.get(first)),
                        watch.volume(),
                        (substitute == null ? query.own() : substitute).getWarnings());
            }
        } catch (IllegalAccessException e) {
            throw new AssertionError("The field was made accessible", e);
        } catch (SQLException | RuntimeException | Error e) {
            Resources.closeAfter(e, overflow);
            throw e;
        } finally {
            watching.stopWatching();
        }
    }

    private CappedQuery.Whole start(CappedQuery query) throws SQLException {
        if (fence == null) {
            return new CappedQuery.Whole(query.asTyped().call());
        }
        Query typed = query.query();
        Caps.Trial trial = query.caps().trial();
        RemoteQuery bare = new RemoteQuery(typed.comments().addTo(typed.sql()), query.bindings());
        RemoteQuery remote = fence.around(trial != null && trial.avoidsCompiling() ? bare.within(UNCOMPILED) : bare);
        Statement substitute = remote.open(vendor.connection());
        try {
            substitute.setFetchSize(0);
            ResultSet result =
                    Probe.firstResult(substitute, query.scope().run(substitute, () -> remote.execute(substitute)));
            result.setFetchSize(query.own().getFetchSize());
            return new CappedQuery.Whole(result, substitute, null);
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, substitute);
            throw e;
        }
    }
}
