package io.braid.driver.engine;

import io.braid.driver.history.Entry;
import io.braid.driver.scan.ForwardingRows;
import io.braid.driver.scan.Rows;
import io.braid.driver.scan.ScrollingRows;
import io.braid.driver.support.Resources;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A run's rows, as its caller takes them. It tells the run and the history when they end or fail. */
public final class Batches implements ForwardingRows {
    private final Run run;
    private Rows rows;
    private int readAhead;
    private long given;
    private boolean hasEnded;
    private @Nullable SQLException failure;
    private @Nullable Entry recorded;

    /** Reads the first batch, so that an error in an early row comes from the execute call, as the vendor's would. */
    public Batches(Run run, Rows rows) throws SQLException {
        this.run = run;
        this.rows = rows;
        this.readAhead = fetch();
    }

    public void countIn(Entry entry) {
        recorded = entry;
        entry.noteRows(0);
    }

    @Override
    public int nextBatch() throws SQLException {
        int size = readAhead > 0 ? readAhead : fetch();
        readAhead = 0;
        given += size;
        return size;
    }

    @Override
    public Rows input() {
        return rows;
    }

    @Override
    public @Nullable Paged paged() {
        return rows.paged();
    }

    public boolean hasEnded() {
        return hasEnded;
    }

    /** For rows that have been restarted after so many. */
    public void noteRestart(long passed) {
        given = passed;
        readAhead = 0;
        hasEnded = false;
    }

    /** Closes the run. The caller has left so many rows of the latest batch unread. */
    public void close(int unread) throws SQLException {
        given -= unread;
        noteProgress();
        // A pool may keep the statement, and so this, long after the memory has been promised to another query.
        rows = Rows.CLOSED;
        readAhead = 0;
        run.close();
    }

    /** After a failure there are no more rows, but that must never look like the end. */
    private int fetch() throws SQLException {
        if (failure != null) {
            throw failure;
        }
        if (hasEnded) {
            return 0;
        }
        try {
            int size = rows.nextBatch();
            if (size == 0) {
                if (!(rows instanceof ScrollingRows)) {
                    run.finish(given);
                }
                noteProgress();
                hasEnded = true;
            }
            return size;
        } catch (SQLException | RuntimeException e) {
            SQLException cause = Resources.asSqlException(e);
            failure = run.forProgram(cause);
            if (recorded != null) {
                recorded.noteFailure(failure);
            }
            run.noteFailure(cause);
            Resources.closeAfter(failure, run::release);
            throw failure;
        }
    }

    private void noteProgress() {
        if (recorded != null && !hasEnded && failure == null) {
            recorded.noteRows(given);
            recorded.noteEnd();
        }
    }
}
