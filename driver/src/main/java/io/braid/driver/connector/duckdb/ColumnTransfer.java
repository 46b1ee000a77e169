package io.braid.driver.connector.duckdb;

import io.braid.driver.buffer.TextCells;
import io.braid.driver.spi.ValueReader;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * How one column gets into DuckDB. A value that its type cannot hold is an error, never a changed value.
 *
 * @param as the type in which it travels
 * @param arrival the SQL that gives it its own type again
 * @param reader for the cells of a page, if its values fit in 64 bits
 * @param isVerbatim whether it is a text that travels as it is
 */
record ColumnTransfer(
        Type type,
        DuckDBColumnType as,
        String arrival,
        Copier copier,
        @Nullable Reader reader,
        boolean isVerbatim) {
    private ColumnTransfer(Type type, DuckDBColumnType as, String arrival, Copier copier) {
        this(type, as, arrival, copier, null, false);
    }

    /** Gives {@link TextCells#NOT_PLAIN} for a cell that is left to the {@link Copier}. */
    interface Reader {
        long read(TextCells cells, int row);
    }

    /** Copies one value of the current row, and says whether there was one. Texts are gathered, to be handed over at once. */
    interface Copier {
        boolean copy(ResultSet row, int column, DuckDBWritableVector vector, @Nullable String[] texts, int at)
                throws SQLException;
    }

    private interface Setter<T> {
        void set(DuckDBWritableVector vector, int at, T value);
    }

    static ColumnTransfer of(Type type, ValueReader values) {
        return switch (type.kind()) {
            case SMALLINT, INTEGER, BIGINT ->
                new ColumnTransfer(type, DuckDBColumnType.BIGINT, "{0}", (row, column, vector, texts, at) -> {
                            vector.setLong(at, values.integer(row, column));
                            return !row.wasNull();
                        })
                        .reading((cells, row) -> cells.unscaled(row, 0));
            case NUMERIC ->
                type.precision() > Type.LONG_DIGITS
                        ? new ColumnTransfer(type, DuckDBColumnType.DECIMAL, "{0}", decimal(type, values))
                        : shortDecimal(type, values);
            case REAL ->
                new ColumnTransfer(
                        type,
                        DuckDBColumnType.FLOAT,
                        "{0}",
                        parsed(type, values, (vector, at, text) -> vector.setFloat(at, Float.parseFloat(text))));
            case DOUBLE ->
                new ColumnTransfer(
                        type,
                        DuckDBColumnType.DOUBLE,
                        "{0}",
                        parsed(type, values, (vector, at, text) -> vector.setDouble(at, Double.parseDouble(text))));
            case BOOLEAN ->
                new ColumnTransfer(
                        type,
                        DuckDBColumnType.BOOLEAN,
                        "{0}",
                        parsed(type, values, (vector, at, text) -> vector.setBoolean(at, truth(text))));
            case DATE ->
                new ColumnTransfer(
                                type,
                                DuckDBColumnType.BIGINT,
                                orInfinite(Integer.MAX_VALUE, "DATE '1970-01-01' + CAST({0} AS INTEGER)"),
                                parsed(type, values, (vector, at, text) -> vector.setLong(at, days(Times.date(text)))))
                        .reading(TextCells::day);
            case TIMESTAMP, TIMESTAMPTZ ->
                new ColumnTransfer(
                                type,
                                DuckDBColumnType.BIGINT,
                                orInfinite(
                                        Long.MAX_VALUE,
                                        type.is(Type.Kind.TIMESTAMP) ? "make_timestamp({0})" : "make_timestamptz({0})"),
                                parsed(
                                        type,
                                        values,
                                        (vector, at, text) ->
                                                vector.setLong(at, micros(Times.instant(text, ZoneOffset.UTC)))))
                        .reading(TextCells::micros);
            case BINARY ->
                new ColumnTransfer(type, DuckDBColumnType.VARCHAR, "unhex({0})", (row, column, vector, texts, at) -> {
                    byte[] bytes = values.bytes(row, column);
                    texts[at] = bytes == null ? null : HexFormat.of().formatHex(bytes);
                    return bytes != null;
                });
            case CHAR -> text(type, values, type.precision() > 0 ? Type::withoutPadding : ColumnTransfer::unpadded);
            case TIME -> text(type, values, text -> LocalTime.parse(text).format(DateTimeFormatter.ISO_LOCAL_TIME));
            case VARCHAR, TEXT, UUID, ENUM, OPAQUE, UNKNOWN, INTERVAL ->
                new ColumnTransfer(
                        type, DuckDBColumnType.VARCHAR, "{0}", text(type, values, text -> text).copier, null, true);
        };
    }

    DuckDBLogicalType logicalType() throws SQLException {
        return as == DuckDBColumnType.DECIMAL
                ? DuckDBLogicalType.decimal(type.precision(), type.scale())
                : DuckDBLogicalType.of(as);
    }

    private ColumnTransfer reading(Reader cells) {
        return new ColumnTransfer(type, as, arrival, copier, cells, false);
    }

    private static ColumnTransfer shortDecimal(Type type, ValueReader values) {
        long limit = BigInteger.TEN.pow(type.precision()).longValueExact();
        int scale = type.scale();
        return new ColumnTransfer(type, DuckDBColumnType.DECIMAL, "{0}", decimal(type, values))
                .reading((cells, row) -> {
                    long unscaled = cells.unscaled(row, scale);
                    return -limit < unscaled && unscaled < limit ? unscaled : TextCells.NOT_PLAIN;
                });
    }

    /** Where a type has no length, nothing could put a value's spaces back. */
    private static String unpadded(String text) {
        if (text.endsWith(" ")) {
            throw new ArithmeticException("it would lose its trailing spaces");
        }
        return text;
    }

    private static String orInfinite(long greatest, String otherwise) {
        return "CASE {0} WHEN " + greatest + " THEN 'infinity' WHEN -" + greatest + " THEN '-infinity' ELSE "
                + otherwise + " END";
    }

    private static Copier parsed(Type type, ValueReader values, Setter<String> setter) {
        return (row, column, vector, texts, at) -> {
            String text = values.text(row, column, type);
            if (text != null) {
                setter.set(vector, at, text);
            }
            return text != null;
        };
    }

    private static ColumnTransfer text(Type type, ValueReader values, UnaryOperator<String> form) {
        return new ColumnTransfer(type, DuckDBColumnType.VARCHAR, "{0}", (row, column, vector, texts, at) -> {
            String text = values.text(row, column, type);
            texts[at] = text == null ? null : form.apply(text);
            return text != null;
        });
    }

    private static Copier decimal(Type type, ValueReader values) {
        return (row, column, vector, texts, at) -> {
            BigDecimal value = values.decimal(row, column);
            if (value == null) {
                return false;
            }
            BigDecimal scaled =
                    type.isQuotient() ? Quotients.fit(value) : value.setScale(type.scale(), RoundingMode.UNNECESSARY);
            if (scaled.precision() > type.precision()) {
                throw new ArithmeticException("too many digits");
            }
            vector.setBigDecimal(at, scaled);
            return true;
        };
    }

    private static boolean truth(String text) {
        return switch (text) {
            case "t", "1", "true", "TRUE" -> true;
            case "f", "0", "false", "FALSE" -> false;
            default -> throw new ArithmeticException("neither true nor false");
        };
    }

    /** The infinities travel as the greatest number and its negative. */
    private static int days(LocalDate date) {
        if (date.equals(LocalDate.MAX)) {
            return Integer.MAX_VALUE;
        }
        return date.equals(LocalDate.MIN) ? -Integer.MAX_VALUE : Math.toIntExact(date.toEpochDay());
    }

    private static long micros(OffsetDateTime time) {
        if (time.equals(OffsetDateTime.MAX) || time.equals(OffsetDateTime.MIN)) {
            return time.equals(OffsetDateTime.MAX) ? Long.MAX_VALUE : -Long.MAX_VALUE;
        }
        return Math.addExact(
                Math.multiplyExact(time.toEpochSecond(), TextCells.MICROS_PER_SECOND), time.getNano() / 1_000);
    }
}
