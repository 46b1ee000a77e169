package io.braid.driver.engine;

import io.braid.driver.spi.Probe;
import io.braid.rewriter.sql.SqlState;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A result's columns, apart from its rows. */
public interface Description {
    ResultSetMetaData metaData() throws SQLException;

    /** As {@link ResultSet#findColumn}. */
    int findColumn(String label) throws SQLException;

    /** As the vendor describes one of its results. It is asked only when the program asks. */
    static Description of(ResultSet result) {
        return new OfVendor(result);
    }

    /** For rows that no vendor has described. */
    static Description of(ResultSetMetaData columns) {
        return new Kept(columns, null);
    }

    /** Reads the result to its end. Some drivers close one at its last row, or when the next query starts. */
    static Description keptFrom(ResultSet result) throws SQLException {
        Description kept = new Kept(result.getMetaData(), result);
        Probe.finish(result);
        return kept;
    }

    record OfVendor(ResultSet result) implements Description {
        @Override
        public ResultSetMetaData metaData() throws SQLException {
            return result.getMetaData();
        }

        @Override
        public int findColumn(String label) throws SQLException {
            return result.findColumn(label);
        }
    }

    /** The {@code origin} gives its vendor's error for an unknown label. */
    record Kept(ResultSetMetaData metaData, @Nullable ResultSet origin) implements Description {
        @Override
        public int findColumn(String label) throws SQLException {
            for (int column = 1; column <= metaData.getColumnCount(); column++) {
                if (metaData.getColumnLabel(column).equalsIgnoreCase(label)) {
                    return column;
                }
            }
            if (origin == null) {
                throw new SQLException("The result has no column " + label + ".", SqlState.UNDEFINED_COLUMN.code());
            }
            return origin.findColumn(label);
        }
    }
}
