package io.braid.driver.connector.sqlite;

import io.braid.rewriter.federation.model.Type;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The types that hold what SQLite's columns are meant to. The driver's own go by the first row. */
final class SqliteTypes {
    private SqliteTypes() {}

    /** By SQLite's rules of affinity, and then by the usual names. Null if only the values can tell. */
    static @Nullable Type declared(ResultSetMetaData metaData, int column) throws SQLException {
        String name =
                metaData.getColumnTypeName(column).toUpperCase(Locale.ROOT).strip();
        if (name.contains("INT")) {
            return Type.BIGINT;
        }
        if (name.matches(".*(CHAR|CLOB|TEXT).*")) {
            return Type.TEXT;
        }
        if (name.matches(".*(REAL|FLOA|DOUB).*")) {
            return Type.DOUBLE;
        }
        int precision = metaData.getPrecision(column);
        return switch (name) {
            case "BLOB" -> Type.of(Type.Kind.BINARY);
            case "BOOL", "BOOLEAN" -> Type.BOOLEAN;
            case "DATE" -> Type.DATE;
            case "DATETIME", "TIMESTAMP" -> Type.TIMESTAMP;
            case "TIME" -> Type.of(Type.Kind.TIME);
            case "DECIMAL", "NUMERIC" -> precision > 0 ? Type.numeric(precision, metaData.getScale(column)) : null;
            default -> null;
        };
    }

    /** For a column whose values have these results of {@code typeof}. */
    static Type stored(String classes) {
        if (classes.contains("text")) {
            return Type.TEXT;
        }
        if (classes.contains("blob")) {
            return Type.of(Type.Kind.BINARY);
        }
        if (classes.contains("real")) {
            return Type.DOUBLE;
        }
        return classes.contains("integer") ? Type.BIGINT : Type.TEXT;
    }
}
