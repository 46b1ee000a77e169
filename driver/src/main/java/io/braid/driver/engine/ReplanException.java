package io.braid.driver.engine;

import java.sql.SQLException;

/** A plan that could not be carried out as it stood. Nothing has reached the program yet, so another can be made. */
final class ReplanException extends SQLException {
    private static final long serialVersionUID = 1;

    enum Kind {
        NO_READERS,
        /** The ranges need more than one query may have. */
        TOO_MANY_RANGES,
        /** They need more than other queries have left. */
        MEMORY_IN_USE,
        RELOADED,
        NO_SNAPSHOT,
        /** The pairs of a join in memory could not be made into groups for the source. */
        NOT_GROUPED,
        REWRITE_FAILED,
        /** It has begun as typed, and readers would end it sooner. */
        GAINS_FROM_PARTS,
        /** As typed, it has used up the time of its trial. */
        TOO_SLOW,
        /** The source would not take what Braid sent, though it may take the statement as typed. */
        REFUSED
    }

    private final Kind kind;
    private final String reason;

    ReplanException(Kind kind, String reason) {
        super(reason);
        this.kind = kind;
        this.reason = reason;
    }

    Kind kind() {
        return kind;
    }

    String reason() {
        return reason;
    }
}
