package io.braid.rewriter.cost;

import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.Link;
import java.util.Locale;

/** The seconds that each way of joining takes. The rates were measured on two cores; only their ratios matter. */
public final class Costs {
    public static final double PAIR = 40e-9;
    public static final double SORTED_ROW = 0.3e-6;

    /** The rows that a read is expected to have for each join key that it is sent. */
    public static final int ROWS_PER_KEY = 10;

    private static final double SETUP = 5e-3;
    private static final int ROUND_TRIPS = 20;
    private static final double POINT_IN_MEMORY = 0.25e-6;
    private static final double RANGE_IN_MEMORY = 0.45e-6;
    private static final double BYTE_SENT = 2e-9;
    // The vendor's own read. A stream saves about a third of it, and has some six round trips, and a cursor more.
    private static final double ROW_READ = 0.07e-6;
    private static final double BYTE_READ = 8e-9;
    private static final double LEAST_STREAMED = 0.15;
    private static final int LEAST_ROUND_TRIPS_STREAMED = 25;
    private static final int LEAST_ROUND_TRIPS_BY_CURSOR = 100;
    private static final int PARTS_ROUND_TRIPS = 30;
    private static final int CHECKED_PARTS_ROUND_TRIPS = 80;
    private static final double BYTE_IN_PARTS = 6e-9;
    private static final double BYTE_IN_CHECKED_PARTS = 16e-9;
    private static final double POURING_BYTES_PER_SECOND = 10e6;
    private static final int POINT_BYTES = 16;
    private static final int RANGE_BYTES = 32;
    private static final double FINISHING = 40e-3;
    private static final int FINISHING_ROUND_TRIPS = 8;
    private static final double POINT_AT_SOURCE = 0.15e-6;
    // What each tenfold of the ranges adds to that, as the search gets longer and leaves the processor's cache.
    private static final double POINT_PER_DIGIT = 0.05e-6;
    private static final double RANGE_AT_SOURCE = 1.2e-6;

    private static final double REPEAT = 0.4e-6;
    private static final double PROBED_PAIR = 0.3e-6;
    private static final double SCANNED_ROW = 0.09e-6;
    // Cells and lookups take several steps for each row, where a bucket takes one.
    private static final double DETOUR_FACTOR = 3;

    // Those across databases were measured on TPC-H.
    private static final double FETCHED_ROW = 1e-6;
    private static final double ENGINE_START = 40e-3;
    // Shipping a row has the server join it, too.
    private static final double ROW_SHIPPED_INTO_TABLE = 2.5e-6;
    private static final double ROW_SHIPPED_AS_PARAMETER = 5e-6;
    // With each further table, the server's plan is more likely to be a poor one.
    private static final int FEW_TABLES = 3;
    private static final double FURTHER_TABLE = 10e-3;
    // The server has no parallel plan for joining its own rows to shipped ones, but may spare rows that keys cannot.
    private static final double JOINED_KEYED_ROW = 1.2e-6;
    private static final double JOINED_OTHER_ROW = 0.9e-6;
    // Keys that are expected to leave more rows than this leave far more, which the server need not read.
    private static final double MOST_KEYED_ROWS = 200_000;
    // From far away, fetching a row takes much longer than joining it.
    private static final double DISTANT_FACTOR = 0.2;

    private Costs() {}

    public static double inMemory(double points, Estimate ranges) {
        return SETUP + points * POINT_IN_MEMORY + ranges.rows() * RANGE_IN_MEMORY + ranges.bytes() * BYTE_SENT;
    }

    /** As {@link #inMemory}, where the pairs are only gathered into groups, so that sending the inputs is work that no other way has. */
    public static double groupedInMemory(double points, Estimate ranges, Link link, boolean mayHaveReaders) {
        double sending =
                link.seconds(ranges.rows() * RANGE_BYTES, false) + link.seconds(points * POINT_BYTES, mayHaveReaders);
        return FINISHING + FINISHING_ROUND_TRIPS * link.delaySeconds() + Math.max(sending, inMemory(points, ranges));
    }

