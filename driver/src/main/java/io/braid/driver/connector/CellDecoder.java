package io.braid.driver.connector;

import io.braid.driver.buffer.Page;
import io.braid.driver.spi.Decoder;
import java.sql.ResultSet;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A vendor's result set that stands on one row, whose array of cells we hold and fill anew. */
public final class CellDecoder implements Decoder {
    private final ResultSet row;
    private final byte[] @Nullable [] cells;

    public CellDecoder(ResultSet row, byte[] @Nullable [] cells) {
        this.row = row;
        this.cells = cells;
    }

    @Override
    public ResultSet row() {
        return row;
    }

    @Override
    public void show(byte[] data, int offset) {
        int position = offset;
        for (int i = 0; i < cells.length; i++) {
            int length = Page.cellLength(data, position);
            position += Page.LENGTH_BYTES;
            // Always a new array: getBytes hands it to the program.
            cells[i] = length < 0 ? null : Arrays.copyOfRange(data, position, position + length);
            position += Math.max(0, length);
        }
    }
}
