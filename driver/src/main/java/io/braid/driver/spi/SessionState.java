package io.braid.driver.spi;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.hint.SnapshotMode;
import io.braid.rewriter.sql.lexer.Span;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** What the program has done on its connection that no server will tell us. A stale mark only costs speed. */
public final class SessionState {
    private static final Set<String> LEAVE_SESSION_ALONE = Set.of(
            "insert",
            "update",
            "delete",
            "merge",
            "truncate",
            "drop",
            "create",
            "alter",
            "grant",
            "revoke",
            "analyze",
            "comment",
            "commit",
            "rollback",
            "show",
            "describe",
            "explain");
    private static final Set<String> OF_THE_SESSION = Set.of("session", "temp", "temporary", "volatile", ";");

    // The locks of these fit a backend's share of the lock table, and their numbers its cache of subtransactions.
    private static final int MOST_SUBTRANSACTIONS = 8;

    private final AtomicInteger subtransactions = new AtomicInteger();
    private volatile boolean settings;
    private volatile boolean savepoint;
    private volatile boolean tableLocks;
    private volatile boolean unwrapped;
    private volatile boolean autoCommitSuspended;

    /** Notes a statement that is not a query, before it runs. */
    public void note(Span statement) {
        savepoint |= statement.isEmpty() || statement.mentions("savepoint");
        settings |= !leavesSessionAlone(statement);
        boolean locks = statement.mentions("lock")
                || statement.mentions("flush")
                || statement.tokens().opaqueReason() != null;
        tableLocks = locks || (tableLocks && !statement.is(0, "unlock"));
    }

    public void noteSavepoint() {
        savepoint = true;
    }

    public void noteTransactionEnd() {
        savepoint = false;
        subtransactions.set(0);
    }

    /** Notes that Braid has written inside a savepoint of its own, which the program's transaction must keep track of until it ends. */
    public void noteSubtransaction() {
        subtransactions.incrementAndGet();
    }

    public boolean mayAddSubtransaction() {
        return subtransactions.get() < MOST_SUBTRANSACTIONS;
    }

    public void noteAutoCommitSuspended(boolean suspended) {
        autoCommitSuspended = suspended;
    }

    /** Whether Braid, and not the program, has turned autocommit off. */
    public boolean isAutoCommitSuspended() {
        return autoCommitSuspended;
    }

    public void noteUnwrapped() {
        unwrapped = true;
    }

    /** For readers of plain JDBC, which copy only the catalog and the schema. */
    public void requireNothingToCopy(boolean inTransaction) throws Declined {
        Declined.unless(!inTransaction, "readers would not see this transaction's writes (use autocommit)");
        Declined.unless(
                !settings,
                "a statement may have given this session a role or a setting that readers would lack (set it in the URL)");
    }

    /** For readers of a driver whose rows cannot be copied, on a server that has snapshots. */
    public void requireNothingToShare(SnapshotMode mode, boolean hinted, boolean inTransaction) throws Declined {
        Declined.unless(
                hinted && mode == SnapshotMode.NONE,
                "with this version or mode of the driver, readers cannot share a snapshot (upgrade it, or give a hint with 'snapshot' 'none')");
        requireNothingToCopy(inTransaction);
    }

    /** Readers copy the catalog and the schema, so choosing those is harmless. */
    private static boolean leavesSessionAlone(Span statement) {
        return (statement.isSequence(0, "set", "schema") && statement.size() == 3)
                || (statement.is(0, "use") && statement.size() == 2)
                || (statement.isAny(0, LEAVE_SESSION_ALONE)
                        && OF_THE_SESSION.stream().noneMatch(statement::mentions));
    }

    public boolean maybeInSavepoint() {
        return savepoint;
    }

    public boolean maybeHoldsTableLocks() {
        return tableLocks;
    }

    /** Whether the program has the vendor's connection, and so could use it without our knowing. */
    public boolean isUnwrapped() {
        return unwrapped;
    }
}
