package io.braid.rewriter.federation.local;

import io.braid.rewriter.federation.pushdown.Fragment;

/**
 * A range join that DuckDB runs as an equality. Each of the fragment's rows is repeated, in a column {@code bucket}, for
 * each bucket that it touches; the function gives a key's bucket by binary search among the ranges' starts.
 *
 * @param low a range's start as a double, in DuckDB's SQL
 */
public record RangeLink(Fragment ranges, String function, String low, String high) {}
