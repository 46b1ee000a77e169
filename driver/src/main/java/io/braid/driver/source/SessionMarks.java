package io.braid.driver.source;

import io.braid.rewriter.lex.Span;
import java.util.Set;

/** What the program has done on its connection that no server will tell us. A stale mark only costs speed. */
public final class SessionMarks {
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

    private volatile boolean settings;
    private volatile boolean savepoint;
    private volatile boolean tableLocks;
    private volatile boolean unwrapped;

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
    }

    public void noteUnwrapped() {
        unwrapped = true;
    }

    /** Whether the session may have a role, a setting or a temporary table that a new one would lack. */
    boolean maybeChangedSession() {
        return settings;
    }

    /** Readers copy the catalog and the schema, so choosing those is harmless. */
    private static boolean leavesSessionAlone(Span statement) {
        return (statement.isSequence(0, "set", "schema") && statement.size() == 3)
                || (statement.is(0, "use") && statement.size() == 2)
                || (statement.isAny(0, LEAVE_SESSION_ALONE)
                        && OF_THE_SESSION.stream().noneMatch(statement::mentions));
    }

    boolean maybeInSavepoint() {
        return savepoint;
    }

    boolean maybeHoldsTableLocks() {
        return tableLocks;
    }

    /** Whether the program has the vendor's connection, and so could use it without our knowing. */
    public boolean isUnwrapped() {
        return unwrapped;
    }
}
