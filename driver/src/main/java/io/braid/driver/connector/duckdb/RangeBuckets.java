package io.braid.driver.connector.duckdb;

import io.braid.driver.operator.Keys;
import io.braid.rewriter.federation.local.RangeLink;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.LongStream;

/** Readies a loaded fragment for a range join: repeats each range for its buckets, which our binary search finds. */
final class RangeBuckets {
    private static final int MOST_BOUNDARIES = 1 << 20;
    private static final int REPEATS_PER_RANGE = 4;

    private RangeBuckets() {}

    static void add(RangeLink link, DuckDb duck) throws SQLException {
        String table = link.ranges().name();
        long ranges = duck.number("SELECT count(*) FROM " + table);
        long stride = 1 + ranges / MOST_BOUNDARIES;
        long[] starts = starts(duck, "SELECT " + link.low() + " FROM " + table + " WHERE rowid % " + stride + " = 0");
        String finest = link.function() + "_finest";
        DuckDbNative.addBucket(duck.connection(), finest, starts);

        // Where ranges overlap heavily, fewer buckets keep the repeats in bounds.
        long repeats = duck.number("SELECT coalesce(sum(greatest(0, " + finest + "(" + link.high() + ") - " + finest
                + "(" + link.low() + "))), 0) FROM " + table);
        long width = 1 + repeats / Math.max(1, REPEATS_PER_RANGE * ranges);
        duck.execute("CREATE MACRO " + link.function() + "(key) AS " + finest + "(key) // " + width);
        duck.execute("CREATE OR REPLACE TABLE " + table + " AS SELECT *, CAST(unnest(range(" + link.function() + "("
                + link.low() + "), " + link.function() + "(" + link.high() + ") + 1)) AS INTEGER) AS bucket FROM "
                + table);
    }

    private static long[] starts(DuckDb duck, String sql) throws SQLException {
        LongStream.Builder starts = LongStream.builder();
        try (Statement statement = duck.connection().createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                starts.add(Keys.ordered(rows.getDouble(1)));
            }
        }
        return starts.build().sorted().toArray();
    }
}
