package io.braid.driver.buffer;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Rows packed into one array, which costs the garbage collector nothing and can be written to a file as it is. A row is
 * its cells, each a length (-1 for NULL) and that many bytes.
 */
public final class Page {
    public static final int LENGTH_BYTES = Integer.BYTES;
    public static final Page EMPTY = new Page(new byte[0], new int[0]);
    static final VarHandle LENGTH = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] data;
    private final int[] rowStarts;

    Page(byte[] data, int[] rowStarts) {
        this.data = data;
        this.rowStarts = rowStarts;
    }

    /** The length of the cell at an offset, or -1 if it is NULL. */
    public static int cellLength(byte[] data, int offset) {
        return (int) LENGTH.get(data, offset);
    }

    public byte[] data() {
        return data;
    }

    public int rows() {
        return rowStarts.length;
    }

    public int rowStart(int row) {
        return rowStarts[row];
    }

    public long bytes() {
        return data.length + (long) rowStarts.length * Integer.BYTES;
    }

    int[] rowStarts() {
        return rowStarts;
    }
}
