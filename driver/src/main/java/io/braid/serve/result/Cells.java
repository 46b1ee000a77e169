package io.braid.serve.result;

import io.braid.serve.wire.MessageWriter;
import java.io.IOException;

/** The cells of one row, each a stretch of some array. It is filled anew for each row. */
public final class Cells {
    private final byte[][] arrays;
    private final int[] starts;
    private final int[] lengths;

    Cells(int count) {
        this.arrays = new byte[count][];
        this.starts = new int[count];
        this.lengths = new int[count];
    }

    /** The length is -1 for NULL. */
    void set(int column, byte[] array, int start, int length) {
        arrays[column] = array;
        starts[column] = start;
        lengths[column] = length;
    }

    int count() {
        return lengths.length;
    }

    byte[] array(int column) {
        return arrays[column];
    }

    int start(int column) {
        return starts[column];
    }

    int length(int column) {
        return lengths[column];
    }

    int countedLength() {
        int total = Short.BYTES + lengths.length * Integer.BYTES;
        for (int length : lengths) {
            total += Math.max(0, length);
        }
        return total;
    }

    /** The count of cells, and each with its length: the form of a {@code DataRow}, and of a row of a binary {@code COPY}. */
    void writeCounted(MessageWriter out) throws IOException {
        out.int16(lengths.length);
        for (int i = 0; i < lengths.length; i++) {
            out.int32(lengths[i]);
            out.write(arrays[i], starts[i], lengths[i]);
        }
    }
}
