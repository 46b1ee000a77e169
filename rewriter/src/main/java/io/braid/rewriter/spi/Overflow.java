package io.braid.rewriter.spi;

/** What becomes of a query that was run as typed in the hope that its result is small, when it is not. */
public enum Overflow {
    /** The driver holds all its rows. */
    BUFFERS,
    /** It is cut off, and must be run again. */
    RESTARTS,
    /** It goes on as a stream. */
    CONTINUES
}
