package io.braid.driver.scan;

import static java.util.Objects.requireNonNull;

import io.braid.driver.support.Resources;
import io.braid.rewriter.sql.SqlState;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A row that outlives its result set, on a driver whose rows cannot be copied as bytes. Nothing is converted here: the vendor's
 * getters are called while it is on the row, and their answers or errors are kept. A getter that was not asked is refused.
 */
final class RecordedRow {
    private static final Pattern NUMBER = Pattern.compile("[-+]?[\\d.]+(?:[eE][-+]?\\d+)?");
    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\d|\\d\\d:\\d\\d:");
    private static final Set<Integer> TIME_TYPES =
            Set.of(Types.DATE, Types.TIME, Types.TIMESTAMP, Types.TIME_WITH_TIMEZONE, Types.TIMESTAMP_WITH_TIMEZONE);
    private static final TimeZone UTC = TimeZone.getTimeZone("UTC");
    private static final int CELL_BYTES = 96;
    private static final int ANSWER_BYTES = 96;

    private static final Map<String, Getter> OF_NUMBERS = Map.of(
            "getBoolean", ResultSet::getBoolean,
            "getInt", ResultSet::getInt,
            "getLong", ResultSet::getLong,
            "getFloat", ResultSet::getFloat,
            "getDouble", ResultSet::getDouble,
            "getBigDecimal", ResultSet::getBigDecimal);
    private static final Map<String, Getter> OF_TIMES = Map.of(
            "getDate", ResultSet::getDate,
            "getTime", ResultSet::getTime,
            "getTimestamp", ResultSet::getTimestamp,
            "getDate in UTC", (row, column) -> row.getDate(column, Calendar.getInstance(UTC)),
            "getTimestamp in UTC", (row, column) -> row.getTimestamp(column, Calendar.getInstance(UTC)),
            "getLocalDate", (row, column) -> row.getObject(column, LocalDate.class),
            "getLocalTime", (row, column) -> row.getObject(column, LocalTime.class),
            "getLocalDateTime", (row, column) -> row.getObject(column, LocalDateTime.class),
            "getOffsetDateTime", (row, column) -> row.getObject(column, OffsetDateTime.class));
    private static final Map<String, Getter> OF_BYTES = Map.of("getBytes", ResultSet::getBytes);
    private static final Map<Class<?>, Object> ZEROS = Map.of(
            boolean.class,
            false,
            byte.class,
            (byte) 0,
            short.class,
            (short) 0,
            int.class,
            0,
            long.class,
            0L,
            float.class,
            0f,
            double.class,
            0d);

    private final @Nullable Cell[] cells;

    private interface Getter {
        @Nullable
        Object get(ResultSet row, int column) throws SQLException;
    }

    /** Each field and each answer is a value, or the exception that its getter threw. */
    private record Cell(@Nullable Object object, @Nullable Object text, Map<String, @Nullable Object> answers) {}

    /** Records the row that the result set is on. */
    RecordedRow(ResultSet row, int[] jdbcTypes) {
        this.cells = new Cell[jdbcTypes.length];
        Arrays.setAll(cells, i -> record(row, i + 1, jdbcTypes[i]));
    }

