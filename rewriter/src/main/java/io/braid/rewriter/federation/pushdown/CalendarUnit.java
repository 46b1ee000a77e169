package io.braid.rewriter.federation.pushdown;

import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a time can be cut down to, from the coarsest to the finest. */
public enum CalendarUnit {
    YEAR(1),
    QUARTER(2),
    MONTH(2),
    WEEK(3),
    DAY(3),
    HOUR(4),
    MINUTE(5);

    private static final List<String> FIELDS = List.of("year", "month", "day", "hour", "minute");

    private final int fields;

    CalendarUnit(int fields) {
        this.fields = fields;
    }

    public static Optional<CalendarUnit> named(String name) {
        return Stream.of(values())
                .filter(unit -> unit.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** The fields in which two times must agree to be in one such unit. */
    public List<String> fields() {
        return FIELDS.subList(0, fields);
    }

    LocalDateTime start(LocalDateTime time) {
        LocalDateTime day = time.truncatedTo(ChronoUnit.DAYS);
        return switch (this) {
            case YEAR -> day.withDayOfYear(1);
            case QUARTER ->
                day.withDayOfMonth(1)
                        .withMonth(day.getMonth().firstMonthOfQuarter().getValue());
            case MONTH -> day.withDayOfMonth(1);
            case WEEK -> day.with(DayOfWeek.MONDAY);
            case DAY -> day;
            case HOUR -> time.truncatedTo(ChronoUnit.HOURS);
            case MINUTE -> time.truncatedTo(ChronoUnit.MINUTES);
        };
    }

    LocalDateTime startOfNext(LocalDateTime time) {
        return switch (this) {
            case YEAR -> start(time).plusYears(1);
            case QUARTER -> start(time).plusMonths(3);
            case MONTH -> start(time).plusMonths(1);
            case WEEK -> start(time).plusWeeks(1);
            case DAY -> start(time).plusDays(1);
            case HOUR -> start(time).plusHours(1);
            case MINUTE -> start(time).plusMinutes(1);
        };
    }
}
