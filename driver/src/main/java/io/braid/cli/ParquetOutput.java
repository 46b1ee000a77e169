package io.braid.cli;

import io.braid.driver.federation.LocalEngine;
import io.braid.driver.spi.ValueReader;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams a result as Parquet. A type that Parquet lacks, such as JSON or an array, becomes its text. */
final class ParquetOutput implements ValueReader {
    private final boolean[] isBit;

    private ParquetOutput(int columns) {
        this.isBit = new boolean[columns + 1];
    }

    static void write(Job job, ResultSet result, Path file) throws SQLException {
        ResultSetMetaData metaData = result.getMetaData();
        ParquetOutput values = new ParquetOutput(metaData.getColumnCount());
        List<String> names = new ArrayList<>();
        List<Type> types = new ArrayList<>();
        for (int i = 1; i <= metaData.getColumnCount(); i++) {
            names.add(metaData.getColumnLabel(i));
            types.add(type(metaData, i));
            values.isBit[i] = "BIT".equals(metaData.getColumnTypeName(i));
        }
        LocalEngine.provider().writeParquet(job.batches(result), names, types, values, file);
    }

    /** MySQL's drivers each print a bit in their own way. */
    @Override
    public @Nullable String text(ResultSet row, int column, Type type) throws SQLException {
        if (!isBit[column]) {
            return row.getString(column);
        }
        long bit = row.getLong(column);
        return row.wasNull() ? null : String.valueOf(bit);
    }

    private static Type type(ResultSetMetaData metaData, int column) throws SQLException {
        String name = String.valueOf(metaData.getColumnTypeName(column));
        int precision = metaData.getPrecision(column);
        int scale = metaData.getScale(column);
        boolean isSigned = !name.endsWith("UNSIGNED");
        return switch (name) {
            case "bool" -> Type.BOOLEAN;
            case "timestamptz" -> Type.TIMESTAMPTZ;
            case "uuid", "UUID" -> Type.of(Kind.UUID);
            case "YEAR" -> Type.of(Kind.SMALLINT);
            case "bit", "money", "timetz" -> Type.TEXT;
            default ->
                switch (metaData.getColumnType(column)) {
                    case Types.BOOLEAN, Types.BIT ->
                        precision > 1 && name.equals("BIT") ? Type.of(Kind.BINARY) : Type.BOOLEAN;
                    case Types.TINYINT -> Type.of(Kind.SMALLINT);
                    case Types.SMALLINT -> isSigned ? Type.of(Kind.SMALLINT) : Type.INTEGER;
                    case Types.INTEGER -> isSigned ? Type.INTEGER : Type.BIGINT;
                    case Types.BIGINT -> isSigned ? Type.BIGINT : Type.numeric(20, 0);
                    case Types.NUMERIC, Types.DECIMAL ->
                        precision > 0 && precision <= Type.MAX_DIGITS && scale >= 0 && scale <= precision
                                ? Type.numeric(precision, scale)
                                : Type.of(Kind.NUMERIC);
                    case Types.REAL -> Type.of(Kind.REAL);
                    case Types.FLOAT, Types.DOUBLE -> Type.DOUBLE;
                    case Types.DATE -> Type.DATE;
                    case Types.TIME -> Type.of(Kind.TIME);
                    case Types.TIMESTAMP -> Type.TIMESTAMP;
                    case Types.TIMESTAMP_WITH_TIMEZONE -> Type.TIMESTAMPTZ;
                    case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Type.of(Kind.BINARY);
                    default -> Type.TEXT;
                };
        };
    }
}
