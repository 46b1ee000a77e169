package io.braid.rewriter.query;

/** Where the rows of other catalogs are joined. */
public enum JoinAt {
    /** Wherever that is exact and expected to be faster. */
    AUTO,
    SERVER,
    /** In this process, so that none of them reaches the connection's own server. */
    LOCAL
}