    static int[] types(ResultSet result) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        int[] types = new int[columns.getColumnCount()];
        for (int i = 0; i < types.length; i++) {
            types[i] = columns.getColumnType(i + 1);
        }
        return types;
    }

    /** About how much of the heap it takes. */
    long bytes() {
        long bytes = 0;
        for (Cell cell : cells) {
            if (cell != null) {
                bytes += CELL_BYTES
                        + (long) ANSWER_BYTES * cell.answers.size()
                        + (cell.text instanceof String text ? 2L * text.length() : 0);
            }
        }
        return bytes;
    }

    boolean isNull(int column) {
        return cells[column - 1] == null;
    }

    /** Answers a call of a getter, whose first argument is the column's number. */
    @SuppressWarnings("JavaUtilDate") // JDBC's own date types extend it.
    @Nullable
    Object get(Method getter, @Nullable Object[] arguments) throws SQLException {
        Cell cell = cells[(Integer) requireNonNull(arguments[0]) - 1];
        if (cell == null) {
            return ZEROS.get(getter.getReturnType());
        }
        Object answer = answer(cell, question(getter, arguments, cell));
        if (answer instanceof SQLException failure) {
            throw failure;
        }
        if (answer instanceof java.util.Date mutable) {
            return mutable.clone();
        }
        return answer instanceof byte[] mutable ? mutable.clone() : answer;
    }

    private static @Nullable Cell record(ResultSet row, int column, int jdbcType) {
        // This one first, as SQLite changes a value's type when it is asked for another.
        Object object = ask(ResultSet::getObject, row, column);
        Object text = ask(ResultSet::getString, row, column);
        if (object == null && text == null) {
            return null;
        }
        Map<String, Getter> getters = Map.of();
        if (object instanceof byte[] || object instanceof Blob) {
            getters = OF_BYTES;
        } else if (TIME_TYPES.contains(jdbcType)
                || TIME.matcher(String.valueOf(text)).lookingAt()) {
            getters = OF_TIMES;
        } else if (!isWhole(object)
                && (object instanceof Number
                        || object instanceof Boolean
                        || NUMBER.matcher(String.valueOf(text)).matches())) {
            getters = OF_NUMBERS;
        }
        Map<String, @Nullable Object> answers = getters.isEmpty() ? Map.of() : new HashMap<>();
        getters.forEach((name, getter) -> answers.put(name, ask(getter, row, column)));
        return new Cell(object, Objects.equals(object, text) ? object : text, answers);
    }

    private static @Nullable Object ask(Getter getter, ResultSet row, int column) {
        try {
            return getter.get(row, column);
        } catch (SQLException | RuntimeException e) {
            return Resources.asSqlException(e);
        }
    }

    /** The name under which the answer to a call is kept. */
    private static String question(Method getter, @Nullable Object[] arguments, Cell cell) {
        Object how = arguments.length > 1 ? arguments[1] : null;
        if (how instanceof Class<?> type) {
            if (type.isInstance(cell.object)) {
                return "getObject";
            }
            return type == Integer.class ? "getInt" : "get" + type.getSimpleName();
        }
        if (how instanceof Calendar calendar) {
            TimeZone zone = calendar.getTimeZone();
            return getter.getName() + (zone.hasSameRules(UTC) ? " in UTC" : " in " + zone.getID());
        }
        return how == null
                ? getter.getName()
                : getter.getName() + " with " + how.getClass().getSimpleName();
    }

    private static @Nullable Object answer(Cell cell, String question) {
        if (cell.answers.containsKey(question)) {
            return cell.answers.get(question);
        }
        if (question.equals("getObject")) {
            return cell.object;
        }
        if (question.equals("getString") || question.equals("getNString")) {
            return cell.text;
        }
        Object answer = switch (question) {
            case "getCharacterStream" -> cell.text instanceof String text ? new StringReader(text) : null;
            case "getBinaryStream" ->
                cell.answers.get("getBytes") instanceof byte[] bytes ? new ByteArrayInputStream(bytes) : null;
            case "getArray" -> cell.object instanceof java.sql.Array ? cell.object : null;
            default ->
                isWhole(cell.object) ? exactly(((Number) requireNonNull(cell.object)).longValue(), question) : null;
        };
        if (answer == null) {
            return new SQLFeatureNotSupportedException(
                    question
                            + " cannot read this value, as Braid has had to take its row out of the driver's result. Use getObject or getString.",
                    SqlState.FEATURE_NOT_SUPPORTED.code());
        }
        return answer;
    }

    private static boolean isWhole(@Nullable Object value) {
        return value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte;
    }

    /** A whole number in a type that holds it, on which all drivers agree. Otherwise null. */
    private static @Nullable Object exactly(long value, String question) {
        return switch (question) {
            case "getBoolean" -> value == 0 || value == 1 ? (Object) (value == 1) : null;
            case "getByte" -> value == (byte) value ? (Object) (byte) value : null;
            case "getShort" -> value == (short) value ? (Object) (short) value : null;
            case "getInt" -> value == (int) value ? (Object) (int) value : null;
            case "getLong" -> value;
            case "getFloat" -> (float) value;
            case "getDouble" -> (double) value;
            case "getBigDecimal" -> BigDecimal.valueOf(value);
            default -> null;
        };
    }
}
