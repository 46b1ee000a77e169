package io.braid.driver.engine;

import io.braid.driver.scan.LiveRows;
import io.braid.driver.scan.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;

/** What an execution gives. Its {@code description} is a result set of the vendor's that has the result's metadata. */
public sealed interface Output {
    ResultSet description();

    Rows rows();

    default Cursor asCursor() throws SQLException {
        return Cursor.of(rows(), description());
    }

    /** Rows that Braid moves; the first {@code columns} of the description are the result's. */
    record Cursor(Rows rows, ResultSet description, int columns) implements Output {
        /** With all the columns of the description. */
        public static Cursor of(Rows rows, ResultSet description) throws SQLException {
            return new Cursor(rows, description, description.getMetaData().getColumnCount());
        }

        public Cursor with(Rows others) {
            return new Cursor(others, description, columns);
        }

        @Override
        public Cursor asCursor() {
            return this;
        }
    }

    /** The whole result of another statement: a scrollable one that was rewritten, or one that went to another catalog. */
    record Whole(ResultSet result, ResultSet description) implements Output {
        @Override
        public Rows rows() {
            return new LiveRows(result, () -> null);
        }
    }
}
