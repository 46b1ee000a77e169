package io.braid.rewriter.sql;

import org.jspecify.annotations.Nullable;

/** A rule's refusal to fire, with the reason that {@code EXPLAIN FORMATTED} shows. It is never an error. */
public final class Declined extends Exception {
    private final String reason;
    private final @Nullable String remedy;

    public Declined(String reason) {
        this(reason, null);
    }

    /** {@code remedy} is what the user could do about it, as a command. */
    public Declined(String reason, @Nullable String remedy) {
        super(reason, null, false, false);
        this.reason = reason;
        this.remedy = remedy;
    }

    public static void unless(boolean condition, String reason) throws Declined {
        unless(condition, reason, null);
    }

    public static void unless(boolean condition, String reason, @Nullable String remedy) throws Declined {
        if (!condition) {
            throw new Declined(reason, remedy);
        }
    }

    public String reason() {
        return reason;
    }

    public @Nullable String remedy() {
        return remedy;
    }

    /** The same refusal, with words before its reason. */
    public Declined prefixed(String words) {
        return new Declined(words + reason, remedy);
    }
}
