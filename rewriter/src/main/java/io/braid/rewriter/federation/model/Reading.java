package io.braid.rewriter.federation.model;

/** What an operation takes a value for. */
public enum Reading {
    TEXT,
    NUMBER,
    /** It is only passed on, or told from others of its kind. */
    AS_IT_IS,
    UNKNOWN
}
