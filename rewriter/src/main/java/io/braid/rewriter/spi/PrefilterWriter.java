package io.braid.rewriter.spi;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes tests of a column that keep every row that the exact test does, under any collation, precision or time zone. Each is what
 * follows the column's name, and is empty if the source might read a constant differently.
 */
public record PrefilterWriter(Dialect dialect) {
    /** Oracle's limit, and well within the others' limits on a statement's size. */
    public static final int LONGEST_LIST = 1_000;

    // More than any two time zones differ by.
    private static final int SLACK_DAYS = 2;
    // Calendars differ before the first, and infinity is read as a time in the year after the last.
    private static final int FIRST_YEAR = 1753;
    private static final int LAST_YEAR = 9998;

    /** A text may only be tested for equality. A time is tested by its day, with some to spare. */
    public List<String> compare(String operator, @Nullable Object value) {
        if (!(value instanceof LocalDateTime time)) {
            return value instanceof String && !operator.equals("=")
                    ? List.of()
                    : literal(value).map(text -> operator + " " + text).stream().toList();
        }
        LocalDate day = time.toLocalDate();
        if (literal(day).isEmpty()) {
            return List.of();
        }
        List<String> from = operator.startsWith("<") ? List.of() : compare(">=", day.minusDays(SLACK_DAYS));
        List<String> to = operator.startsWith(">") ? List.of() : compare("<=", day.plusDays(SLACK_DAYS + 1));
        return Stream.concat(from.stream(), to.stream()).toList();
    }

    public List<String> isIn(List<? extends @Nullable Object> values) {
        List<String> literals =
                values.stream().flatMap(value -> literal(value).stream()).toList();
        boolean sendable = !values.isEmpty() && literals.size() == values.size() && values.size() <= LONGEST_LIST;
        return sendable ? List.of("IN (" + String.join(", ", literals) + ")") : List.of();
    }

    public List<String> startsWith(String prefix) {
        return prefix.matches("[A-Za-z0-9 .:/-]*") && dialect.hasPlainLike()
                ? literal(prefix + "%").map(pattern -> "LIKE " + pattern).stream()
                        .toList()
                : List.of();
    }

    /** An exact number, a date or a text. */
    public Optional<String> literal(@Nullable Object value) {
        if (value instanceof Number number && !(value instanceof Double || value instanceof Float)) {
            return Optional.of(dialect.numberLiteral(new BigDecimal(number.toString())));
        }
        if (value instanceof LocalDate day && day.getYear() >= FIRST_YEAR && day.getYear() <= LAST_YEAR) {
            return Optional.of(dialect.timeLiteral(KeyType.DATE, day.toString()));
        }
        return value instanceof String text ? dialect.stringLiteral(text) : Optional.empty();
    }
}
