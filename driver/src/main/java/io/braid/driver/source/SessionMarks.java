package io.braid.driver.source;

import io.braid.rewriter.lex.Span;

/** What the program has done on its connection that no server will tell us. A stale mark only costs speed. */
public final class SessionMarks {
    private volatile boolean savepoint;
    private volatile boolean tableLocks;
    private volatile boolean unwrapped;

    /** Notes a statement that is not a query, before it runs. */
    public void note(Span statement) {
        savepoint |= statement.isEmpty() || statement.mentions("savepoint");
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
