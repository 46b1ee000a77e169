package io.braid.driver.connector.duckdb;

import static java.util.Objects.requireNonNull;

import io.braid.driver.buffer.TextCells;
import io.braid.driver.spi.Decoder;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** One column of a chunk that is being filled: from a page's cells all at once where those are plain, and otherwise value by value. */
final class ColumnBatch {
    private final ColumnTransfer transfer;
    private final DuckDBWritableVector vector;
    private final @Nullable String[] texts;
    private final BitSet left = new BitSet();
    private byte @Nullable [] @Nullable [] encoded;
    private long characters;

    ColumnBatch(ColumnTransfer transfer, DuckDBWritableVector vector, int capacity) {
        this.transfer = transfer;
        this.vector = vector;
        this.texts = new String[transfer.as() == DuckDBColumnType.VARCHAR ? capacity : 0];
    }

    /** The length of its texts, which stay in the heap until they are handed over. */
    long characters() {
        return characters;
    }

    /** Takes what it can of so many cells, and leaves the rest. */
    void take(TextCells cells, Decoder decoder, int column, int at, int count) {
        ColumnTransfer.Reader reader = transfer.reader();
        if (transfer.isVerbatim() && decoder.isText(column)) {
            takeTexts(cells, at, count);
        } else if (reader != null && decoder.isPlain(column)) {
            takeNumbers(cells, reader, at, count);
        } else {
            left.set(at, at + count);
        }
    }

    /** The rows that it has not taken, and that are to be {@linkplain #copy copied}. */
    BitSet left() {
        return left;
    }

    void copy(@Nullable ResultSet row, int column, int at) throws SQLException {
        if (row == null || !transfer.copier().copy(row, column, vector, texts, at)) {
            vector.setNull(at);
        } else if (texts.length > 0) {
            characters += requireNonNull(texts[at]).length();
        }
    }

    void handOver(int count) {
        if (encoded != null) {
            for (int row = 0; row < count; row++) {
                String text = texts[row];
                if (text != null) {
                    encoded[row] = text.getBytes(StandardCharsets.UTF_8);
                }
            }
            vector.setStringUtf8Batch(0, Arrays.copyOf(encoded, count));
        } else if (texts.length > 0 && count > 0) {
            vector.setStrings(0, Arrays.copyOf(texts, count));
        }
    }

    /** Other text than ASCII is decoded first, since a server may send bytes that are not UTF-8. */
    private void takeTexts(TextCells cells, int at, int count) {
        byte[] @Nullable [] all = encoded == null ? new byte[texts.length][] : encoded;
        for (int row = 0; row < count; row++) {
            if (cells.length(row) < 0) {
                continue;
            }
            byte[] bytes = cells.bytes(row);
            if (cells.isAscii(row)) {
                all[at + row] = bytes;
            } else {
                texts[at + row] = new String(bytes, StandardCharsets.UTF_8);
            }
            characters += bytes.length;
        }
        encoded = all;
    }

    private void takeNumbers(TextCells cells, ColumnTransfer.Reader reader, int at, int count) {
        boolean isDecimal = transfer.as() == DuckDBColumnType.DECIMAL;
        for (int row = 0; row < count; row++) {
            if (cells.length(row) < 0) {
                vector.setNull(at + row);
                continue;
            }
            long value = reader.read(cells, row);
            if (value == TextCells.NOT_PLAIN) {
                left.set(at + row);
            } else if (isDecimal) {
                vector.setBigDecimal(
                        at + row, BigDecimal.valueOf(value, transfer.type().scale()));
            } else {
                vector.setLong(at + row, value);
            }
        }
    }
}
