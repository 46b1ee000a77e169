package io.braid.rewriter.sql;

import org.jspecify.annotations.Nullable;

/** A rule's refusal to fire, with the reason that {@code EXPLAIN FORMATTED} shows. It is never an error. */
public final class Declined extends Exception {
    private final Code code;
    private final String reason;
    private final @Nullable String remedy;

    /** What a program can tell from a refusal. Its words are for people. */
    public enum Code {
        /** The rule cannot do it, or cannot show that it is safe. */
        NOT_POSSIBLE,
        /** The source does it well enough. */
        NOT_NEEDED
    }

    public Declined(String reason) {
        this(reason, null);
    }

    /** {@code remedy} is what the user could do about it, as a command. */
    public Declined(String reason, @Nullable String remedy) {
        this(Code.NOT_POSSIBLE, reason, remedy);
    }

    public Declined(Code code, String reason, @Nullable String remedy) {
        super(reason, null, false, false);
        this.code = code;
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

    public Code code() {
        return code;
    }

    public String reason() {
        return reason;
    }

    public @Nullable String remedy() {
        return remedy;
    }

    /** The same refusal, with words before its reason. */
    public Declined prefixed(String words) {
        return new Declined(code, words + reason, remedy);
    }
}
