package io.braid.driver.operator;

import io.braid.driver.scan.ForwardingRows;
import io.braid.driver.scan.Rows;
import java.sql.SQLException;

/** Skips some rows, and ends after some more. */
public final class LimitedRows implements ForwardingRows {
    private final Rows input;
    private long toSkip;
    private long toPass;
    private int first;

    public LimitedRows(Rows input, long offset, long count) {
        this.input = input;
        this.toSkip = offset;
        this.toPass = count;
    }

    @Override
    public int nextBatch() throws SQLException {
        while (toPass > 0) {
            int size = input.nextBatch();
            first = (int) Math.min(size, toSkip);
            toSkip -= first;
            if (size == 0 || first < size) {
                int passed = (int) Math.min(size - first, toPass);
                toPass -= passed;
                return passed;
            }
        }
        return 0;
    }

    @Override
    public void seek(int index) throws SQLException {
        input.seek(first + index);
    }

    @Override
    public Rows input() {
        return input;
    }
}
