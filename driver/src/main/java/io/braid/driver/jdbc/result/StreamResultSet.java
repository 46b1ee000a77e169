package io.braid.driver.jdbc.result;

import io.braid.driver.engine.Output;
import io.braid.driver.engine.Run;
import io.braid.driver.engine.Session;
import io.braid.driver.history.Entry;
import io.braid.driver.scan.ForwardingRows;
import io.braid.driver.scan.Rows;
import io.braid.driver.scan.ScrollingRows;
import io.braid.driver.support.Resources;
import io.braid.rewriter.sql.SqlState;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A result that Braid makes: a forward-only cursor over an execution's rows. */
public sealed class StreamResultSet extends RoutingResultSet implements Counted permits ScrollingResultSet {
    private final Statement statement;
    private final Session session;
    private final Run execution;
    private Rows rows;
    private final ResultSet description;
    private final int columns;
    private final int[] positions;
    private final AutoCloseable onClose;
    private int batchSize;
    private int nextInBatch;
    private long rowNumber;
    // The number of columns while the cursor is on a row, and otherwise 0: one test for each getter.
    private int readable;
    private boolean ended;
    private Rows.@Nullable PinnedRow pinned;
    private @Nullable ResultSet lastHolder;
    private @Nullable SQLException failure;
    private int fetchSize;
    private @Nullable Entry recorded;

    /** Reads the first batch, so that an error in an early row comes from the execute call, as the vendor's would. */
    public StreamResultSet(
            Statement statement, Session session, Run execution, Output.Cursor output, AutoCloseable onClose)
            throws SQLException {
        this.statement = statement;
        this.session = session;
        this.execution = execution;
        this.rows = output.rows();
        this.description = output.description();
        this.columns = output.columns();
        this.positions = IntStream.rangeClosed(0, columns).map(rows::position).toArray();
        this.onClose = onClose;
        this.fetchSize = statement.getFetchSize();
        fetch();
    }

    @Override
    public void countIn(Entry entry) {
        recorded = entry;
        entry.noteRows(0);
    }

    @Override
    public boolean next() throws SQLException {
        checkOpen();
        readable = 0;
        pinned = null;
        if (nextInBatch == batchSize && !fetch()) {
            return false;
        }
        rows.seek(nextInBatch++);
        rowNumber++;
        readable = columns;
        return true;
    }

    @Override
    @Nullable
    ResultSet holder(int column) throws SQLException {
        if (column < 1 || column > readable || isClosed()) {
            throw unreadable(column);
        }
        ResultSet holder = pinned == null ? rows.holder(column) : pinned.holder(column);
        lastHolder = holder;
        return holder;
    }

    @Override
    @Nullable
    ResultSet locatorHolder(int column) throws SQLException {
        ResultSet holder = holder(column);
        if (session.user().connector().fetchesLocators()) {
            session.claim();
        }
        return holder;
    }

    @Override
    int position(int column) {
        return positions[column];
    }

    @Override
    public boolean wasNull() throws SQLException {
        checkOpen();
        return lastHolder == null || lastHolder.wasNull();
    }

    @Override
    public int findColumn(String label) throws SQLException {
        checkOpen();
        int column = description.findColumn(label);
        // One of Braid's own columns is as unknown as any other name.
        return column <= columns ? column : description.findColumn(label + " ");
    }

    @Override
    public ResultSetMetaData getMetaData() throws SQLException {
        checkOpen();
        return new CheckedMetaData(description.getMetaData(), columns, () -> session.claimFor(execution));
    }

    @Override
    public void close() throws SQLException {
        if (!isClosed()) {
            noteProgress();
            readable = 0;
            // A pool may keep the statement, and so this, long after the memory has been promised to another query.
            rows = Rows.CLOSED;
            pinned = null;
            Resources.closeAll(List.of(execution, onClose));
        }
    }

    @Override
    public boolean isClosed() {
        return execution.isClosed();
    }

    @Override
    public boolean isBeforeFirst() throws SQLException {
        checkOpen();
        return rowNumber == 0 && !ended;
    }

