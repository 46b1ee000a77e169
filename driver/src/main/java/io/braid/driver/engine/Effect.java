package io.braid.driver.engine;

import io.braid.rewriter.Planner;
import io.braid.rewriter.sql.lexer.Span;
import java.util.Set;

/** What a statement may do to the results that are open on its connection. */
public enum Effect {
    QUERY,
    /** It changes rows or the session, and takes no lock that a reader's would block. */
    WRITE,
    COMMIT,
    ROLLBACK,
    /** It may change a table's definition, and so wait for whoever is reading the table. */
    ANY;

    private static final Set<String> WRITES = Set.of(
            "insert",
            "update",
            "delete",
            "merge",
            "replace",
            "with",
            "values",
            "table",
            "set",
            "reset",
            "show",
            "explain",
            "savepoint",
            "release",
            "begin",
            "start");

    public static Effect of(Planner.Candidate candidate) {
        if (candidate.read()) {
            return QUERY;
        }
        Span statement = candidate.query().statement();
        if (statement.mentions(";") || statement.tokens().opaqueReason() != null) {
            return ANY;
        }
        if (statement.is(0, "commit") || statement.is(0, "end")) {
            return COMMIT;
        }
        if (statement.is(0, "rollback") || statement.is(0, "abort")) {
            return statement.mentions("to") ? WRITE : ROLLBACK;
        }
        return statement.isAny(0, WRITES) ? WRITE : ANY;
    }

    /** The effect when the program asks for a count, and not for a result. */
    public Effect withoutResult() {
        return this == QUERY ? WRITE : this;
    }
}
