package io.braid.driver.spi;

/** A known driver in a version, mode or class loader whose rows cannot be copied. They stay in its own result set. */
public interface PlainVendor extends Vendor {
    int FETCH_ROWS = 1_000;

    /** The fetch size with which the driver streams, in batches of at most so many rows. */
    default int streamingFetchSize(int wanted, int mostRows) {
        return Math.min(wanted > 0 ? wanted : FETCH_ROWS, mostRows);
    }

    /** Whether the driver loads the rest of a streaming result by itself when its connection is used for something else. */
    default boolean keepsInterruptedResults() {
        return false;
    }
}
