package io.braid.it.copy;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Calls every getter of {@link ResultSet} that takes a column's number, and writes down what each gives or throws. */
final class Getters {
    private static final List<Class<?>> CLASSES = List.of(
            String.class,
            Boolean.class,
            Integer.class,
            Long.class,
            Double.class,
            BigDecimal.class,
            BigInteger.class,
            byte[].class,
            Timestamp.class,
            LocalDate.class,
            LocalTime.class,
            LocalDateTime.class,
            OffsetTime.class,
            OffsetDateTime.class,
            Instant.class,
            Duration.class);

    private static final List<Getter> ALL = Stream.of(ResultSet.class.getMethods())
            .filter(method -> method.getName().startsWith("get")
                    && method.getParameterCount() > 0
                    && method.getParameterTypes()[0] == int.class)
            .flatMap(Getters::withSecondArguments)
            .toList();

    private record Getter(String name, Method method, Object second) {
        Object call(ResultSet row, int column) throws ReflectiveOperationException {
            return second == null ? method.invoke(row, column) : method.invoke(row, column, second);
        }
    }

    private Getters() {}

    /** The answers for the current row, by column and getter. */
    static Map<String, String> of(ResultSet row, List<String> columns) throws Exception {
        Map<String, String> answers = new TreeMap<>();
        for (int column = 1; column <= columns.size(); column++) {
            for (Getter getter : ALL) {
                answers.put(columns.get(column - 1) + " " + getter.name, answer(getter, row, column));
            }
        }
        return answers;
    }

    private static Stream<Getter> withSecondArguments(Method method) {
        String name = method.getName();
        Class<?> second = method.getParameterCount() == 1 ? void.class : method.getParameterTypes()[1];
        if (second == Class.class) {
            return CLASSES.stream().map(type -> new Getter(name + "(" + type.getSimpleName() + ")", method, type));
        }
        Map<Class<?>, Object> arguments = Map.of(
                int.class, 1,
                Map.class, Map.of(),
                Calendar.class, Calendar.getInstance(TimeZone.getTimeZone("Asia/Kathmandu")));
        return Stream.of(new Getter(name + "(" + second.getSimpleName() + ")", method, arguments.get(second)));
    }

    private static String answer(Getter getter, ResultSet row, int column) throws Exception {
        try {
            Object value = getter.call(row, column);
            return (row.wasNull() ? "NULL " : "") + (value == null ? null : value.getClass() + " " + content(value));
        } catch (InvocationTargetException e) {
            return failure(e.getCause());
        } catch (SQLException whileReadingTheValue) {
            return "later " + failure(whileReadingTheValue);
        }
    }

    private static String failure(Throwable error) {
        return "throws " + (error instanceof SQLException e ? e.getSQLState() : error.getClass());
    }

    static String content(Object value) throws SQLException, IOException {
        if (value instanceof InputStream stream) {
            return content(stream.readAllBytes());
        }
        if (value instanceof Reader reader) {
            StringWriter text = new StringWriter();
            reader.transferTo(text);
            return text.toString();
        }
        if (value instanceof Blob blob) {
            return content(blob.getBinaryStream());
        }
        if (value instanceof Clob clob) {
            return content(clob.getCharacterStream());
        }
        if (value instanceof SQLXML xml) {
            return xml.getString();
        }
        if (value instanceof Array array) {
            return array.getBaseTypeName() + content(array.getArray());
        }
        if (value instanceof java.util.Date date) {
            return value + " " + millis(date);
        }
        // Without the addresses that some values have as their text.
        return Arrays.deepToString(new Object[] {value}).replaceAll("@\\p{XDigit}+\\b", "");
    }

    @SuppressWarnings("JavaUtilDate") // JDBC's times are its subclasses.
    private static long millis(java.util.Date date) {
        return date.getTime();
    }
}
