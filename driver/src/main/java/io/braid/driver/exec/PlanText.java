package io.braid.driver.exec;

import io.braid.driver.read.LiveRows;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import javax.sql.rowset.CachedRowSet;
import javax.sql.rowset.RowSetMetaDataImpl;
import javax.sql.rowset.RowSetProvider;

/** A plan as a result: one text column, a row for each line. */
public final class PlanText {
    private PlanText() {}

    public static Output of(List<String> lines) throws SQLException {
        int width = lines.stream().mapToInt(String::length).max().orElse(0);
        RowSetMetaDataImpl column = new RowSetMetaDataImpl();
        column.setColumnCount(1);
        column.setColumnName(1, "plan");
        column.setColumnLabel(1, "plan");
        column.setColumnType(1, Types.VARCHAR);
        column.setColumnTypeName(1, "text");
        column.setPrecision(1, width);
        column.setColumnDisplaySize(1, width);
        CachedRowSet rows = RowSetProvider.newFactory().createCachedRowSet();
        rows.setMetaData(column);
        for (String line : lines) {
            rows.afterLast();
            rows.moveToInsertRow();
            rows.updateString(1, line);
            rows.insertRow();
            rows.moveToCurrentRow();
        }
        rows.beforeFirst();
        return new Output.Cursor(new LiveRows(rows, () -> null), rows, 1);
    }
}
