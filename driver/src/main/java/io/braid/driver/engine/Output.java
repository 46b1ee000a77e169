package io.braid.driver.engine;

import io.braid.driver.scan.LiveRows;
import io.braid.driver.scan.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;

/** What a run gives. {@link TextPages} reads its rows as the server's bytes. */
public sealed interface Output {
    Description description();

    Rows rows();

    Output describedAs(Description other);

    default Cursor asCursor() throws SQLException {
        return Cursor.of(rows(), description());
    }

    /** Rows that Braid moves; the first {@code columns} of the description are the result's. */
    record Cursor(Rows rows, Description description, int columns) implements Output {
        /** With all the columns of the description. */
        public static Cursor of(Rows rows, Description description) throws SQLException {
            return new Cursor(rows, description, description.metaData().getColumnCount());
        }

        public Cursor with(Rows others) {
            return new Cursor(others, description, columns);
        }

        @Override
        public Cursor describedAs(Description other) {
            return new Cursor(rows, other, columns);
        }

        @Override
        public Cursor asCursor() {
            return this;
        }
    }

    /** The whole result of another statement, which the vendor holds: a scrollable one that was rewritten, or one that went to another catalog. */
    record Whole(ResultSet result, Description description) implements Output {
        public Whole(ResultSet result) {
            this(result, Description.of(result));
        }

        @Override
        public Rows rows() {
            return new LiveRows(result, () -> null);
        }

        @Override
        public Whole describedAs(Description other) {
            return new Whole(result, other);
        }
    }
}
