package io.braid.driver.exec;

/** A plan that could not be carried out as it stood. Nothing has reached the program yet, so another can be made. */
final class Setback extends Exception {
    enum Kind {
        NO_READERS,
        NOT_IN_MEMORY,
        REWRITE_FAILED
    }

    private final Kind kind;
    private final String reason;

    Setback(Kind kind, String reason) {
        super(reason, null, false, false);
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
