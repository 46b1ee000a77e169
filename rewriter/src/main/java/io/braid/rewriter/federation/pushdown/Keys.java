package io.braid.rewriter.federation.pushdown;

/** How the texts that a {@link KeyLink} brings find rows of its target. */
public sealed interface Keys permits JoinKeys, Bounds {
    /** The most that are worth gathering for a query that has so many rows without them. */
    int most(double targetRows);
}
