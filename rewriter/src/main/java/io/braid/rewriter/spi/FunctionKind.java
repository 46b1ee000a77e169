package io.braid.rewriter.spi;

/** What calling a function means for moving it, repeating it or stopping early. */
public enum FunctionKind {
    /** Its value depends on its arguments and on settings that readers copy. */
    PURE,
    /** It has no side effect, but another connection or another call may give another value. */
    UNREPEATABLE,
    /** It may give another value at each call. */
    VOLATILE,
    AGGREGATE,
    SIDE_EFFECT,
    UNKNOWN
}
