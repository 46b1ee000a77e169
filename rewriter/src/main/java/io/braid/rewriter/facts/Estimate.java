package io.braid.rewriter.facts;

import java.util.Set;

/**
 * What the source expects of a query.
 *
 * @param bytes the size of the result
 * @param work the effort, in rows read
 * @param fullScan whether it reads its tables whole, with no index, join or sort
 * @param parallel whether the server would run it on several processes
 * @param relations the stored tables that it reads
 */
public record Estimate(
        double rows, double bytes, double work, boolean fullScan, boolean parallel, Set<String> relations) {}
