package io.braid.rewriter.sql.hint;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/**
 * One end of a partition column's values. A bound only sets the stride, so it need not be exact.
 *
 * @param value the number, or for a time the seconds since 1970
 */
public record Bound(BigDecimal value, boolean isTime) {
    private static final int MAX_DIGITS = 100;
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("uuuu-M-d[ ]['T'][H:mm[:ss]]")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .appendPattern("[ ][XXXXX][X][VV]")
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    /** Reads a number, a date or a timestamp. */
    public static Optional<Bound> parse(String text) {
        String value = text.strip();
        if (value.length() > MAX_DIGITS) {
            return Optional.empty();
        }
        try {
            return Optional.of(value.matches("\\d{4}-.*") ? time(value) : new Bound(new BigDecimal(value), false))
                    .filter(bound -> Math.abs((long) bound.value.scale()) <= MAX_DIGITS);
        } catch (NumberFormatException | DateTimeException notABound) {
            return Optional.empty();
        }
    }

    private static Bound time(String text) {
        TemporalAccessor parsed = TIME.parse(text.replaceFirst("(\\.\\d{9})\\d+", "$1"));
        ZoneId zone = Objects.requireNonNullElse(parsed.query(TemporalQueries.zone()), ZoneOffset.UTC);
        return new Bound(
                BigDecimal.valueOf(LocalDateTime.from(parsed).atZone(zone).toEpochSecond()), true);
    }
}
