package io.braid.rewriter.spi;

/** What becomes of a query that was run as typed in the hope that its result is small, when it is not. */
public enum Overflow {
    /** The driver holds all its rows. */
    BUFFERS,
    /** The rest of its rows go to disk, and the statement returns once it has ended. */
    SPOOLS,
    /** It goes on as a stream. */
    CONTINUES
}
