package io.braid.driver.scan;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The rows of result sets that are read where they are, one after another; each row is a batch. */
public final class LiveRows implements SourceRows {
    private final Results later;
    private ResultSet current;
    private boolean ended;

    /** Gives result sets, and then null. */
    public interface Results {
        @Nullable
        ResultSet next() throws SQLException;
    }

    public LiveRows(ResultSet first, Results later) {
        this.current = first;
        this.later = later;
    }

    @Override
    public int nextBatch() throws SQLException {
        while (!ended && !current.next()) {
            ResultSet next = later.next();
            ended = next == null;
            current = next == null ? current : next;
        }
        return ended ? 0 : 1;
    }

    @Override
    public void seek(int index) {}

    @Override
    public ResultSet row() {
        return current;
    }

    @Override
    public PinnedRow pin() throws SQLException {
        ResultSet recorded = RecordedResult.ofCurrentRow(current);
        return column -> recorded;
    }
}
