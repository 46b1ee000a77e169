package io.braid.driver.engine;

import io.braid.driver.jdbc.forward.ForwardingResultSetMetaData;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;

/**
 * The metadata of a rewritten statement in which a derived table stands in for a relation. Where each column comes from is taken
 * from the statement as typed, run for no rows. Its type is that of the real result, as MySQL narrows an integer that passes
 * through a temporary table, and makes none for no rows.
 */
public record RewrittenDescription(Description typed, Description result, boolean takesAllTypes)
        implements Description {
    public RewrittenDescription(Description typed, Description result) {
        this(typed, result, true);
    }

    /** For a result that is made from groups. Only a column that has been narrowed takes that result's type, as its sizes are those of sums of sums. */
    static RewrittenDescription ofGroups(Description typed, Description result) {
        return new RewrittenDescription(typed, result, false);
    }

    @Override
    public ResultSetMetaData metaData() throws SQLException {
        return new Columns(typed.metaData(), result.metaData(), takesAllTypes);
    }

    @Override
    public int findColumn(String label) throws SQLException {
        return typed.findColumn(label);
    }

    private record Columns(ResultSetMetaData delegate, ResultSetMetaData real, boolean takesAllTypes)
            implements ForwardingResultSetMetaData {
        @Override
        public int checked(int column) {
            return column;
        }

        @Override
        public int getColumnType(int column) throws SQLException {
            return types(column).getColumnType(column);
        }

        @Override
        public String getColumnTypeName(int column) throws SQLException {
            String name = types(column).getColumnTypeName(column);
            // This one tells where an integer comes from.
            return name.endsWith("serial") ? delegate.getColumnTypeName(column) : name;
        }

        @Override
        public String getColumnClassName(int column) throws SQLException {
            return types(column).getColumnClassName(column);
        }

        @Override
        public int getPrecision(int column) throws SQLException {
            return types(column).getPrecision(column);
        }

        @Override
        public int getScale(int column) throws SQLException {
            return types(column).getScale(column);
        }

        @Override
        public int getColumnDisplaySize(int column) throws SQLException {
            return types(column).getColumnDisplaySize(column);
        }

        @Override
        public boolean isSigned(int column) throws SQLException {
            return types(column).isSigned(column);
        }

        private ResultSetMetaData types(int column) throws SQLException {
            return takesAllTypes || real.getColumnType(column) != delegate.getColumnType(column) ? real : delegate;
        }
    }
}
