package io.braid.driver.buffer;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Packs rows into pages. */
public final class PageBuilder {
    // Well below the size at which G1 gives an array regions of its own.
    private static final int PAGE_BYTES = 128 << 10;
    private static final int MOST_KEPT_BYTES = 4 << 20;

    private byte[] data = new byte[PAGE_BYTES + PAGE_BYTES / 8];
    private int[] rowStarts = new int[1024];
    private int size;
    private int rowStart;
    private int rows;

    public void addCell(byte @Nullable [] value) {
        if (value == null) {
            reserve(0, -1);
        } else {
            addCell(value, 0, value.length);
        }
    }

    public void addCell(byte[] source, int offset, int length) {
        reserve(length, length);
        System.arraycopy(source, offset, data, size, length);
        size += length;
    }

    public void endRow() {
        if (rows == rowStarts.length) {
            rowStarts = Arrays.copyOf(rowStarts, rows * 2);
        }
        rowStarts[rows++] = rowStart;
        rowStart = size;
    }

    public int rows() {
        return rows;
    }

    public boolean isFull() {
        return size >= PAGE_BYTES;
    }

    /** Takes the rows added so far. */
    public Page build() {
        Page page = new Page(Arrays.copyOf(data, size), Arrays.copyOf(rowStarts, rows));
        clear();
        // One wide row must not leave every reader with an array of its size.
        data = data.length > MOST_KEPT_BYTES ? new byte[PAGE_BYTES + PAGE_BYTES / 8] : data;
        return page;
    }

    public void clear() {
        size = 0;
        rowStart = 0;
        rows = 0;
    }

    private void reserve(int bytes, int length) {
        int needed = Math.addExact(size + Page.LENGTH_BYTES, bytes);
        if (needed > data.length) {
            data = Arrays.copyOf(data, Math.addExact(needed, PAGE_BYTES));
        }
        Page.LENGTH.set(data, size, length);
        size += Page.LENGTH_BYTES;
    }
}
