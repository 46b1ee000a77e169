package io.braid;

import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.lang.reflect.Array;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.sql.Date;
import java.sql.RowIdLifetime;
import java.sql.SQLWarning;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Properties;

/** A value of any type that JDBC takes or returns. Values from neighbouring seeds differ. */
final class Samples {
    private Samples() {}

    static Object of(Class<?> type, int seed) {
        if (type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), 1);
            Array.set(array, 0, of(type.getComponentType(), seed));
            return array;
        }
        if (type.isInterface()) {
            return inert(type);
        }
        return switch (type.getSimpleName()) {
            case "boolean" -> seed % 2 == 0;
            case "byte" -> (byte) seed;
            case "short" -> (short) seed;
            case "int" -> seed;
            case "long" -> (1L << 40) + seed;
            case "float" -> seed + 0.5f;
            case "double" -> seed + 0.1;
            case "String", "Object" -> "sample" + seed;
            case "BigDecimal" -> BigDecimal.valueOf(seed);
            case "Date" -> new Date(seed);
            case "Time" -> new Time(seed);
            case "Timestamp" -> new Timestamp(seed);
            case "Calendar" -> new Calendar.Builder().setInstant(seed).build();
            case "InputStream" -> new ByteArrayInputStream(new byte[seed]);
            case "Reader" -> new StringReader("sample" + seed);
            case "URL" -> url(seed);
            case "Class" -> String.class;
            case "Properties" -> new Properties();
            case "SQLWarning" -> new SQLWarning("sample" + seed);
            case "RowIdLifetime" -> seed % 2 == 0 ? RowIdLifetime.ROWID_VALID_FOREVER : RowIdLifetime.ROWID_VALID_OTHER;
            default -> throw new IllegalArgumentException("There is no sample of " + type);
        };
    }

    private static URL url(int seed) {
        try {
            return URI.create("file:/sample" + seed).toURL();
        } catch (MalformedURLException e) {
            throw new AssertionError(e);
        }
    }

    /** An object that does nothing, and equals only itself. */
    private static Object inert(Class<?> type) {
        return Proxy.newProxyInstance(
                Samples.class.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "equals" -> proxy == arguments[0];
                    case "hashCode" -> System.identityHashCode(proxy);
                    case "toString" -> "a sample " + type.getSimpleName();
                    default -> null;
                });
    }
}
