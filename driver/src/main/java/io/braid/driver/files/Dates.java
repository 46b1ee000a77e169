package io.braid.driver.files;

import io.braid.driver.files.Value.Kind;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads dates and times as a spreadsheet shows them. */
final class Dates {
    /** A year of two digits is this one or one of the 99 after it. */
    static final int FIRST_SHORT_YEAR = 1950;

    private static final Pattern LIKE_A_DATE =
            Pattern.compile("(\\d\\d?/\\d\\d?/\\d\\d|\\d{4}([-/.])\\d\\d?\\2\\d|\\d\\d?([-.])\\d\\d?\\3\\d{4})");
    private static final String MONTH =
            "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?";
    private static final Pattern PART_OF_A_DATE = Pattern.compile(
            "(?i)" + MONTH + "[- ](\\d\\d?|\\d{4})|\\d\\d?[- ]" + MONTH + "|(0?[1-9]|1[0-2])[/.](19|20)\\d\\d");
    private static final String WEEKDAY = "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?";
    private static final String YEAR = "(?<year>\\d{4}|\\d\\d)(?![\\d:])";
    private static final List<Pattern> NAMED = Stream.of(
                    "(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?[-/ ]?(?<month>[a-z]{3,9})\\.?,?[-/ ]?",
                    "(?<month>[a-z]{3,9})\\.?[- ](?<day>\\d\\d?)(?:st|nd|rd|th)?,?[- ]")
            .map(start -> Pattern.compile(WEEKDAY + start + YEAR, Pattern.CASE_INSENSITIVE))
            .toList();
    private static final int SHORTEST = "1/1/25".length();
    static final int MOST_DECIMALS = 6;
    private static final Pattern ZONE = Pattern.compile("Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?");

    /** Where a date of three numbers has its parts, unless it starts with a year of four digits. */
    enum Order {
        DAY_FIRST,
        MONTH_FIRST,
        YEAR_FIRST
    }

    private Dates() {}

    static @Nullable Value read(String cell, Order order) {
        Cursor cursor = new Cursor(cell, 0);
        String first = cursor.digits();
        char mark = first.isEmpty() ? 0 : cursor.take("-/.");
        if (mark != 0 && cursor.isAtDigit()) {
            return numbered(first, mark, cursor, order);
        }
        for (Pattern pattern : cell.length() < SHORTEST ? List.<Pattern>of() : NAMED) {
            Matcher date = pattern.matcher(cell);
            if (date.lookingAt()) {
                return of(
                        date.group("year"),
                        month(date.group("month")),
                        date.group("day"),
                        new Cursor(cell, date.end()));
            }
        }
        return null;
    }

    /** Whether it looks like a date, or like a month or a day alone, though it may be none. A version such as 1.2.3 does not. */
    static boolean looksLikeOne(String cell) {
        return LIKE_A_DATE.matcher(cell).lookingAt()
                || PART_OF_A_DATE.matcher(cell).matches();
    }

    static @Nullable Value timeOfDay(String cell) {
        Cursor cursor = new Cursor(cell, 0);
        StringBuilder time = new StringBuilder();
        return appendClock(time, cursor) && cursor.isAtEnd() ? new Value(Kind.TIME, time.toString()) : null;
    }

    /** A date, with the time that the rest of its cell gives. */
    static @Nullable Value withTime(LocalDate date, Cursor rest, boolean hasShortYear) {
        if (date.getYear() < 1 || date.getYear() > 9999) {
            return null;
        }
        if (rest.isAtEnd()) {
            return new Value(Kind.DATE, date.toString(), "", hasShortYear);
        }
        rest.take("T,");
        rest.skipSpaces();
        StringBuilder text = new StringBuilder(date.toString()).append(' ');
        if (!appendClock(text, rest)) {
            return null;
        }
        if (rest.isAtEnd()) {
            return new Value(Kind.TIMESTAMP, text.toString(), "", hasShortYear);
        }
        String zone = rest.take(ZONE);
        try {
            return rest.isAtEnd()
                    ? new Value(
                            Kind.INSTANT,
                            text.append(ZoneOffset.of(Character.isLetter(zone.charAt(0)) ? "Z" : zone))
                                    .toString(),
                            "",
                            hasShortYear)
                    : null;
        } catch (DateTimeException noOffset) {
            return null;
        }
    }

