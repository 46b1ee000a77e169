package io.braid.driver.engine;

import io.braid.driver.spi.Addition;
import io.braid.driver.spi.Gate;
import io.braid.driver.spi.SessionState;
import io.braid.driver.spi.Source;
import io.braid.driver.spi.Vendor;
import io.braid.driver.support.Call;
import io.braid.rewriter.sql.SqlState;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Leaves the user's transaction as the vendor's driver would have. On some sources a query that fails aborts it, but Braid's queries
 * fail inside savepoints or on other connections. So the transaction is then aborted by a statement that fails on purpose.
 */
final class UserTransaction {
    private static final Logger LOG = LoggerFactory.getLogger(UserTransaction.class);
    private static final String ABORT = "SELECT CAST('A query of this transaction has failed' AS integer)";

    // Null on a source where a failure costs only its statement, and on a catalog.
    private final @Nullable Vendor vendor;
    private final SessionState marks;
    private final Gate gate;
    private volatile boolean abortIsDue;
    private volatile @Nullable SQLException unseen;

    UserTransaction(Source.User user) {
        this.marks = user.marks();
        this.gate = user.gate();
        this.vendor = !user.isCatalog() && user.connector().abortsOnFailure() ? user.vendor() : null;
    }

    /** Whether a query that failed now would abort a transaction. The connection must be free. */
    boolean isAtStake() throws SQLException {
        return vendor != null && !marks.isAutoCommitSuspended() && vendor.isInTransaction();
    }

    /** Notes the failure of a query of this transaction, and whether it has been thrown to the program. */
    void noteFailure(SQLException failure, boolean seen) {
        // Braid's own errors, such as a full disk, are of the JDK's classes.
        boolean isServers =
                !failure.getClass().getPackageName().equals("java.sql") || SqlState.QUERY_CANCELED.isOf(failure);
        if (vendor != null && isServers) {
            unseen = seen ? null : failure;
            abortIsDue = true;
        }
    }

    void noteSeen(SQLException failure) {
        unseen = failure.equals(unseen) ? null : unseen;
    }

    boolean isAbortDue() {
        return abortIsDue;
    }

    /** The connection must be free. Under {@code autosave=always} the driver recovers from this, as it would have from the query. */
    void abortIfDue() {
        if (vendor == null || !abortIsDue) {
            return;
        }
        abortIsDue = false;
        try {
            if (isAtStake() && vendor.transaction() != Vendor.Transaction.FAILED) {
                gate.execute(Addition.ENDING, ABORT);
            }
        } catch (SQLException intended) {
            LOG.trace("The transaction is aborted", intended);
        }
    }

    /** The server turns the commit of an aborted transaction into a rollback without a word, so a program that has seen no error is told. */
    <T> T end(Effect effect, Call<T> ending) throws SQLException {
        SQLException cause = vendor != null && vendor.transaction() == Vendor.Transaction.FAILED ? unseen : null;
        unseen = null;
        T result = ending.call();
        if (cause != null && effect == Effect.COMMIT) {
            throw new SQLException(
                    "Nothing was committed, as a query of the transaction failed at a row that had not been read: "
                            + cause.getMessage(),
                    cause.getSQLState(),
                    cause);
        }
        return result;
    }
}
