package io.braid.driver.config;

import io.braid.rewriter.query.SavedViews;
import io.braid.rewriter.sql.hint.Hints;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The properties {@code braid.cache.<view>}. */
final class CacheAges {
    private static final Pattern AGE = Pattern.compile(
            "(?i)(\\d{1,6}(?:\\.\\d{1,3})?)\\s*(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)");
    private static final Pattern OFF = Pattern.compile("(?i)|0|off|false");
    private static final Duration LONGEST = Duration.ofDays(365);

    private CacheAges() {}

    /** By the views' names in lower case. */
    static Map<String, Duration> read(Map<String, String> given, Set<String> views) throws SQLException {
        Map<String, Duration> ages = new HashMap<>();
        for (Map.Entry<String, String> property : given.entrySet()) {
            String view = property.getKey();
            Duration age = parse(SavedViews.COPY_PREFIX + view, property.getValue());
            if (age.isZero()) {
                continue;
            }
            if (views.stream().noneMatch(view::equalsIgnoreCase)) {
                throw Hints.invalid(
                        SavedViews.COPY_PREFIX + view + " names no saved view. Add braid.view." + view + ".");
            }
            ages.put(view.toLowerCase(Locale.ROOT), age);
        }
        return Map.copyOf(ages);
    }

    private static Duration parse(String key, String text) throws SQLException {
        Matcher parts = AGE.matcher(text);
        if (parts.matches()) {
            ChronoUnit unit = switch (Character.toLowerCase(parts.group(2).charAt(0))) {
                case 's' -> ChronoUnit.SECONDS;
                case 'm' -> ChronoUnit.MINUTES;
                case 'h' -> ChronoUnit.HOURS;
                default -> ChronoUnit.DAYS;
            };
            Duration age = Duration.ofMillis(Math.round(
                    Double.parseDouble(parts.group(1)) * unit.getDuration().toMillis()));
            if (age.compareTo(LONGEST) <= 0) {
                return age;
            }
        } else if (OFF.matcher(text).matches()) {
            return Duration.ZERO;
        }
        throw Hints.invalid(key + " must be an age of up to 365 days, such as 30s, 10m, 2h or 1d, not '" + text + "'.");
    }
}
