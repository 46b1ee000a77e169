package io.braid.rewriter.federation.model;

import java.sql.Types;
import java.util.List;
import java.util.stream.Stream;

/**
 * A PostgreSQL type.
 *
 * @param precision digits of a numeric; characters of a text, or 0 if they are not limited
 * @param scale decimals of a numeric, or {@link #QUOTIENT_SCALE} for a quotient
 * @param floats whether a numeric's values each have their own scale, so that trailing zeros mean nothing
 * @param name the name that metadata shows
 * @param labels an enum's values, in order
 */
public record Type(Kind kind, int precision, int scale, boolean floats, String name, List<String> labels) {
    public static final int MAX_DIGITS = 38;
    /** Every number with so many digits fits a {@code long}. */
    public static final int LONG_DIGITS = 18;

    public static final int QUOTIENT_SCALE = 20;

    public static final Type BOOLEAN = of(Kind.BOOLEAN);
    /** A small number that also serves as a condition. */
    public static final Type FLAG = of(Kind.SMALLINT, 3);

    public static final Type INTEGER = of(Kind.INTEGER);
    public static final Type BIGINT = of(Kind.BIGINT);
    public static final Type DOUBLE = of(Kind.DOUBLE);
    public static final Type TEXT = of(Kind.TEXT);
    public static final Type DATE = of(Kind.DATE);
    public static final Type TIMESTAMP = of(Kind.TIMESTAMP);
    public static final Type TIMESTAMPTZ = of(Kind.TIMESTAMPTZ);
    public static final Type UNKNOWN = of(Kind.UNKNOWN);
    public static final Type JSON = opaque("json");
    public static final Type QUOTIENT = numeric(MAX_DIGITS, QUOTIENT_SCALE).floating();

    /** Within each family, a later kind can hold an earlier one. */
    public enum Kind {
        BOOLEAN("bool", Types.BOOLEAN, 1),
        SMALLINT("int2", Types.SMALLINT, 5),
        INTEGER("int4", Types.INTEGER, 10),
        BIGINT("int8", Types.BIGINT, 19),
        NUMERIC("numeric", Types.NUMERIC, 0),
        REAL("float4", Types.REAL, 8),
        DOUBLE("float8", Types.DOUBLE, 17),
        /** Carried without its padding. */
        CHAR("bpchar", Types.CHAR, 0),
        VARCHAR("varchar", Types.VARCHAR, 0),
        TEXT("text", Types.VARCHAR, 0),
        DATE("date", Types.DATE, 13),
        TIMESTAMP("timestamp", Types.TIMESTAMP, 29),
        TIMESTAMPTZ("timestamptz", Types.TIMESTAMP, 35),
        TIME("time", Types.TIME, 15),
        INTERVAL("interval", Types.OTHER, 0),
        BINARY("bytea", Types.BINARY, 0),
        /** Its lower-case text orders as it does. */
        UUID("uuid", Types.OTHER, 0),
        ENUM("enum", Types.VARCHAR, 0),
        /** Any other type, such as JSON or an array. It crosses as its text, and can only be selected or cast to text. */
        OPAQUE("opaque", Types.OTHER, 0),
        /** A string literal or NULL, which takes its type from what it meets. */
        UNKNOWN("text", Types.VARCHAR, 0);

        private final String label;
        private final int jdbcType;
        private final int precision;

        Kind(String label, int jdbcType, int precision) {
            this.label = label;
            this.jdbcType = jdbcType;
            this.precision = precision;
        }

        public int jdbcType() {
            return jdbcType;
        }
    }

    public static Type of(Kind kind) {
        return of(kind, kind.precision);
    }

    public static Type of(Kind kind, int precision) {
        return new Type(kind, precision, 0, false, kind.label, List.of());
    }

    /** Digits past those that DuckDB has are dropped from the left; a value that needs them is an error. */
    public static Type numeric(int precision, int scale) {
        return new Type(
                Kind.NUMERIC,
                Math.min(MAX_DIGITS, Math.max(Math.max(1, scale), precision)),
                scale,
                false,
                "numeric",
                List.of());
    }

    public static Type opaque(String name) {
        return new Type(Kind.OPAQUE, 0, 0, false, name, List.of());
    }

    /** A list of plain values, which crosses as a JSON array. */
    public static Type listOf(Type element) {
        return opaque(element.kind.label + "[]");
    }

    public boolean isList() {
        return is(Kind.OPAQUE) && Stream.of(Kind.values()).anyMatch(element -> name.equals(element.label + "[]"));
    }

    /** Of a list. A decimal's size is not kept. */
    public Type element() {
        Kind element = Stream.of(Kind.values())
                .filter(each -> name.equals(each.label + "[]"))
                .findFirst()
                .orElseThrow();
        return element == Kind.NUMERIC ? numeric(MAX_DIGITS, 0).floating() : of(element);
    }

    public static Type enumeration(String name, List<String> labels) {
        return new Type(Kind.ENUM, 0, 0, false, name, labels);
    }

    /** Whether its values are rounded by their nature, and so may be rounded to fit. */
    public boolean isQuotient() {
        return equals(QUOTIENT);
    }

    public Type floating() {
        return new Type(kind, precision, scale, true, name, labels);
    }

    public boolean is(Kind other) {
        return kind == other;
    }

    public boolean isInteger() {
        return is(Kind.SMALLINT) || is(Kind.INTEGER) || is(Kind.BIGINT);
    }

    public boolean isExact() {
        return isInteger() || is(Kind.NUMERIC);
    }

    public boolean isFloat() {
        return is(Kind.REAL) || is(Kind.DOUBLE);
    }

    public boolean isNumber() {
        return isExact() || isFloat();
    }

    public boolean isText() {
        return is(Kind.CHAR) || is(Kind.VARCHAR) || is(Kind.TEXT);
    }

    /** The form in which a {@code char} value is held and compared. */
    public static String withoutPadding(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    /** Whether sources compare it under a collation. */
    public boolean isCollated() {
        return isText() || is(Kind.ENUM) || is(Kind.UNKNOWN);
    }

    public boolean isTime() {
        return is(Kind.DATE) || is(Kind.TIMESTAMP) || is(Kind.TIMESTAMPTZ);
    }

    @Override
    public String toString() {
        return name;
    }
}