    public static double atSource(double points, double ranges, boolean direct, BucketSyntax syntax) {
        double factor = (direct ? 1 : DETOUR_FACTOR) * syntax.relativeCost();
        double point = POINT_AT_SOURCE + POINT_PER_DIGIT * Math.log10(Math.max(1, ranges));
        return 2 * SETUP + factor * (points * point + ranges * RANGE_AT_SOURCE);
    }

    /** What heavy overlap adds to {@link #atSource}. */
    public static double surplus(double repeats, double pairs, boolean probes, BucketSyntax syntax) {
        return syntax.relativeCost() * (repeats * REPEAT + pairs * (probes ? PROBED_PAIR : PAIR));
    }

    public static double scan(double rows, BucketSyntax syntax) {
        return syntax.relativeCost() * rows * SCANNED_ROW;
    }

    /**
     * Whether readers would bring so many bytes over a link sooner than one connection. Checked parts have the source read each row twice, and are often begun
     * only once one connection has been tried.
     */
    public static boolean partsPay(double bytes, Link link, boolean areChecked) {
        double inParts = areChecked
                ? CHECKED_PARTS_ROUND_TRIPS * link.delaySeconds() + bytes * BYTE_IN_CHECKED_PARTS
                : PARTS_ROUND_TRIPS * link.delaySeconds() + bytes * BYTE_IN_PARTS;
        return inParts < link.seconds(bytes, false);
    }

    /** From so many rows on, a stream or its parts repay their start, where the vendor's driver would read the result in one round trip. */
    public static double leastStreamedRows(double rowBytes, Link link, boolean byCursor) {
        double roundTrips = byCursor ? LEAST_ROUND_TRIPS_BY_CURSOR : LEAST_ROUND_TRIPS_STREAMED;
        return (LEAST_STREAMED + roundTrips * link.delaySeconds()) / (ROW_READ + rowBytes * BYTE_READ);
    }

    /** What the questions about a join, and the start of another way, spend on the link. */
    public static double ofQuestions(double delaySeconds) {
        return ROUND_TRIPS * delaySeconds;
    }

    /** What a statement sends in so long if its time goes into sending rows, and not into finding them. */
    public static long pouringBytes(double seconds) {
        return (long) (seconds * POURING_BYTES_PER_SECOND);
    }

    /** To read rows from a source. */
    public static double fetching(double rows) {
        return rows * FETCHED_ROW;
    }

    /** To start the local engine, and read rows into it. */
    public static double inEngine(double rows) {
        return ENGINE_START + fetching(rows);
    }

    /** To send catalogs' rows to the own server, which takes {@code relativeCost} times as long as PostgreSQL. */
    public static double shipping(double rows, int tables, boolean intoTables, double relativeCost) {
        return rows * (intoTables ? ROW_SHIPPED_INTO_TABLE : ROW_SHIPPED_AS_PARAMETER) * relativeCost
                + Math.max(0, tables - FEW_TABLES) * FURTHER_TABLE;
    }

    /** For the own server to join its own rows to shipped ones. */
    public static double joiningOwnRows(double rows, boolean areKeyed, boolean isServerNear) {
        double seconds = areKeyed ? Math.min(rows, MOST_KEYED_ROWS) * JOINED_KEYED_ROW : rows * JOINED_OTHER_ROW;
        return isServerNear ? seconds : seconds * DISTANT_FACTOR;
    }

    /** No way is quicker than this, so a join that is needs no closer look. */
    public static double least() {
        return SETUP;
    }

    public static String format(double seconds) {
        if (seconds >= 3600) {
            return String.format(Locale.ROOT, "%.1f h", seconds / 3600);
        }
        return seconds >= 1
                ? String.format(Locale.ROOT, "%.1f s", seconds)
                : String.format(Locale.ROOT, "%.0f ms", seconds * 1000);
    }
}