    /** Points always follow the day, and only dashes follow a short year. */
    private static @Nullable Value numbered(String first, char mark, Cursor cursor, Order order) {
        String second = cursor.digits();
        String last = cursor.take("-/.") == mark ? cursor.digits() : "";
        if (second.length() > 2 || last.isEmpty()) {
            return null;
        }
        boolean isPadded = first.length() == 2 && second.length() == 2 && last.length() == 2;
        if (first.length() == 4 || order == Order.YEAR_FIRST) {
            return first.length() == 4 || (isPadded && mark == '-')
                    ? of(first, Integer.parseInt(second), last, cursor)
                    : null;
        }
        if (first.length() > 2 || (mark == '.' && (order != Order.DAY_FIRST || !(isPadded || last.length() == 4)))) {
            return null;
        }
        return order == Order.DAY_FIRST
                ? of(last, Integer.parseInt(second), first, cursor)
                : of(last, Integer.parseInt(first), second, cursor);
    }

    private static @Nullable Value of(String year, int month, String day, Cursor rest) {
        boolean isShort = year.length() == 2;
        if (!(isShort || year.length() == 4) || day.length() > 2 || month < 1 || month > 12) {
            return null;
        }
        int number = Integer.parseInt(year);
        int full = isShort ? FIRST_SHORT_YEAR + Math.floorMod(number - FIRST_SHORT_YEAR, 100) : number;
        int dayOfMonth = Integer.parseInt(day);
        return dayOfMonth >= 1 && dayOfMonth <= Month.of(month).length(Year.isLeap(full))
                ? withTime(LocalDate.of(full, month, dayOfMonth), rest, isShort)
                : null;
    }

    /** The number of an English month, or 0. */
    private static int month(String name) {
        for (Month month : Month.values()) {
            if (month.name().regionMatches(true, 0, name, 0, name.length())) {
                return month.getValue();
            }
        }
        return 0;
    }

    /** Passes a time of day and any spaces after it. False if there is none, or it is finer than a microsecond. */
    private static boolean appendClock(StringBuilder text, Cursor cursor) {
        String hours = cursor.digits();
        String minutes = cursor.take(":") != 0 ? cursor.digits() : "";
        boolean hasSeconds = cursor.take(":") != 0;
        String seconds = hasSeconds ? cursor.digits() : "00";
        String decimals = hasSeconds && cursor.take(".,") != 0 ? cursor.digits() : "";
        cursor.skipSpaces();
        char half = Character.toLowerCase(cursor.take("aApP"));
        if (half != 0) {
            cursor.take(".");
            if (cursor.take("mM") == 0) {
                return false;
            }
            cursor.take(".");
            cursor.skipSpaces();
        }
        if (hours.isEmpty()
                || hours.length() > 2
                || !isBelowSixty(minutes)
                || !isBelowSixty(seconds)
                || (decimals.length() > MOST_DECIMALS
                        && !decimals.substring(MOST_DECIMALS).matches("0+"))) {
            return false;
        }
        int shown = Integer.parseInt(hours);
        int noon = half == 'p' ? 12 : 0;
        int hour = half == 0 ? shown : shown % 12 + noon;
        text.append(hour / 10)
                .append(hour % 10)
                .append(':')
                .append(minutes)
                .append(':')
                .append(seconds);
        if (!decimals.isEmpty()) {
            text.append('.').append(decimals, 0, Math.min(MOST_DECIMALS, decimals.length()));
        }
        return shown <= (half == 0 ? 23 : 12);
    }

    private static boolean isBelowSixty(String digits) {
        return digits.length() == 2 && digits.charAt(0) < '6';
    }
}
