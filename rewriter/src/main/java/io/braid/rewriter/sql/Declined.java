package io.braid.rewriter.sql;

/** A rule's refusal to fire, with the reason that {@code EXPLAIN FORMATTED} shows. It is never an error. */
public final class Declined extends Exception {
    private final String reason;

    public Declined(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    public static void unless(boolean condition, String reason) throws Declined {
        if (!condition) {
            throw new Declined(reason);
        }
    }

    public String reason() {
        return reason;
    }
}
