package io.braid.driver.support;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import javax.sql.rowset.CachedRowSet;
import javax.sql.rowset.RowSetMetaDataImpl;
import javax.sql.rowset.RowSetProvider;
import org.jspecify.annotations.Nullable;

/** Small result sets that Braid makes itself. */
public final class RowSets {
    private RowSets() {}

    /** What metadata tells of a column. */
    public record Heading(String label, int jdbcType, String typeName, int precision, int scale) {}

    public static RowSetMetaDataImpl describe(RowSetMetaDataImpl metaData, List<Heading> columns) throws SQLException {
        metaData.setColumnCount(columns.size());
        for (int i = 1; i <= columns.size(); i++) {
            Heading column = columns.get(i - 1);
            metaData.setColumnName(i, column.label);
            metaData.setColumnLabel(i, column.label);
            metaData.setColumnType(i, column.jdbcType);
            metaData.setColumnTypeName(i, column.typeName);
            metaData.setPrecision(i, column.precision);
            metaData.setScale(i, column.scale);
            metaData.setColumnDisplaySize(i, column.precision);
            metaData.setNullable(i, ResultSetMetaData.columnNullableUnknown);
            metaData.setSearchable(i, true);
        }
        return metaData;
    }

    public static ResultSet of(List<Heading> columns, List<? extends List<? extends @Nullable Object>> rows)
            throws SQLException {
        CachedRowSet result = newRowSet();
        result.setMetaData(describe(new RowSetMetaDataImpl(), columns));
        for (List<? extends @Nullable Object> row : rows) {
            result.afterLast();
            result.moveToInsertRow();
            for (int i = 0; i < columns.size(); i++) {
                result.updateObject(i + 1, i < row.size() ? row.get(i) : null);
            }
            result.insertRow();
            result.moveToCurrentRow();
        }
        result.beforeFirst();
        return result;
    }

    /** The JDK finds its own classes for this through the thread's loader, and a native thread, as in LibreOffice, has none. */
    private static CachedRowSet newRowSet() throws SQLException {
        Thread thread = Thread.currentThread();
        ClassLoader callers = thread.getContextClassLoader();
        thread.setContextClassLoader(ClassLoader.getPlatformClassLoader());
        try {
            return RowSetProvider.newFactory().createCachedRowSet();
        } finally {
            thread.setContextClassLoader(callers);
        }
    }
}
