package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.model.Catalogs;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr.Constant;
import io.braid.rewriter.federation.model.TimeSpan;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.SqlState;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Date;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes constants from literals and parameters. */
public final class Constants {
    private static final Pattern INTERVAL_PART =
            Pattern.compile("\\G\\s*([+-]?\\d{1,9})\\s*(year|month|mon|week|day|hour|minute|min|second|sec)s?\\s*");
    private static final Pattern UUID_TEXT = Pattern.compile("(\\p{XDigit}{4}-?){7}\\p{XDigit}{4}");
    private static final Set<String> TRUE = Set.of("t", "true", "y", "yes", "on", "1");
    private static final Set<String> FALSE = Set.of("f", "false", "n", "no", "off", "0");

    private Constants() {}

    public static Constant of(long value) {
        return new Constant(value == (int) value ? Type.INTEGER : Type.BIGINT, value);
    }

    static Constant text(String value) {
        return new Constant(Type.TEXT, value);
    }

    static Constant number(String text) throws SQLException {
        try {
            BigDecimal value = new BigDecimal(text);
            return text.matches("-?\\d+") && value.unscaledValue().bitLength() < Long.SIZE
                    ? of(value.longValue())
                    : decimal(value);
        } catch (NumberFormatException e) {
            throw Errors.unsupported("the number " + text);
        }
    }

    static Constant decimal(BigDecimal value) throws SQLException {
        long digits = Math.max(0L, (long) value.precision() - value.scale()) + Math.max(0, value.scale());
        if (digits > Type.MAX_DIGITS) {
            throw Errors.unsupported("a number of more than " + Type.MAX_DIGITS + " digits");
        }
        BigDecimal plain = value.setScale(Math.max(0, value.scale()));
        return new Constant(Type.numeric(plain.precision(), plain.scale()), plain);
    }

    /** A JDBC time has no type of its own, and takes that of what it meets, as with pgjdbc. */
    public static Constant parameter(@Nullable Object value, int number) throws SQLException {
        if (value == null || value instanceof String || value instanceof Character) {
            return new Constant(Type.UNKNOWN, value == null ? null : value.toString());
        }
        if (value instanceof Double || value instanceof Float) {
            return new Constant(
                    value instanceof Float ? Type.of(Type.Kind.REAL) : Type.DOUBLE, ((Number) value).doubleValue());
        }
        if (value instanceof Long whole) {
            return new Constant(Type.BIGINT, whole);
        }
        if (value instanceof Number) {
            return value instanceof BigDecimal exact ? decimal(exact) : number(value.toString());
        }
        if (value instanceof Timestamp time) {
            return parameter(time.toLocalDateTime().atZone(ZoneId.systemDefault()), number);
        }
        if (value instanceof ZonedDateTime time) {
            return new Constant(
                    Type.UNKNOWN, time.toLocalDateTime() + time.getOffset().getId());
        }
        Object plain = value;
        if (value instanceof Date date) {
            plain = date.toLocalDate();
        } else if (value instanceof Time time) {
            plain = time.toLocalTime();
        }
        Map<Class<?>, Type.Kind> kinds = Map.of(
                Boolean.class,
                Type.Kind.BOOLEAN,
                LocalDate.class,
                Type.Kind.DATE,
                LocalTime.class,
                Type.Kind.TIME,
                LocalDateTime.class,
                Type.Kind.TIMESTAMP,
                OffsetDateTime.class,
                Type.Kind.TIMESTAMPTZ,
                UUID.class,
                Type.Kind.UUID,
                byte[].class,
                Type.Kind.BINARY);
        Type.Kind kind = kinds.get(plain.getClass());
        if (kind == null) {
            throw Errors.unsupported(
                    "parameter " + number + ", a " + value.getClass().getName() + ",");
        }
        if (plain instanceof byte[] bytes) {
            return new Constant(Type.of(kind), HexFormat.of().formatHex(bytes));
        }
        return new Constant(Type.of(kind), plain instanceof UUID ? plain.toString() : plain);
    }

