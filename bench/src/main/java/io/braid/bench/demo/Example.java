package io.braid.bench.demo;

import java.util.List;

/** A query for Braid, and the nearest to it that the stock driver can run. */
record Example(String title, String sql, String stockSql) {
    /** Few enough that the database's own nested loop ends within seconds. */
    private static final int JOINED_HITS = 20_000;

    static List<Example> over(Sample sample, String product) {
        String filter = "SELECT id, visitor FROM " + sample.hits() + " WHERE %s AND bytes > 90000";
        String ilike = filter.formatted("visitor ILIKE 'john'");
        boolean hasIlike = product.equals("PostgreSQL") || product.equals("H2");
        String scan = "SELECT id, ip, bytes, visitor FROM " + sample.hits();
        String join = "SELECT h.id, h.ip, g.country FROM " + sample.hits() + " h LEFT JOIN " + sample.geo()
                + " g ON h.ip BETWEEN g.ipstart AND g.ipend WHERE h.id <= " + JOINED_HITS;
        return List.of(
                new Example(
                        "A filter with ILIKE", ilike, hasIlike ? ilike : filter.formatted("LOWER(visitor) = 'john'")),
                new Example("A partitioned read", scan + " WITH ('numPartitions' 4, 'partitionColumn' 'id')", scan),
                new Example("A range join", join, join));
    }

    static Example across(Sample sample, String otherRanges) {
        String join = "SELECT g.country, COUNT(*) FROM " + sample.hits()
                + " h JOIN %s g ON h.ip BETWEEN g.ipstart AND g.ipend WHERE h.id <= " + JOINED_HITS
                + " GROUP BY g.country";
        return new Example("A join across two databases", join.formatted(otherRanges), join.formatted(sample.geo()));
    }
}
