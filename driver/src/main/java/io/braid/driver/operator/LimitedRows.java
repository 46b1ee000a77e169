package io.braid.driver.operator;

import io.braid.driver.scan.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Skips some rows, and ends after some more. */
public final class LimitedRows implements Rows {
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
    public @Nullable ResultSet holder(int column) throws SQLException {
        return input.holder(column);
    }

    @Override
    public int position(int column) {
        return input.position(column);
    }

    @Override
    public PinnedRow pin() throws SQLException {
        return input.pin();
    }
}
