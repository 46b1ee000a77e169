package io.braid.driver.scan;

import io.braid.driver.buffer.Page;
import io.braid.driver.spi.Decoder;
import io.braid.driver.spi.RowFormat;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Pages kept in memory, with the address of each row. */
final class PagedStore implements StoredRows {
    static final int BYTES_PER_ROW = Long.BYTES;

    private final byte[][] pages;
    // The page in the high half, the offset in the low.
    private final long[] addresses;
    private final RowFormat format;
    private final Connection user;
    private final Decoder decoder;
    private int touched;

    PagedStore(List<Page> source, RowFormat format, Connection user) throws SQLException {
        this.pages = source.stream().map(Page::data).toArray(byte[][]::new);
        this.addresses = new long[source.stream().mapToInt(Page::rows).sum()];
        int next = 0;
        for (int page = 0; page < pages.length; page++) {
            for (int row = 0; row < source.get(page).rows(); row++) {
                addresses[next++] =
                        (long) page << Integer.SIZE | source.get(page).rowStart(row);
            }
        }
        this.format = format;
        this.user = user;
        this.decoder = format.decoder(user);
    }

    @Override
    public int size() {
        return addresses.length;
    }

    @Override
    public ResultSet row(int index) throws SQLException {
        return show(decoder, index);
    }

    @Override
    public ResultSet pin(int index) throws SQLException {
        return show(format.decoder(user), index);
    }

    /** Touching the rows in one tight loop lets their cache misses overlap. */
    @Override
    public void prefetch(int[] indexes, int count) {
        int sum = touched;
        for (int i = 0; i < count; i++) {
            if (indexes[i] >= 0) {
                long address = addresses[indexes[i]];
                sum += pages[(int) (address >>> Integer.SIZE)][(int) address];
            }
        }
        touched = sum;
    }

    private ResultSet show(Decoder target, int index) throws SQLException {
        long address = addresses[index];
        target.show(pages[(int) (address >>> Integer.SIZE)], (int) address);
        return target.row();
    }
}
