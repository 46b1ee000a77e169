package io.braid.spark.join;

/** Which rows a join gives. */
public enum Keep {
    PAIRS,
    PAIRS_AND_LONE_POINTS,
    MATCHED_POINTS,
    LONE_POINTS
}
