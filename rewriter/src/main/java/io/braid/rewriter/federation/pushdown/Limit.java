package io.braid.rewriter.federation.pushdown;

import io.braid.rewriter.federation.model.Times;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A value that a condition keeps an expression above or below.
 *
 * @param value a number, or a time as seconds since 1970
 * @param isStrict whether the value itself is outside
 */
public record Limit(BigDecimal value, Kind kind, boolean isStrict) {
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,30}(\\.\\d{1,30})?");
    private static final Pattern TIME =
            Pattern.compile("(?!0000)\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6})?)?)?");
    private static final Pattern INSTANT = Pattern.compile(TIME + "(?<=:\\d\\d|\\.\\d{1,6})[+-]\\d\\d(:\\d\\d){0,2}");

    public enum Kind {
        NUMBER,
        LOCAL_TIME,
        INSTANT,
        /** A time in a zone that is not known. */
        ROUGH_TIME
    }

    /** From the text of an exact number or of a time; empty for any other, such as an infinity. */
    public static Optional<Limit> parse(String text, boolean mayBeInstant, boolean isStrict) {
        if (NUMBER.matcher(text).matches()) {
            return Optional.of(new Limit(new BigDecimal(text), Kind.NUMBER, isStrict));
        }
        try {
            if (INSTANT.matcher(text).matches()) {
                return of(Times.instant(text, ZoneOffset.UTC), isStrict);
            }
            return TIME.matcher(text).matches()
                    ? Optional.of(new Limit(
                            seconds(Times.timestamp(text)), mayBeInstant ? Kind.ROUGH_TIME : Kind.LOCAL_TIME, isStrict))
                    : Optional.empty();
        } catch (DateTimeException noSuchDay) {
            return Optional.empty();
        }
    }

    /** From the value of an {@link Expr.Constant}. */
    public static Optional<Limit> of(@Nullable Object value, boolean isStrict) {
        if (value instanceof Long || value instanceof BigDecimal) {
            return Optional.of(new Limit(new BigDecimal(value.toString()), Kind.NUMBER, isStrict));
        }
        if (value instanceof OffsetDateTime instant && Times.isOrdinary(instant.toLocalDate())) {
            return Optional.of(new Limit(
                    seconds(instant.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime()), Kind.INSTANT, isStrict));
        }
        Object local = value instanceof LocalDate date ? date.atStartOfDay() : value;
        return local instanceof LocalDateTime time && Times.isOrdinary(time.toLocalDate())
                ? Optional.of(new Limit(seconds(time), Kind.LOCAL_TIME, isStrict))
                : Optional.empty();
    }

    static BigDecimal seconds(LocalDateTime time) {
        return BigDecimal.valueOf(time.toEpochSecond(ZoneOffset.UTC))
                .add(BigDecimal.valueOf(time.getLong(ChronoField.NANO_OF_SECOND), 9));
    }

    static LocalDateTime time(BigDecimal seconds) {
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        return LocalDateTime.ofEpochSecond(
                whole.longValue(), seconds.subtract(whole).movePointRight(9).intValue(), ZoneOffset.UTC);
    }
}
