package io.braid.driver.jdbc.result;

import io.braid.driver.engine.Batches;
import io.braid.driver.engine.Description;
import io.braid.driver.engine.Output;
import io.braid.driver.engine.Run;
import io.braid.driver.engine.Session;
import io.braid.driver.history.Entry;
import io.braid.driver.scan.Rows;
import io.braid.driver.support.Resources;
import io.braid.rewriter.sql.SqlState;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A result that Braid makes: a forward-only cursor over an execution's rows. */
public sealed class StreamResultSet extends RoutingResultSet implements Counted permits ScrollingResultSet {
    private final Statement statement;
    private final Session session;
    private final Run execution;
    private final Batches batches;
    // The input of the batches, which the getters read directly.
    private Rows rows;
    private final Description description;
    private final int columns;
    private final int[] positions;
    private final AutoCloseable onClose;
    private int batchSize;
    private int nextInBatch;
    private long rowNumber;
    // The number of columns while the cursor is on a row, and otherwise 0: one test for each getter.
    private int readable;
    private Rows.@Nullable PinnedRow pinned;
    private @Nullable ResultSet lastHolder;
    private int fetchSize;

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
        this.batches = new Batches(execution, rows);
    }

    @Override
    public void countIn(Entry entry) {
        batches.countIn(entry);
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
        return new CheckedMetaData(description.metaData(), columns, () -> session.claimFor(execution));
    }

    @Override
    public void close() throws SQLException {
        if (!isClosed()) {
            readable = 0;
            rows = Rows.CLOSED;
            pinned = null;
            Resources.closeAll(List.of(() -> batches.close(batchSize - nextInBatch), onClose));
        }
    }

    @Override
    public boolean isClosed() {
        return execution.isClosed();
    }

    @Override
    public boolean isBeforeFirst() throws SQLException {
        checkOpen();
        return rowNumber == 0 && !batches.hasEnded();
    }

    @Override
    public boolean isAfterLast() throws SQLException {
        checkOpen();
        return batches.hasEnded() && readable == 0 && rowNumber > 0;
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

    /** For a caller that takes all the rows in batches, and has not called {@link #next}. */
    public Rows batches() {
        return batches;
    }

    /** For rows that have been restarted after so many. */
    final void noteRestart(long passed) {
        rowNumber = passed;
        batchSize = 0;
        nextInBatch = 0;
        readable = 0;
        batches.noteRestart(passed);
    }

    private boolean fetch() throws SQLException {
        batchSize = 0;
        nextInBatch = 0;
        batchSize = batches.nextBatch();
        return batchSize > 0;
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