    @Override
    public boolean isAfterLast() throws SQLException {
        checkOpen();
        return ended && readable == 0 && rowNumber > 0;
    }

    @Override
    public boolean isFirst() throws SQLException {
        return getRow() == 1;
    }

    @Override
    public boolean isLast() throws SQLException {
        checkOpen();
        if (readable == 0 || nextInBatch < batchSize) {
            return false;
        }
        if (pinned == null) {
            pinned = rows.pin();
        }
        return !fetch();
    }

    @Override
    public int getRow() throws SQLException {
        checkOpen();
        return readable == 0 ? 0 : (int) Math.min(rowNumber, Integer.MAX_VALUE);
    }

    @Override
    public Statement getStatement() throws SQLException {
        checkOpen();
        return statement;
    }

    @Override
    public @Nullable SQLWarning getWarnings() throws SQLException {
        checkOpen();
        return null;
    }

    @Override
    public void clearWarnings() throws SQLException {
        checkOpen();
    }

    @Override
    public int getFetchSize() throws SQLException {
        checkOpen();
        return fetchSize;
    }

    @Override
    public void setFetchSize(int size) throws SQLException {
        checkOpen();
        if (size < 0) {
            throw new SQLDataException("The fetch size must not be negative.", SqlState.INVALID_PARAMETER_VALUE.code());
        }
        fetchSize = size;
    }

    @Override
    public int getHoldability() throws SQLException {
        checkOpen();
        return statement.getResultSetHoldability();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        if (!isWrapperFor(type)) {
            throw new SQLException("This result is made by Braid, and wraps no " + type.getName()
                    + ". A scrollable statement always gives the vendor's own.");
        }
        return type.cast(this);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }

    @Override
    String misuseState() {
        return session.quirks().cannotMoveOrUpdate();
    }

    @Override
    void checkOpen() throws SQLException {
        if (isClosed()) {
            throw new SQLException("The result set is closed.", session.quirks().closed());
        }
    }

    /** For a caller that takes all the rows in batches, and has not called {@link #next}. Each batch's size goes to {@code counter}. */
    public Rows batches(IntConsumer counter) {
        return new ForwardingRows() {
            @Override
            public int nextBatch() throws SQLException {
                checkOpen();
                int size = nextInBatch < batchSize || fetch() ? batchSize : 0;
                nextInBatch = size;
                rowNumber += size;
                counter.accept(size);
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
        };
    }

    /** For rows that have been restarted after so many. */
    final void noteRestart(long passed) {
        rowNumber = passed;
        batchSize = 0;
        nextInBatch = 0;
        readable = 0;
        ended = false;
    }

    /** After a failure there are no more rows, but that must never look like the end. */
    private boolean fetch() throws SQLException {
        if (failure != null) {
            throw failure;
        }
        if (ended) {
            return false;
        }
        batchSize = 0;
        nextInBatch = 0;
        try {
            batchSize = rows.nextBatch();
            if (batchSize == 0) {
                if (!(rows instanceof ScrollingRows)) {
                    execution.finish(rowNumber);
                }
                noteProgress();
                ended = true;
            }
            return !ended;
        } catch (SQLException | RuntimeException e) {
            SQLException cause = Resources.asSqlException(e);
            failure = execution.forProgram(cause);
            if (recorded != null) {
                recorded.noteFailure(failure);
            }
            execution.noteFailure(cause);
            Resources.closeAfter(failure, execution::release);
            throw failure;
        }
    }

    private void noteProgress() {
        if (recorded != null && !ended && failure == null) {
            recorded.noteRows(rowNumber);
            recorded.noteEnd();
        }
    }

    private SQLException unreadable(int column) throws SQLException {
        checkOpen();
        if (readable == 0) {
            return new SQLException(
                    "The result set is not on a row. Call next first.",
                    session.quirks().notOnARow());
        }
        return new SQLException(
                "There is no column " + column + "; the result has " + columns + ".",
                session.quirks().noSuchColumn());
    }
}
