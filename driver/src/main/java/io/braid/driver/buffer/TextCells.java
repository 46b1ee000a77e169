package io.braid.driver.buffer;

import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Arrays;

/** Walks some rows of a page column by column, and reads the cells that hold a server's text in one of its plain forms. */
public final class TextCells {
    /** What a reader gives for a cell in any other form. */
    public static final long NOT_PLAIN = Long.MIN_VALUE;

    private static final int MICRO_DIGITS = 6;
    public static final long MICROS_PER_SECOND = 1_000_000;
    private static final long SECONDS_PER_DAY = 86_400;

    private final byte[] data;
    // For each row, where its cell of the current column begins.
    private final int[] places;
    private long lastDate = -1;
    private long lastDay;

    /** It starts at the first column. */
    public TextCells(Page page, int firstRow, int count) {
        this.data = page.data();
        this.places = Arrays.copyOfRange(page.rowStarts(), firstRow, firstRow + count);
    }

    /** A sign and digits, passing over the byte at {@code skipped}. */
    public static long digits(byte[] data, int start, int end, int skipped) {
        boolean negative = data[start] == '-';
        int first = negative ? start + 1 : start;
        if (end - first > Type.LONG_DIGITS) {
            return NOT_PLAIN;
        }
        long value = 0;
        for (int position = first; position < end; position++) {
            int digit = data[position] - '0';
            if (digit >= 0 && digit <= 9) {
                value = value * 10 + digit;
            } else if (position != skipped) {
                return NOT_PLAIN;
            }
        }
        return negative ? -value : value;
    }

    public void nextColumn() {
        for (int row = 0; row < places.length; row++) {
            places[row] += Page.LENGTH_BYTES + Math.max(0, length(row));
        }
    }

    /** -1 for NULL. */
    public int length(int row) {
        return Page.cellLength(data, places[row]);
    }

    public byte[] bytes(int row) {
        return Arrays.copyOfRange(data, start(row), start(row) + length(row));
    }

    public boolean isAscii(int row) {
        int bits = 0;
        for (int position = start(row), end = position + length(row); position < end; position++) {
            bits |= data[position];
        }
        return bits >= 0;
    }

    /** A number with just so many decimals, without its point. */
    public long unscaled(int row, int scale) {
        int start = start(row);
        int end = start + length(row);
        int point = scale == 0 ? -1 : end - scale - 1;
        return end > start && (scale == 0 || (point > start && data[point] == '.'))
                ? digits(data, start, end, point)
                : NOT_PLAIN;
    }

    /** {@code 2025-05-01}, as days since 1970. */
    public long day(int row) {
        return length(row) == Times.DATE_LENGTH ? dayAt(start(row)) : NOT_PLAIN;
    }

    /** {@code 2025-05-01 12:00:00[.123456][+02]}, as microseconds since 1970. With no offset, it is taken to be in UTC. */
    public long micros(int row) {
        int start = start(row);
        int end = start + length(row);
        int fraction = start + Times.SECONDS_LENGTH;
        if (end < fraction || data[start + 10] != ' ' || data[start + 13] != ':' || data[start + 16] != ':') {
            return NOT_PLAIN;
        }
        long offsetHours = 0;
        if (end - 3 >= fraction && (data[end - 3] == '+' || data[end - 3] == '-')) {
            offsetHours = digits(data, end - 3, end, end - 3);
            end -= 3;
        }
        int decimals = Math.max(0, end - fraction - 1);
        long micros = end == fraction ? 0 : digits(data, fraction, end, data[fraction] == '.' ? fraction : -1);
        long day = dayAt(start);
        long clock = digits(data, start + 11, start + 16, start + 13);
        long seconds = digits(data, start + 17, fraction, -1);
        if (day == NOT_PLAIN || offsetHours == NOT_PLAIN || (clock | seconds | micros) < 0 || decimals > MICRO_DIGITS) {
            return NOT_PLAIN;
        }
        for (int i = decimals; i < MICRO_DIGITS; i++) {
            micros *= 10;
        }
        return (day * SECONDS_PER_DAY + ((clock / 100 - offsetHours) * 60 + clock % 100) * 60 + seconds)
                        * MICROS_PER_SECOND
                + micros;
    }

    private long dayAt(int start) {
        long month = digits(data, start, start + 7, start + 4);
        long day = digits(data, start + 8, start + Times.DATE_LENGTH, -1);
        if (month < 100 || day < 0 || data[start + 4] != '-' || data[start + 7] != '-') {
            return NOT_PLAIN;
        }
        if (month * 100 + day != lastDate) {
            try {
                lastDay = LocalDate.of((int) month / 100, (int) month % 100, (int) day)
                        .toEpochDay();
            } catch (DateTimeException noSuchDay) {
                lastDay = NOT_PLAIN;
            }
            lastDate = month * 100 + day;
        }
        return lastDay;
    }

    private int start(int row) {
        return places[row] + Page.LENGTH_BYTES;
    }
}
