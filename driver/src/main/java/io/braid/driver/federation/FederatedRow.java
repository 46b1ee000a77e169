package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import io.braid.driver.jdbc.forward.ForwardingResultSet;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.SqlState;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The local engine's result, with the text and the classes that pgjdbc would give for each type. */
final class FederatedRow implements ForwardingResultSet {
    // PostgreSQL writes a float in full up to this many digits before the point.
    private static final int PLAIN_DIGITS = 15;
    private static final int PLAIN_DIGITS_OF_REAL = 6;

    private final ResultSet rows;
    private final List<Type> types;
    private final ResultSetMetaData metaData;
    private final boolean hasTextsAsBytes;

    /** If it {@code hasTextsAsBytes}, only {@link #getString} can read those. */
    FederatedRow(ResultSet rows, List<Type> types, ResultSetMetaData metaData, boolean hasTextsAsBytes) {
        this.hasTextsAsBytes = hasTextsAsBytes;
        this.rows = rows;
        this.types = types;
        this.metaData = metaData;
    }

    @Override
    public ResultSet delegate() {
        return rows;
    }

    @Override
    public ResultSetMetaData getMetaData() {
        return metaData;
    }

    @Override
    public @Nullable String getString(int column) throws SQLException {
        Type type = types.get(column - 1);
        Object value;
        if (type.is(Type.Kind.BINARY)) {
            value = rows.getBytes(column);
        } else if (hasTextsAsBytes && LocalEngine.isReadAsText(type)) {
            byte[] bytes = rows.getBytes(column);
            value = bytes == null ? null : new String(bytes, StandardCharsets.UTF_8);
        } else {
            value = type.is(Type.Kind.NUMERIC) ? getBigDecimal(column) : rows.getObject(column);
        }
        if (value == null) {
            return null;
        }
        String text = value.toString();
        return switch (type.kind()) {
            case BOOLEAN -> text.substring(0, 1);
            case NUMERIC -> ((BigDecimal) value).toPlainString();
            case REAL, DOUBLE -> floatText(text, type.is(Type.Kind.REAL) ? PLAIN_DIGITS_OF_REAL : PLAIN_DIGITS);
            case CHAR -> text + " ".repeat(Math.max(0, type.precision() - text.codePointCount(0, text.length())));
            case BINARY -> "\\x" + HexFormat.of().formatHex((byte[]) value);
            case DATE, TIMESTAMP, TIMESTAMPTZ -> Times.withEraLast(text);
            default -> text;
        };
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
        BigDecimal value = rows.getBigDecimal(column);
        if (value == null || !types.get(column - 1).floats()) {
            return value;
        }
        BigDecimal stripped = value.stripTrailingZeros();
        return stripped.setScale(Math.max(0, stripped.scale()));
    }

    @Override
    public @Nullable Object getObject(int column) throws SQLException {
        return getObject(column, ResultColumns.classOf(types.get(column - 1)));
    }

    @Override
    public @Nullable Object getObject(int column, Map<String, Class<?>> map) throws SQLException {
        return getObject(column);
    }

