package io.braid.driver.jdbc.result;

import io.braid.driver.jdbc.forward.ForwardingResultSetMetaData;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;

/** The vendor's metadata, without the columns that Braid added. It may ask the server, so it claims the connection. */
final class CheckedMetaData implements ForwardingResultSetMetaData {
    /** In place of the number of columns, where none is hidden. */
    static final int ALL = Integer.MAX_VALUE;

    private final ResultSetMetaData metaData;
    private final int columns;
    private final Runnable claim;

    CheckedMetaData(ResultSetMetaData metaData, int columns, Runnable claim) {
        this.metaData = metaData;
        this.columns = columns;
        this.claim = claim;
    }

    @Override
    public ResultSetMetaData delegate() {
        claim.run();
        return metaData;
    }

    @Override
    public int getColumnCount() throws SQLException {
        return columns == ALL ? metaData.getColumnCount() : columns;
    }

    /** For a hidden column, a number for which the vendor gives its own error. */
    @Override
    public int checked(int column) throws SQLException {
        return column > columns && column <= metaData.getColumnCount() ? metaData.getColumnCount() + 1 : column;
    }
}
