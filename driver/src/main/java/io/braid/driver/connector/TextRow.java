package io.braid.driver.connector;

import io.braid.driver.buffer.Page;
import io.braid.driver.buffer.PageBuilder;
import io.braid.driver.buffer.TextCells;
import io.braid.driver.jdbc.forward.ForwardingResultSet;
import io.braid.driver.spi.Decoder;
import io.braid.rewriter.federation.model.Times;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.List;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * A decoder that reads the commonest values straight from a page, where the server's text has only one possible meaning.
 * For every other type, getter and odd value, the vendor's decoder is put on the row and answers.
 */
public final class TextRow implements Decoder, ForwardingResultSet {
    private static final long NOT_PLAIN = TextCells.NOT_PLAIN;

    /** The columns that have a shortcut. */
    public enum Kind {
        INTEGER,
        /** {@code getBigDecimal} gives the number with the scale that it was sent with. */
        DECIMAL,
        /** {@code getString} gives the bytes as UTF-8. */
        TEXT,
        /** {@code getTimestamp} gives the wall-clock time in the given zone. */
        LOCAL_TIMESTAMP,
        /** {@code getString} gives a whole date, with or without a time in whole seconds, as it was sent. */
        PRINTED_DATE,
        /** Both of the last two. */
        PRINTED_TIMESTAMP,
        OTHER
    }

    private final Decoder vendor;
    private final Kind[] kinds;
    private final boolean printsAsSent;
    private final int[] offsets;
    private final int[] lengths;
    private final LocalTimestamps timestamps;
    private byte[] data = new byte[0];
    private int rowStart = -1;
    private boolean vendorIsOnRow = true;
    private boolean vendorAnsweredLast;
    private boolean wasNull;

    /** If it {@code printsAsSent}, {@code getString} gives the bytes of any column with a shortcut, as UTF-8. */
    public TextRow(Decoder vendor, List<Kind> kinds, boolean printsAsSent, TimeZone zone) {
        this.printsAsSent = printsAsSent;
        this.timestamps = new LocalTimestamps(zone);
        this.vendor = vendor;
        this.kinds = kinds.toArray(Kind[]::new);
        this.offsets = new int[kinds.size()];
        this.lengths = new int[kinds.size()];
    }

    @Override
    public ResultSet row() {
        return this;
    }

    @Override
    public boolean isText(int column) {
        return kinds[column - 1] == Kind.TEXT || (printsAsSent && isPlain(column));
    }

    @Override
    public boolean isPlain(int column) {
        return kinds[column - 1] != Kind.OTHER;
    }

    @Override
    public void show(byte[] page, int offset) {
        data = page;
        rowStart = offset;
        vendorIsOnRow = false;
        int position = offset;
        for (int i = 0; i < offsets.length; i++) {
            int length = Page.cellLength(page, position);
            position += Page.LENGTH_BYTES;
            lengths[i] = length;
            offsets[i] = position;
            position += Math.max(0, length);
        }
    }

    /** Adds a cell of the current row to a page, as it was sent. */
    public void copyCell(int column, PageBuilder page) {
        if (lengths[column - 1] < 0) {
            page.addCell(null);
        } else {
            page.addCell(data, offsets[column - 1], lengths[column - 1]);
        }
    }

    @Override
    public ResultSet delegate() throws SQLException {
        if (!vendorIsOnRow) {
            vendor.show(data, rowStart);
            vendorIsOnRow = true;
        }
        vendorAnsweredLast = true;
        return vendor.row();
    }

    @Override
    public boolean wasNull() throws SQLException {
        return vendorAnsweredLast ? vendor.row().wasNull() : wasNull;
    }

    @Override
    public long getLong(int column) throws SQLException {
        long value = integer(column - 1);
        return value != NOT_PLAIN ? value : delegate().getLong(column);
    }

    @Override
    public int getInt(int column) throws SQLException {
        long value = integer(column - 1);
        return value == (int) value ? (int) value : delegate().getInt(column);
    }

    @Override
    public @Nullable String getString(int column) throws SQLException {
        int i = column - 1;
        if (!isText(column) && !isPrintedAsSent(i)) {
            return delegate().getString(column);
        }
        return isNull(i) ? null : new String(data, offsets[i], lengths[i], StandardCharsets.UTF_8);
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
        int i = column - 1;
        if (kinds[i] == Kind.DECIMAL && !isNull(i)) {
            int end = offsets[i] + lengths[i];
            int point = end - 1;
            while (point > offsets[i] && data[point] != '.') {
                point--;
            }
            boolean whole = point == offsets[i];
            long unscaled = digits(offsets[i], end, whole ? -1 : point);
            if (unscaled != NOT_PLAIN) {
                return BigDecimal.valueOf(unscaled, whole ? 0 : end - point - 1);
            }
        }
        return delegate().getBigDecimal(column);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column) throws SQLException {
        int i = column - 1;
        Timestamp value = (kinds[i] == Kind.LOCAL_TIMESTAMP || kinds[i] == Kind.PRINTED_TIMESTAMP) && !isNull(i)
                ? timestamps.read(data, offsets[i], lengths[i])
                : null;
        return value != null ? value : delegate().getTimestamp(column);
    }

    private boolean isPrintedAsSent(int i) {
        int start = offsets[i];
        return (kinds[i] == Kind.PRINTED_DATE || kinds[i] == Kind.PRINTED_TIMESTAMP)
                && (lengths[i] == Times.DATE_LENGTH || lengths[i] == Times.SECONDS_LENGTH)
                && digits(start, start + 4, -1) > 0
                && digits(start + 5, start + 7, -1) > 0
                && digits(start + 8, start + 10, -1) > 0;
    }

    private long integer(int i) {
        if (kinds[i] != Kind.INTEGER) {
            return NOT_PLAIN;
        }
        return isNull(i) ? 0 : digits(offsets[i], offsets[i] + lengths[i], -1);
    }

    private long digits(int start, int end, int skipped) {
        return TextCells.digits(data, start, end, skipped);
    }

    private boolean isNull(int i) {
        vendorAnsweredLast = false;
        wasNull = lengths[i] < 0;
        return wasNull;
    }
}
