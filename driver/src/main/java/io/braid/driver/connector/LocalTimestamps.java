package io.braid.driver.connector;

import io.braid.rewriter.federation.model.Times;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads {@code 2025-05-01 12:00:00[.123456]} as a time in one zone, on days when that cannot be in doubt. */
final class LocalTimestamps {
    private static final int NANO_DIGITS = 9;
    // Before this, zones had local mean times, and before 1582 java.util uses another calendar.
    private static final int FIRST_YEAR = 1920;
    private static final long DAY_MILLIS = TimeUnit.DAYS.toMillis(1);
    private static final long IN_DOUBT = Long.MIN_VALUE;
    private static final int CACHED_DAYS = 4096;

    private int[] days = new int[0];
    private long[] midnights = new long[0];
    private final TimeZone zone;

    LocalTimestamps(TimeZone zone) {
        this.zone = zone;
    }

    /** Null for any other text, and near a change of the clocks. */
    @Nullable
    Timestamp read(byte[] data, int start, int length) {
        boolean plain = length >= Times.SECONDS_LENGTH
                && length <= Times.SECONDS_LENGTH + 1 + NANO_DIGITS
                && data[start + 4] == '-'
                && data[start + 10] == ' '
                && data[start + length - 1] <= '9'
                && (length == Times.SECONDS_LENGTH || data[start + Times.SECONDS_LENGTH] == '.');
        long midnight = plain
                ? midnight(
                        pair(data, start) * 100 + pair(data, start + 2), pair(data, start + 5), pair(data, start + 8))
                : IN_DOUBT;
        if (midnight == IN_DOUBT) {
            return null;
        }
        int seconds = (pair(data, start + 11) * 60 + pair(data, start + 14)) * 60 + pair(data, start + 17);
        Timestamp value = new Timestamp(midnight + seconds * 1000L);
        if (length > Times.SECONDS_LENGTH) {
            int nanos = 0;
            for (int i = Times.SECONDS_LENGTH + 1; i <= Times.SECONDS_LENGTH + NANO_DIGITS; i++) {
                nanos = nanos * 10 + (i < length ? data[start + i] - '0' : 0);
            }
            value.setNanos(nanos);
        }
        return value;
    }

    private long midnight(int year, int month, int day) {
        // MySQL can store dates that do not exist.
        if (year < FIRST_YEAR || month == 0 || day == 0) {
            return IN_DOUBT;
        }
        if (days.length == 0) {
            days = new int[CACHED_DAYS];
            midnights = new long[CACHED_DAYS];
        }
        int key = (year * 12 + month) * 31 + day;
        int slot = key % CACHED_DAYS;
        if (days[slot] != key) {
            LocalDate first = LocalDate.of(year, month, 1);
            long asUtc = (first.toEpochDay() + day - 1) * DAY_MILLIS;
            int offset = zone.getOffset(asUtc);
            boolean steady = zone.getOffset(asUtc - DAY_MILLIS) == offset
                    && zone.getOffset(asUtc + DAY_MILLIS) == offset
                    && zone.getOffset(asUtc + 2 * DAY_MILLIS) == offset;
            days[slot] = key;
            midnights[slot] = steady && day <= first.lengthOfMonth() ? asUtc - offset : IN_DOUBT;
        }
        return midnights[slot];
    }

    private static int pair(byte[] data, int position) {
        return (data[position] - '0') * 10 + data[position + 1] - '0';
    }
}
