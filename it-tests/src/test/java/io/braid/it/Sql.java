package io.braid.it;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** Runs SQL and turns what comes back into text. A query with parameters is prepared; one without is not. */
public final class Sql {
    public interface Reader<T> {
        T read(ResultSet result) throws SQLException;
    }

    private Sql() {}

    public static void execute(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    public static <T> T query(Connection connection, String sql, Reader<T> reader, Object... parameters)
            throws SQLException {
        if (parameters.length == 0) {
            try (Statement statement = connection.createStatement();
                    ResultSet result = statement.executeQuery(sql)) {
                return reader.read(result);
            }
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            try (ResultSet result = statement.executeQuery()) {
                return reader.read(result);
            }
        }
    }

    public static List<String> rows(Connection connection, String sql, Object... parameters) throws SQLException {
        return query(connection, sql, Sql::rows, parameters);
    }

    /** The remaining rows, each as {@link #row} gives it. */
    public static List<String> rows(ResultSet result) throws SQLException {
        List<String> rows = new ArrayList<>();
        while (result.next()) {
            rows.add(row(result));
        }
        return rows;
    }

    /** The current row's {@code getString} values, joined by {@code |}, with {@code \N} for NULL. */
    public static String row(ResultSet result) throws SQLException {
        StringJoiner row = new StringJoiner("|");
        int columns = result.getMetaData().getColumnCount();
        for (int column = 1; column <= columns; column++) {
            row.add(Objects.requireNonNullElse(result.getString(column), "\\N"));
        }
        return row.toString();
    }

    public static String metadata(Connection connection, String sql, Object... parameters) throws SQLException {
        return query(connection, sql, result -> metadata(result.getMetaData()), parameters);
    }

    /** Everything that JDBC tells about the columns, a line for each. */
    public static String metadata(ResultSetMetaData metadata) throws SQLException {
        StringJoiner lines = new StringJoiner("\n");
        for (int column = 1; column <= metadata.getColumnCount(); column++) {
            lines.add(String.join(
                    " ",
                    "label=" + metadata.getColumnLabel(column),
                    "name=" + metadata.getColumnName(column),
                    "catalog=" + metadata.getCatalogName(column),
                    "schema=" + metadata.getSchemaName(column),
                    "table=" + metadata.getTableName(column),
                    "type=" + metadata.getColumnType(column),
                    "typeName=" + metadata.getColumnTypeName(column),
                    "class=" + metadata.getColumnClassName(column),
                    "precision=" + metadata.getPrecision(column),
                    "scale=" + metadata.getScale(column),
                    "displaySize=" + metadata.getColumnDisplaySize(column),
                    "nullable=" + metadata.isNullable(column),
                    "autoIncrement=" + metadata.isAutoIncrement(column),
                    "caseSensitive=" + metadata.isCaseSensitive(column),
                    "currency=" + metadata.isCurrency(column),
                    "searchable=" + metadata.isSearchable(column),
                    "signed=" + metadata.isSigned(column),
                    "readOnly=" + metadata.isReadOnly(column),
                    "writable=" + metadata.isWritable(column),
                    "definitelyWritable=" + metadata.isDefinitelyWritable(column)));
        }
        return lines.toString();
    }

    public static String explain(Connection braid, String sql, Object... parameters) throws SQLException {
        return String.join("\n", rows(braid, "EXPLAIN FORMATTED " + sql, parameters));
    }

    public static String explainAnalyze(Connection braid, String sql, Object... parameters) throws SQLException {
        return String.join("\n", rows(braid, "EXPLAIN ANALYZE FORMATTED " + sql, parameters));
    }
}
