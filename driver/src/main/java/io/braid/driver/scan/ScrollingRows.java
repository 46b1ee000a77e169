package io.braid.driver.scan;

import java.sql.SQLException;

/** Rows that can be read again from any one on. */
public final class ScrollingRows implements ForwardingRows {
    private final Opener opener;
    private final long size;
    private Rows rows;

    public interface Opener {
        /** {@code first} counts from 0. */
        Rows from(long first) throws SQLException;
    }

    public ScrollingRows(Opener opener, long size) throws SQLException {
        this.opener = opener;
        this.size = size;
        this.rows = opener.from(0);
    }

    public long size() {
        return size;
    }

    /** The next batch then begins with this row, counted from 0. */
    public void restartAt(long row) throws SQLException {
        rows = opener.from(row);
    }

    @Override
    public int nextBatch() throws SQLException {
        return rows.nextBatch();
    }

    @Override
    public Rows input() {
        return rows;
    }
}