    @Override
    public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
        Object value;
        try {
            value = rows.getObject(column) == null ? null : convert(column, type);
        } catch (DateTimeException | IllegalArgumentException e) {
            throw new SQLDataException(
                    "Cannot read column " + column + ", a " + types.get(column - 1) + ", as " + type.getName() + ".",
                    SqlState.INVALID_DATETIME.code(),
                    e);
        }
        return type.cast(value);
    }

    @Override
    public @Nullable Date getDate(int column) throws SQLException {
        return getObject(column, Date.class);
    }

    @Override
    public @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
        LocalDate date = getObject(column, LocalDate.class);
        return date == null || calendar == null
                ? getDate(column)
                : new Date(date.atStartOfDay(zone(calendar)).toInstant().toEpochMilli());
    }

    @Override
    public @Nullable Time getTime(int column) throws SQLException {
        return getTime(column, null);
    }

    @Override
    public @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
        LocalTime time = getObject(column, LocalTime.class);
        return time == null
                ? null
                : new Time(LocalDate.EPOCH
                        .atTime(time)
                        .atZone(zone(calendar))
                        .toInstant()
                        .toEpochMilli());
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column) throws SQLException {
        return getObject(column, Timestamp.class);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar) throws SQLException {
        LocalDateTime time = calendar == null || types.get(column - 1).is(Type.Kind.TIMESTAMPTZ)
                ? null
                : getObject(column, LocalDateTime.class);
        return time == null || !Times.isOrdinary(time.toLocalDate())
                ? getTimestamp(column)
                : Timestamp.from(
                        time.atZone(zone(calendar)).withLaterOffsetAtOverlap().toInstant());
    }

    @Override
    public @Nullable Reader getCharacterStream(int column) throws SQLException {
        String text = getString(column);
        return text == null ? null : new StringReader(text);
    }

    @Override
    public @Nullable InputStream getBinaryStream(int column) throws SQLException {
        byte[] bytes = getBytes(column);
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    private @Nullable Object convert(int column, Class<?> target) throws SQLException {
        return switch (target.getSimpleName()) {
            case "Boolean" -> rows.getBoolean(column);
            case "Short" -> rows.getShort(column);
            case "Integer" -> rows.getInt(column);
            case "Long" -> rows.getLong(column);
            case "Float" -> rows.getFloat(column);
            case "Double" -> rows.getDouble(column);
            case "BigDecimal" -> getBigDecimal(column);
            case "BigInteger" -> requireNonNull(getBigDecimal(column)).toBigInteger();
            case "byte[]" -> rows.getBytes(column);
            case "Object" -> getObject(column);
            default -> fromText(requireNonNull(getString(column)), types.get(column - 1), target);
        };
    }

    private static Object fromText(String text, Type type, Class<?> target) {
        return switch (target.getSimpleName()) {
            case "String" -> text;
            case "UUID" -> UUID.fromString(text);
            case "LocalDate" -> Times.date(text);
            case "LocalDateTime" -> Times.timestamp(text);
            case "LocalTime" -> type.isTime() ? Times.timestamp(text).toLocalTime() : LocalTime.parse(text);
            case "OffsetTime" -> OffsetTime.parse(text.matches(".*[+-]\\d\\d") ? text + ":00" : text);
            case "OffsetDateTime" ->
                text.endsWith("infinity")
                        ? Times.instant(text, ZoneOffset.UTC)
                        : Times.instant(text, ZoneOffset.UTC).withOffsetSameInstant(ZoneOffset.UTC);
            case "Time" ->
                new Time(LocalDate.EPOCH
                        .atTime((LocalTime) fromText(text, type, LocalTime.class))
                        .atZone(zone(null))
                        .toInstant()
                        .toEpochMilli());
            case "Date" -> text.endsWith("infinity") ? new Date(infinity(text)) : Date.valueOf(Times.date(text));
            case "Timestamp" -> {
                if (text.endsWith("infinity")) {
                    yield new Timestamp(infinity(text));
                }
                yield type.is(Type.Kind.TIMESTAMPTZ)
                        ? Timestamp.from(Times.instant(text, ZoneOffset.UTC).toInstant())
                        : Timestamp.valueOf(Times.timestamp(text));
            }
            default -> throw new IllegalArgumentException("no such conversion");
        };
    }

    /** The instants by which pgjdbc stands for the infinities. */
    private static long infinity(String text) {
        return text.startsWith("-") ? -9223372036832400000L : 9223372036825200000L;
    }

    private static ZoneId zone(@Nullable Calendar calendar) {
        return calendar == null
                ? ZoneId.systemDefault()
                : calendar.getTimeZone().toZoneId();
    }

    private static String floatText(String javaText, int plainDigits) {
        if (!Character.isDigit(javaText.charAt(javaText.length() - 1)) || javaText.equals("-0.0")) {
            return javaText.replace(".0", "");
        }
        BigDecimal value = shortest(new BigDecimal(javaText).stripTrailingZeros(), plainDigits == PLAIN_DIGITS_OF_REAL);
        int exponent = value.precision() - value.scale() - 1;
        if (exponent >= -4 && exponent < plainDigits) {
            return value.toPlainString();
        }
        return value.movePointLeft(exponent).stripTrailingZeros().toPlainString()
                + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    /** The fewest digits that are nearer to this float than to its neighbours. Java may give more, or a number just halfway. */
    private static BigDecimal shortest(BigDecimal value, boolean isReal) {
        int plain = isReal ? PLAIN_DIGITS_OF_REAL : PLAIN_DIGITS;
        double number = isReal ? value.floatValue() : value.doubleValue();
        if (value.precision() <= plain
                && value.precision() - value.scale() <= plain
                && Math.abs(number) > Float.MIN_NORMAL) {
            return value;
        }
        BigDecimal exact = new BigDecimal(number);
        for (int digits = 1; ; digits++) {
            BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
            boolean isBelow = rounded.abs().compareTo(exact.abs()) < 0;
            double size = Math.abs(number);
            double gap = isReal
                    ? Math.ulp(isBelow ? Math.nextDown((float) size) : (float) size)
                    : Math.ulp(isBelow ? Math.nextDown(size) : size);
            if (rounded.subtract(exact).abs().multiply(BigDecimal.valueOf(2)).compareTo(new BigDecimal(gap)) < 0) {
                return rounded.stripTrailingZeros();
            }
        }
    }
}
