package io.braid.driver.spi;

import java.util.Set;

/** The kinds of statement that Braid adds on a connection. Each declares the marks that it leaves, which the {@link Gate} must answer for. */
public enum Addition {
    /** Reads or sets a variable of the session, and opens no table. */
    SETTING(Mark.DIAGNOSTICS),
    /** Opens tables and reads none of their rows. */
    DEFINITION(Mark.DIAGNOSTICS, Mark.NEXT_TRANSACTION),
    /** Reads the server's own tables. */
    CATALOG(Mark.DIAGNOSTICS, Mark.NEXT_TRANSACTION, Mark.SNAPSHOT),
    /** Plans or runs a part of the program's text, for an answer that decides only the speed. */
    READ(Mark.DIAGNOSTICS, Mark.NEXT_TRANSACTION, Mark.SNAPSHOT, Mark.SIDE_EFFECTS),
    /** The same, where the statement's rows depend on the answer, so that no other connection can give it. */
    EXACT_READ(Mark.DIAGNOSTICS, Mark.NEXT_TRANSACTION, Mark.SNAPSHOT, Mark.SIDE_EFFECTS),
    /** Makes or fills a temporary table, where the {@link Stage} has found that it may. */
    TEMPORARY_TABLE(Mark.DIAGNOSTICS, Mark.NEXT_TRANSACTION),
    /** Begins a transaction or a savepoint of Braid's own, or takes or gives up a lock. */
    BEGINNING(Mark.DIAGNOSTICS, Mark.NEXT_TRANSACTION),
    /** Ends what was begun, after the program's statement, and cannot wait. */
    ENDING(Mark.LATER_DIAGNOSTICS);

    /** What a program could tell an added statement by. */
    public enum Mark {
        /** The row counts and warnings of the statement before the program's. */
        DIAGNOSTICS,
        /** Those of the program's statement. */
        LATER_DIAGNOSTICS,
        /** What {@code SET TRANSACTION} has asked for the next transaction alone. */
        NEXT_TRANSACTION,
        /** The moment of the transaction's snapshot, and the locks that reading takes. */
        SNAPSHOT,
        /** Whatever a view, a policy or a function writes. */
        SIDE_EFFECTS
    }

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is.
    private final Set<Mark> marks;

    Addition(Mark... marks) {
        this.marks = Set.of(marks);
    }

    public boolean leaves(Mark mark) {
        return marks.contains(mark);
    }
}
