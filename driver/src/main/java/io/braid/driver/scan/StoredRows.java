package io.braid.driver.scan;

import java.sql.ResultSet;
import java.sql.SQLException;

/** All the rows of a scan, in memory, to be read in any order. */
public interface StoredRows {
    int size();

    /** A result set that is on this row, until the next call. */
    ResultSet row(int index) throws SQLException;

    /** As {@link #row}, but it stays there. */
    ResultSet pin(int index) throws SQLException;

    /** Advice that these rows are about to be read; a negative index stands for none. */
    default void prefetch(int[] indexes, int count) {}
}
