package io.braid.driver.engine;

import io.braid.driver.jdbc.forward.ForwardingResultSet;
import io.braid.driver.spi.Probe;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;

/** A result's columns, after the result has ended. Some drivers close one at its last row, or when the next query starts. */
record KeptDescription(ResultSet delegate, ResultSetMetaData columns) implements ForwardingResultSet {
    static ResultSet of(ResultSet result) throws SQLException {
        ResultSet kept = new KeptDescription(result, result.getMetaData());
        Probe.finish(result);
        return kept;
    }

    @Override
    public ResultSetMetaData getMetaData() {
        return columns;
    }

    @Override
    public int findColumn(String label) throws SQLException {
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            if (columns.getColumnLabel(column).equalsIgnoreCase(label)) {
                return column;
            }
        }
        return delegate.findColumn(label);
    }
}