    /** Reads a string literal as the type that it meets. */
    static Constant parse(String literal, Type type, Catalogs catalogs) throws SQLException {
        if (!catalogs.meaning().agreesOnLiteral(literal, type)) {
            throw Errors.unsupported("a string that stands for a " + type);
        }
        return parse(literal, type, type.is(Type.Kind.TIMESTAMPTZ) ? catalogs.zone() : ZoneOffset.UTC);
    }

    /** A value from its text. {@code zone} is for an instant that has no offset. */
    public static Constant parse(String literal, Type type, ZoneId zone) throws SQLException {
        String text = literal.strip();
        try {
            return switch (type.kind()) {
                case SMALLINT, INTEGER, BIGINT -> new Constant(Type.BIGINT, Long.parseLong(text));
                case NUMERIC -> decimal(new BigDecimal(text));
                case REAL -> new Constant(type, (double) Float.parseFloat(text));
                case DOUBLE -> new Constant(type, Double.parseDouble(text));
                case BOOLEAN -> new Constant(type, truth(text.toLowerCase(Locale.ROOT)));
                case DATE -> new Constant(type, Times.date(text));
                case TIMESTAMP -> new Constant(type, Times.timestamp(text));
                case TIMESTAMPTZ -> new Constant(type, Times.instant(text, zone));
                case TIME -> new Constant(type, LocalTime.parse(text));
                case INTERVAL -> new Constant(type, interval(text.toLowerCase(Locale.ROOT)));
                case UUID -> new Constant(type, uuid(text));
                case BINARY -> new Constant(type, HexFormat.of().formatHex(binary(literal)));
                case CHAR -> new Constant(Type.of(Type.Kind.CHAR), Type.withoutPadding(literal));
                case VARCHAR, TEXT, UNKNOWN, ENUM -> new Constant(Type.TEXT, literal);
                case OPAQUE -> throw Errors.unsupported("a value of type " + type);
            };
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new SQLDataException(
                    "Cannot read '" + literal + "' as " + type + ".",
                    type.isTime() ? SqlState.INVALID_DATETIME.code() : SqlState.INVALID_TEXT.code(),
                    e);
        }
    }

    private static String uuid(String text) {
        if (!UUID_TEXT.matcher(text).matches()) {
            throw new IllegalArgumentException("not a uuid");
        }
        return text.replace("-", "").toLowerCase(Locale.ROOT).replaceFirst("(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-");
    }

    private static boolean truth(String text) {
        if (!TRUE.contains(text) && !FALSE.contains(text)) {
            throw new IllegalArgumentException("not a boolean");
        }
        return TRUE.contains(text);
    }

    private static byte[] binary(String text) {
        if (text.startsWith("\\x")) {
            return HexFormat.of().parseHex(text.substring(2));
        }
        if (text.indexOf('\\') >= 0) {
            throw new IllegalArgumentException("the escape form is not read");
        }
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static TimeSpan interval(String text) {
        Matcher part = INTERVAL_PART.matcher(text);
        TimeSpan sum = new TimeSpan(0, 0, 0);
        int end = -1;
        for (; part.find(); end = part.end()) {
            long count = Long.parseLong(part.group(1));
            sum = switch (part.group(2)) {
                case "year" -> sum.plus(12 * count, 0, 0);
                case "month", "mon" -> sum.plus(count, 0, 0);
                case "week" -> sum.plus(0, 7 * count, 0);
                case "day" -> sum.plus(0, count, 0);
                case "hour" -> sum.plus(0, 0, 3600 * count);
                case "minute", "min" -> sum.plus(0, 0, 60 * count);
                default -> sum.plus(0, 0, count);
            };
        }
        if (end != text.length()) {
            throw new IllegalArgumentException("not an interval of whole units");
        }
        return sum;
    }
}
