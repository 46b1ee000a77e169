package io.braid.rewriter;

import io.braid.rewriter.plan.Caps;

/** What the planner knows of a shape of statement. */
public sealed interface Shape {
    enum Size implements Shape {
        UNKNOWN,
        /** It has been small once, which is too little to go by. */
        SMALL,
        /** It has passed its cap, whatever the estimate says. */
        LARGE
    }

    /** What is known of a table's name. */
    enum View implements Shape {
        WITH_JOIN,
        WITHOUT_JOIN
    }

    /** A range join that may be forwarded under these caps, if it proves quick. */
    record Untimed(Caps caps) implements Shape {}

    /**
     * It may be forwarded with nothing asked.
     *
     * @param usualSeconds 0 unless it has a range join
     * @param instantRuns how many of its latest runs were so quick that their fence showed in their time
     */
    record Trusted(Caps caps, double usualSeconds, int instantRuns) implements Shape {
        Trusted(Caps caps, double usualSeconds) {
            this(caps, usualSeconds, 0);
        }
    }
}
