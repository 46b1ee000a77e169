package io.braid.driver.connector.postgres;

import io.braid.driver.spi.CappedQuery;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Vendor;
import io.braid.driver.support.Resources;
import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.sql.Sql;
import java.lang.reflect.Field;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import org.postgresql.core.Tuple;
import org.postgresql.jdbc.PgResultSet;

/** Runs a query within caps. pgjdbc cannot hand a result over half read, so one that reaches its cap on rows is cut off there. */
final class PgjdbcCaps {
    private static final String SAVEPOINT = "braid_capped";

    private final Vendor vendor;
    private final Field rows = PgResultSet.class.getDeclaredField("rows");

    PgjdbcCaps(Vendor vendor) throws NoSuchFieldException {
        this.vendor = vendor;
        rows.setAccessible(true);
    }

    CappedQuery.Outcome run(CappedQuery query) throws SQLException {
        Caps caps = query.caps();
        // A cancel would abort the transaction.
        boolean needsSavepoint = caps.seconds() > 0
                && (vendor.transaction() != Vendor.Transaction.NONE
                        || !vendor.connection().getAutoCommit());
        CappedQuery.Whole whole =
                caps.inText() || needsSavepoint ? byStandIn(query, needsSavepoint) : byOwnStatement(query);
        List<?> all = rowsOf(whole.result());
        if (caps.rows() == 0 || all.size() < caps.rows()) {
            return new CappedQuery.Whole(
                    whole.result(), whole.standIn(), all.isEmpty() ? 0 : ((Tuple) all.get(all.size() / 2)).length());
        }
        try (Statement standIn = whole.standIn()) {
            whole.result().close();
        }
        return CappedQuery.GivenUp.TOO_LARGE;
    }

    /** Under {@code autosave=always} the driver has already done so. */
    void recover() throws SQLException {
        if (vendor.transaction() == Vendor.Transaction.FAILED) {
            Probe.execute(vendor.connection(), "ROLLBACK TO " + SAVEPOINT + "; RELEASE " + SAVEPOINT);
        }
    }

    /** The limit travels beside the text, and plays no part in planning. */
    private static CappedQuery.Whole byOwnStatement(CappedQuery query) throws SQLException {
        Statement own = query.own();
        own.setMaxRows(query.caps().rows());
        try {
            return new CappedQuery.Whole(query.asTyped().call(), null);
        } finally {
            if (!own.isClosed()) {
                own.setMaxRows(0);
            }
        }
    }

    private CappedQuery.Whole byStandIn(CappedQuery query, boolean inSavepoint) throws SQLException {
        Query typed = query.query();
        Optional<Sql> limited =
                query.caps().inText() ? typed.limitedTo(query.caps().rows()) : Optional.empty();
        Sql text =
                limited.orElseGet(() -> typed.splice().render(typed.statement().tokens()));
        RemoteQuery remote = new RemoteQuery(
                inSavepoint ? Sql.format("SAVEPOINT " + SAVEPOINT + "; %s\n; RELEASE " + SAVEPOINT, text) : text,
                query.bindings());
        Statement standIn = remote.open(vendor.connection());
        try {
            standIn.setFetchSize(0);
            standIn.setMaxRows(limited.isPresent() ? 0 : query.caps().rows());
            if (!query.scope().run(standIn, () -> remote.execute(standIn))) {
                standIn.getMoreResults();
            }
            return new CappedQuery.Whole(standIn.getResultSet(), standIn);
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, standIn);
            throw e;
        }
    }

    private List<?> rowsOf(ResultSet result) {
        try {
            return (List<?>) rows.get(result);
        } catch (IllegalAccessException e) {
            throw new AssertionError("The field was made accessible", e);
        }
    }
}
