package io.braid.driver.files;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The option {@code dateFormat}. A time may follow a date in it, though the pattern has none. */
final class DatePattern {
    private final DateTimeFormatter formatter;
    private final boolean hasShortYear;

    /** People write {@code DD/MM/YYYY} and {@code dd/mm/yyyy} too, and do not mean that each part must have two digits. */
    DatePattern(String typed) {
        String pattern = typed.replace('Y', 'y').replace('D', 'd');
        if (pattern.indexOf('M') < 0) {
            pattern = pattern.replaceFirst("m{1,4}", "<$0>");
            pattern = Pattern.compile("<(m+)>")
                    .matcher(pattern)
                    .replaceFirst(month -> month.group(1).toUpperCase(Locale.ROOT));
        }
        pattern = pattern.replaceAll("(?<![a-zA-Z])([dMHh])\\1(?![a-zA-Z])", "$1");
        String[] aroundYear = pattern.split("(?<!y)yy(?!y)", 2);
        this.hasShortYear = aroundYear.length == 2;
        DateTimeFormatterBuilder builder =
                new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(aroundYear[0].replace('y', 'u'));
        if (hasShortYear) {
            builder.appendValueReduced(ChronoField.YEAR, 2, 2, Dates.FIRST_SHORT_YEAR)
                    .appendPattern(aroundYear[1]);
        }
        this.formatter = builder.parseDefaulting(ChronoField.DAY_OF_MONTH, 1)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    /** Otherwise it lacks a month or a year, or is written for another language's library. */
    boolean readsWhatItWrites() {
        String sample = formatter.format(OffsetDateTime.of(2025, 11, 1, 13, 5, 0, 0, ZoneOffset.UTC));
        Value value = read(sample);
        return value != null && value.text().startsWith("2025-11-01") && !sample.contains("%");
    }

    @Nullable
    Value read(String cell) {
        ParsePosition end = new ParsePosition(0);
        if (formatter.parseUnresolved(cell, end) == null) {
            return null;
        }
        try {
            TemporalAccessor parsed = formatter.parse(cell.substring(0, end.getIndex()));
            LocalTime time = parsed.query(TemporalQueries.localTime());
            ZoneOffset offset = parsed.query(TemporalQueries.offset());
            if (time == null
                    && (parsed.isSupported(ChronoField.HOUR_OF_AMPM)
                            || parsed.isSupported(ChronoField.MINUTE_OF_HOUR))) {
                return null;
            }
            String rest =
                    (time == null ? "" : " " + time + Objects.toString(offset, "")) + cell.substring(end.getIndex());
            return Dates.withTime(LocalDate.from(parsed), new Cursor(rest, 0), hasShortYear);
        } catch (DateTimeException noDate) {
            return null;
        }
    }
}
