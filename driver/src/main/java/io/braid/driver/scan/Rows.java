package io.braid.driver.scan;

import io.braid.driver.buffer.Page;
import io.braid.driver.spi.Decoder;
import io.braid.rewriter.sql.SqlState;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A stream of rows, in batches. The values stay in the vendor's result sets, and this only says where. */
public interface Rows {
    Rows CLOSED = new Rows() {
        @Override
        public int nextBatch() throws SQLException {
            throw closed();
        }

        @Override
        public void seek(int index) throws SQLException {
            throw closed();
        }

        @Override
        public ResultSet holder(int column) throws SQLException {
            throw closed();
        }

        @Override
        public PinnedRow pin() throws SQLException {
            throw closed();
        }

        private SQLException closed() {
            return new SQLException("The result set is closed.", SqlState.OBJECT_NOT_READY.code());
        }
    };

    /** Moves to the next batch and returns how many rows it has, or 0 at the end. */
    int nextBatch() throws SQLException;

    /** Moves to a row of the batch. */
    void seek(int index) throws SQLException;

    /** The result set that is on the current row and holds this column, or null if an outer join made it NULL. */
    @Nullable
    ResultSet holder(int column) throws SQLException;

    /** The column's number in its holder. */
    default int position(int column) {
        return column;
    }

    /** The current batch, if its rows are just those of one page. */
    default @Nullable Paged paged() {
        return null;
    }

    /** A page, and what reads it. */
    record Paged(Page page, Decoder decoder) {}

    /** The current row, in a form that outlives the batch. */
    PinnedRow pin() throws SQLException;

    /** As {@link Rows#holder}. */
    interface PinnedRow {
        @Nullable
        ResultSet holder(int column);
    }
}
