package io.braid.driver.scan;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Rows whose values are those of the current row of some others. */
public interface ForwardingRows extends Rows {
    Rows input();

    @Override
    default void seek(int index) throws SQLException {
        input().seek(index);
    }

    @Override
    default @Nullable ResultSet holder(int column) throws SQLException {
        return input().holder(column);
    }

    @Override
    default int position(int column) {
        return input().position(column);
    }

    @Override
    default PinnedRow pin() throws SQLException {
        return input().pin();
    }
}
