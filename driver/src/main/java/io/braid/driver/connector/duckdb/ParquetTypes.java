package io.braid.driver.connector.duckdb;

import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The types of Parquet's columns, by the names that DuckDB gives them. */
final class ParquetTypes {
    /** That of a column which a writer knew only NULLs of. */
    static final String UNTYPED = "\"NULL\"";
    /** That of the old form of a timestamp, when it is read whole. */
    static final String INT96 = "INT96";

    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+), ?(\\d+)\\)");

    private ParquetTypes() {}

    /** A list of plain values is an array, and anything else with parts is JSON. */
    static Type of(String name) {
        Matcher decimal = DECIMAL.matcher(name);
        if (decimal.matches()) {
            return Type.numeric(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
        }
        if (name.endsWith("]")) {
            String inner = name.substring(0, name.lastIndexOf('['));
            Type element = of(inner);
            return element.is(Kind.OPAQUE) || element.is(Kind.BINARY) || hasNanoseconds(inner)
                    ? Type.JSON
                    : Type.listOf(element);
        }
        return switch (name) {
            case "BOOLEAN" -> Type.BOOLEAN;
            case "TINYINT", "UTINYINT", "SMALLINT" -> Type.of(Kind.SMALLINT);
            case "USMALLINT", "INTEGER" -> Type.INTEGER;
            case "UINTEGER", "BIGINT" -> Type.BIGINT;
            case "UBIGINT" -> Type.numeric(20, 0);
            case "FLOAT" -> Type.of(Kind.REAL);
            case "DOUBLE" -> Type.DOUBLE;
            case "VARCHAR", UNTYPED -> Type.TEXT;
            case "BLOB" -> Type.of(Kind.BINARY);
            case "UUID" -> Type.of(Kind.UUID);
            case "DATE" -> Type.DATE;
            case "TIME", "TIME_NS" -> Type.of(Kind.TIME);
            case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS", INT96 -> Type.TIMESTAMP;
            case "TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ_NS" -> Type.TIMESTAMPTZ;
            default -> name.matches("(STRUCT|MAP|UNION|TUPLE)\\(.*|JSON|VARIANT") ? Type.JSON : Type.opaque(name);
        };
    }

    static boolean hasNanoseconds(String name) {
        return name.endsWith("_NS") || name.equals(INT96);
    }

    /** The type that holds every value of two, but for integers too long for a double; null if there is none. */
    static @Nullable Type wider(Type a, Type b) {
        if (a.equals(b)) {
            return a;
        }
        Type later = a.kind().compareTo(b.kind()) > 0 ? a : b;
        Type earlier = later.equals(a) ? b : a;
        if (later.isInteger() && earlier.isInteger()) {
            return later;
        }
        if (later.isExact() && earlier.isExact()) {
            int scale = Math.max(a.scale(), b.scale());
            int digits = Math.max(a.precision() - a.scale(), b.precision() - b.scale()) + scale;
            return Type.numeric(digits, scale);
        }
        if (later.isFloat()) {
            return earlier.isFloat() || earlier.isInteger() ? Type.DOUBLE : null;
        }
        if (later.is(Kind.TIMESTAMP)) {
            return earlier.is(Kind.DATE) ? later : null;
        }
        if (a.isList() && b.isList()) {
            Type element = wider(a.element(), b.element());
            return element == null
                            || (element.isFloat()
                                    && !(a.element().isFloat() && b.element().isFloat()))
                    ? null
                    : Type.listOf(element);
        }
        return null;
    }

    /** A value of the named type as one of a {@linkplain #wider wider} type. A time is cut to microseconds, where a cast would round it. */
    static String converted(String value, String name, Type type) {
        if (name.equals(UNTYPED)) {
            return "CAST(NULL AS " + FileTable.typeName(type) + ")";
        }
        if (type.isList()
                || type.equals(Type.JSON)
                || (type.isText()
                        && of(name).is(Kind.OPAQUE)
                        && !of(name).name().equals(name))) {
            return "CAST(to_json(" + value + ") AS VARCHAR)";
        }
        String whole = name.equals(INT96)
                ? "CASE WHEN %1$s IS NOT NULL THEN concat(%1$s.date, ' ', %1$s.time) END".formatted(value)
                : value;
        if (hasNanoseconds(name) && !type.isText()) {
            whole = "regexp_replace(CAST(" + whole + " AS VARCHAR), '(\\.\\d{6})\\d+', '\\1')";
        }
        return "CAST(" + whole + " AS " + FileTable.typeName(type) + ")";
    }

    /** Whether a value {@linkplain #hasNanoseconds with nanoseconds} has any beyond its microseconds. */
    static String isFiner(String value, String name) {
        return name.equals(INT96)
                ? "nanosecond(" + value + ".time) % 1000 <> 0"
                : "nanosecond(" + value + ") % 1000 <> 0";
    }
}
