package io.braid.spark.scan;

import java.math.BigDecimal;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import org.apache.spark.executor.InputMetrics;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.jdbc.JdbcDialect;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;

/**
 * Converts rows of the commonest types to what Spark's own JDBC source would give, without the calendar lookups and
 * big decimals that it spends on every value.
 */
final class PlainRows extends AbstractIterator<InternalRow> {
    // Between these, Spark's calendar is Java's, and no value stands for infinity.
    private static final long FIRST_MILLIS =
            Instant.parse("1901-01-01T00:00:00Z").toEpochMilli();
    private static final long LAST_MILLIS =
            Instant.parse("9999-01-01T00:00:00Z").toEpochMilli();
    private static final int LONG_DIGITS = 18;

    private enum Kind {
        INT,
        LONG,
        DOUBLE,
        DECIMAL,
        STRING,
        DATE,
        TIMESTAMP
    }

    private final ResultSet result;
    private final Kind[] kinds;
    private final DataType[] types;
    private final JdbcDialect dialect;
    private final InputMetrics metrics;
    private final SpecificInternalRow row;
    private boolean moved;
    private boolean onRow;

    private PlainRows(ResultSet result, Kind[] kinds, StructType schema, JdbcDialect dialect, InputMetrics metrics) {
        this.result = result;
        this.kinds = kinds;
        this.types = IntStream.range(0, kinds.length)
                .mapToObj(i -> schema.apply(i).dataType())
                .toArray(DataType[]::new);
        this.dialect = dialect;
        this.metrics = metrics;
        this.row = new SpecificInternalRow(schema);
    }

    /** Null if a column is of any other type. */
    static @Nullable PlainRows of(ResultSet result, StructType schema, JdbcDialect dialect, InputMetrics metrics)
            throws SQLException {
        Kind[] kinds = new Kind[schema.size()];
        for (int i = 0; i < kinds.length; i++) {
            Kind kind = kind(
                    result.getMetaData().getColumnType(i + 1), schema.apply(i).dataType());
            if (kind == null) {
                return null;
            }
            kinds[i] = kind;
        }
        return new PlainRows(result, kinds, schema, dialect, metrics);
    }

    @Override
    public boolean hasNext() {
        if (!moved) {
            onRow = ScanException.guard(this::move);
            moved = true;
        }
        return onRow;
    }

    @Override
    public InternalRow next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        moved = false;
        return row;
    }

    private boolean move() throws SQLException {
        if (!result.next()) {
            return false;
        }
        metrics.incRecordsRead(1);
        for (int i = 0; i < kinds.length; i++) {
            read(i);
            if (result.wasNull()) {
                row.setNullAt(i);
            }
        }
        return true;
    }

    private void read(int i) throws SQLException {
        switch (kinds[i]) {
            case INT -> row.setInt(i, result.getInt(i + 1));
            case LONG -> row.setLong(i, result.getLong(i + 1));
            case DOUBLE -> row.setDouble(i, result.getDouble(i + 1));
            case DECIMAL -> row.update(i, decimal(result.getBigDecimal(i + 1), (DecimalType) types[i]));
            case STRING -> row.update(i, UTF8String.fromString(result.getString(i + 1)));
            case DATE -> {
                Date date = result.getDate(i + 1);
                row.setInt(i, date == null ? 0 : DateTimeUtils.fromJavaDate(date));
            }
            case TIMESTAMP -> {
                Timestamp time = result.getTimestamp(i + 1);
                row.setLong(i, time == null ? 0 : micros(time));
            }
        }
    }

    @SuppressWarnings("JavaUtilDate") // An Instant for each value would cost what this saves.
    private long micros(Timestamp time) {
        long millis = time.getTime();
        return millis >= FIRST_MILLIS && millis < LAST_MILLIS
                ? millis * 1_000 + time.getNanos() / 1_000 % 1_000
                : DateTimeUtils.fromJavaTimestamp(dialect.convertJavaTimestampToTimestamp(time));
    }

    private static @Nullable Decimal decimal(@Nullable BigDecimal value, DecimalType type) {
        if (value == null) {
            return null;
        }
        return type.precision() <= LONG_DIGITS && value.scale() == type.scale() && value.precision() <= type.precision()
                ? Decimal.createUnsafe(
                        value.scaleByPowerOfTen(type.scale()).longValue(), type.precision(), type.scale())
                : Decimal.apply(value, type.precision(), type.scale());
    }

    private static @Nullable Kind kind(int jdbcType, DataType type) {
        return switch (jdbcType) {
            case Types.INTEGER -> type.equals(DataTypes.IntegerType) ? Kind.INT : null;
            case Types.BIGINT -> type.equals(DataTypes.LongType) ? Kind.LONG : null;
            case Types.DOUBLE -> type.equals(DataTypes.DoubleType) ? Kind.DOUBLE : null;
            case Types.NUMERIC, Types.DECIMAL -> type instanceof DecimalType ? Kind.DECIMAL : null;
            case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR -> type.equals(DataTypes.StringType) ? Kind.STRING : null;
            case Types.DATE -> type.equals(DataTypes.DateType) ? Kind.DATE : null;
            case Types.TIMESTAMP -> type.equals(DataTypes.TimestampType) ? Kind.TIMESTAMP : null;
            default -> null;
        };
    }
}
