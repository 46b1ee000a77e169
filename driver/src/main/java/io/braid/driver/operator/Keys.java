package io.braid.driver.operator;

import io.braid.rewriter.spi.KeyType;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Reads keys in forms that order as the source orders them. After each call, {@code wasNull} tells whether it was NULL. */
public final class Keys {
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    // Counted from here, as PostgreSQL does, all its timestamps fit a long.
    private static final long DAY_ZERO = LocalDate.of(2000, 1, 1).toEpochDay();
    private static final long DAYS_OF_TIMESTAMPS = LocalDate.of(294_277, 1, 1).toEpochDay() - DAY_ZERO;
    private static final int[] DIGIT_FIELD_SIZES = {10_000, 13, 32, 24, 60, 60};

    private Keys() {}

    /** A decimal, or one of the values that PostgreSQL puts around them: -Infinity, Infinity and, above all, NaN. */
    public record Decimal(int rank, BigDecimal value) implements Comparable<Decimal> {
        private static final Comparator<Decimal> ORDER =
                Comparator.comparingInt(Decimal::rank).thenComparing(Decimal::value);

        @Override
        public int compareTo(Decimal other) {
            return ORDER.compare(this, other);
        }
    }

    /** A key of any type but {@code DECIMAL} and {@code TEXT}. */
    public static long readLong(KeyType type, ResultSet row, int column) throws SQLException {
        return switch (type) {
            case INTEGER -> row.getLong(column);
            case FLOAT -> ordered(row.getDouble(column));
            case DATE -> micros(row.getObject(column, LocalDate.class));
            case TIMESTAMP -> micros(row.getObject(column, LocalDateTime.class));
            case INSTANT -> micros(row.getObject(column, OffsetDateTime.class));
            case TIME_DIGITS -> digits(row.getString(column));
            case DECIMAL, TEXT, ADDRESS, OTHER -> throw new IllegalArgumentException(type + " does not fit a long");
        };
    }

    /** A key of any ordered type, or null. */
    public static @Nullable Decimal readDecimal(KeyType type, ResultSet row, int column) throws SQLException {
        if (type != KeyType.DECIMAL) {
            long key = readLong(type, row, column);
            return row.wasNull() ? null : new Decimal(0, BigDecimal.valueOf(key));
        }
        String text = row.getString(column);
        if (text == null) {
            return null;
        }
        return switch (text) {
            case "-Infinity" -> new Decimal(-1, BigDecimal.ZERO);
            case "Infinity" -> new Decimal(1, BigDecimal.ZERO);
            case "NaN" -> new Decimal(2, BigDecimal.ZERO);
            default -> new Decimal(0, new BigDecimal(text));
        };
    }

    /** A key that {@code equals} another exactly when the source says so, or null. */
    public static @Nullable Object readEquatable(KeyType type, ResultSet row, int column) throws SQLException {
        if (type == KeyType.TEXT) {
            return row.getString(column);
        }
        if (type == KeyType.DECIMAL) {
            Decimal key = readDecimal(type, row, column);
            return key == null ? null : new Decimal(key.rank, key.value.stripTrailingZeros());
        }
        long key = readLong(type, row, column);
        return row.wasNull() ? null : key;
    }

    /** Minus zero equals zero, and NaN is above all else. */
    public static long ordered(double value) {
        long bits = Double.doubleToLongBits(value + 0.0);
        return bits ^ ((bits >> 63) >>> 1);
    }

    /** On the scale of timestamps. PostgreSQL has later dates than timestamps, which take the numbers left over. */
    private static long micros(@Nullable LocalDate date) {
        if (date == null || date.equals(LocalDate.MIN)) {
            return Long.MIN_VALUE;
        }
        if (date.equals(LocalDate.MAX)) {
            return Long.MAX_VALUE;
        }
        long days = date.toEpochDay() - DAY_ZERO;
        return Math.multiplyExact(Math.min(days, DAYS_OF_TIMESTAMPS), MICROS_PER_DAY)
                + Math.max(0, days - DAYS_OF_TIMESTAMPS);
    }

    private static long micros(@Nullable OffsetDateTime time) {
        if (time == null || time.equals(OffsetDateTime.MAX) || time.equals(OffsetDateTime.MIN)) {
            return micros(time == null ? null : time.toLocalDateTime());
        }
        return micros(time.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime());
    }

    /** pgjdbc gives the infinities as the greatest and least times. */
    private static long micros(@Nullable LocalDateTime time) {
        if (time == null || time.equals(LocalDateTime.MIN)) {
            return Long.MIN_VALUE;
        }
        if (time.equals(LocalDateTime.MAX)) {
            return Long.MAX_VALUE;
        }
        return Math.addExact(
                Math.multiplyExact(time.toLocalDate().toEpochDay() - DAY_ZERO, MICROS_PER_DAY),
                time.toLocalTime().toNanoOfDay() / 1_000);
    }

    /** Reads {@code 2025-05-01[ 12:00:00[.123]]} field by field, so that zero and invalid dates keep their place. */
    private static long digits(@Nullable String text) {
        if (text == null) {
            return 0;
        }
        long key = 0;
        int position = 0;
        for (int size : DIGIT_FIELD_SIZES) {
            int end = position + (position == 0 ? 4 : 2);
            key = key * size + (end <= text.length() ? Integer.parseInt(text, position, end, 10) : 0);
            position = end + 1;
        }
        for (int i = 0; i < 6; i++) {
            key = key * 10 + (position + i < text.length() ? text.charAt(position + i) - '0' : 0);
        }
        return key;
    }
}
