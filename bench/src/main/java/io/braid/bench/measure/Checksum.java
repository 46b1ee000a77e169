package io.braid.bench.measure;

import java.io.Serializable;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Identifies a multiset of rows: order does not count, and duplicates do. */
public record Checksum(long rows, long sum) implements Serializable {
    public static final Checksum EMPTY = new Checksum(0, 0);

    /** Reads every column of the current row. */
    public interface RowHash {
        long of(ResultSet row) throws SQLException;
    }

    /** Adds a value to a row's hash, which starts at 0. The mixing keeps two rows from swapping values unseen. */
    public static long mix(long hash, long value) {
        long mixed = (hash + value + 1) * 0x9E3779B97F4A7C15L;
        return mixed ^ (mixed >>> 32);
    }

    public Checksum plus(Checksum other) {
        return new Checksum(rows + other.rows, sum + other.sum);
    }
}
