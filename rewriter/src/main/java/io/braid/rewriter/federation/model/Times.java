package io.braid.rewriter.federation.model;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Dates and times in PostgreSQL's text form. The infinities are the greatest and least values, as in pgjdbc. */
public final class Times {
    private static final Pattern TEXT = Pattern.compile(
            "(?i)(\\d{4,7})-(\\d\\d?)-(\\d\\d?)( \\(BC\\))?(?:[ T](\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)?)? ?(Z|[+-]\\d\\d(?::?\\d\\d){0,2})?( BC)?");
    public static final int DATE_LENGTH = "2025-05-01".length();
    public static final int SECONDS_LENGTH = "2025-05-01 12:00:00".length();
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .appendPattern("HH:mm:ss")
            .appendFraction(ChronoField.MICRO_OF_SECOND, 0, 6, true)
            .toFormatter(Locale.ROOT);

    private Times() {}

    /** Throws {@link DateTimeException} if the text is no date. A time after it is dropped. */
    public static LocalDate date(String text) {
        if (text.length() == DATE_LENGTH
                && text.charAt(4) == '-'
                && text.charAt(7) == '-'
                && !text.startsWith("0000")) {
            return LocalDate.of(pair(text, 0) * 100 + pair(text, 2), pair(text, 5), pair(text, 8));
        }
        return timestamp(text).toLocalDate();
    }

    /** An offset in the text is dropped. */
    public static LocalDateTime timestamp(String text) {
        return instant(text, ZoneOffset.UTC).toLocalDateTime();
    }

    /** A time with no offset is in {@code zone}, and is the later one if the clocks went back over it. */
    public static OffsetDateTime instant(String text, ZoneId zone) {
        if (text.endsWith("infinity")) {
            return text.startsWith("-") ? OffsetDateTime.MIN : OffsetDateTime.MAX;
        }
        if (text.length() == SECONDS_LENGTH
                && text.charAt(DATE_LENGTH) == ' '
                && text.charAt(13) == ':'
                && text.charAt(16) == ':'
                && zone instanceof ZoneOffset offset) {
            return date(text.substring(0, DATE_LENGTH))
                    .atTime(pair(text, 11), pair(text, 14), pair(text, 17))
                    .atOffset(offset);
        }
        Matcher parts = TEXT.matcher(text.strip());
        if (!parts.matches() || number(parts, 1) == 0) {
            throw new DateTimeException("not a date or timestamp");
        }
        int year = parts.group(4) != null || parts.group(10) != null ? 1 - number(parts, 1) : number(parts, 1);
        long nanos = parts.group(8) == null ? 0 : Long.parseLong((parts.group(8) + "00000000").substring(0, 9));
        LocalDateTime local = LocalDateTime.of(
                        year, number(parts, 2), number(parts, 3), number(parts, 5), number(parts, 6), number(parts, 7))
                .plusNanos((nanos + 500) / 1000 * 1000);
        return parts.group(9) != null
                ? local.atOffset(ZoneOffset.of(parts.group(9).toUpperCase(Locale.ROOT)))
                : local.atZone(zone).withLaterOffsetAtOverlap().toOffsetDateTime();
    }

    /** Whether a value has a year that every engine writes in the same way. */
    public static boolean isOrdinary(LocalDate date) {
        return date.getYear() >= 1 && date.getYear() <= 9999;
    }

    public static String format(LocalDateTime time) {
        return time.toLocalDate() + " " + format(time.toLocalTime());
    }

    public static String format(LocalTime time) {
        return TIME.format(time);
    }

    private static int pair(String text, int position) {
        int tens = text.charAt(position) - '0';
        int ones = text.charAt(position + 1) - '0';
        if (tens < 0 || tens > 9 || ones < 0 || ones > 9) {
            throw new DateTimeException("not a digit");
        }
        return tens * 10 + ones;
    }

    private static int number(Matcher parts, int group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }

    /** A date, a time or an interval as text. A year before 1 is marked after the day, after the whole, or both. */
    public static String text(Object value, String eraOfDay, String eraOfWhole) {
        if (value instanceof TimeSpan span) {
            return span.months() + " months " + span.days() + " days " + span.seconds() + " seconds";
        }
        if (value instanceof LocalTime time) {
            return format(time);
        }
        TemporalAccessor time = (TemporalAccessor) value;
        LocalDate date = LocalDate.from(time);
        if (date.equals(LocalDate.MAX) || date.equals(LocalDate.MIN)) {
            return date.equals(LocalDate.MAX) ? "infinity" : "-infinity";
        }
        int year = date.getYear();
        String day = String.format(
                Locale.ROOT, "%04d-%02d-%02d", year < 1 ? 1 - year : year, date.getMonthValue(), date.getDayOfMonth());
        String rest = (value instanceof LocalDate ? "" : " " + format(LocalTime.from(time)))
                + (value instanceof OffsetDateTime instant
                        ? instant.getOffset().getId().replace("Z", "+00")
                        : "");
        return year >= 1 ? day + rest : day + eraOfDay + rest + eraOfWhole;
    }

    /** DuckDB's text of a time, with any era where PostgreSQL has it. */
    public static String withEraLast(String text) {
        return text.contains(" (BC)") ? text.replace(" (BC)", "") + " BC" : text;
    }
}
