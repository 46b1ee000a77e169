package io.braid.driver.jdbc.result;

import io.braid.driver.jdbc.forward.ForwardingResultSet;
import io.braid.rewriter.sql.SqlState;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;

/** The part of a forward-only, read-only result set that only refuses. */
abstract class ReadOnlyResultSet implements ForwardingResultSet {
    abstract void checkOpen() throws SQLException;

    /** The SQLState for an attempt to scroll or to update. */
    abstract String misuseState();

    @Override
    public int getType() throws SQLException {
        checkOpen();
        return TYPE_FORWARD_ONLY;
    }

    @Override
    public int getConcurrency() throws SQLException {
        checkOpen();
        return CONCUR_READ_ONLY;
    }

    @Override
    public int getFetchDirection() throws SQLException {
        checkOpen();
        return FETCH_FORWARD;
    }

    @Override
    public void setFetchDirection(int direction) throws SQLException {
        checkOpen();
        if (direction != FETCH_FORWARD) {
            throw forwardOnly();
        }
    }

    @Override
    public String getCursorName() throws SQLException {
        throw new SQLFeatureNotSupportedException(
                "The result set has no named cursor.", SqlState.FEATURE_NOT_SUPPORTED.code());
    }

    @Override
    public boolean rowUpdated() throws SQLException {
        checkOpen();
        return false;
    }

    @Override
    public boolean rowInserted() throws SQLException {
        checkOpen();
        return false;
    }

    @Override
    public boolean rowDeleted() throws SQLException {
        checkOpen();
        return false;
    }

    /** Only the methods that would change a row are left to it. */
    @Override
    public ResultSet delegate() throws SQLException {
        throw new SQLException(
                "The result set is read-only. Ask for CONCUR_UPDATABLE when you create the statement.", misuseState());
    }

    private SQLException forwardOnly() {
        return new SQLException(
                "The result set is forward-only. Ask for TYPE_SCROLL_INSENSITIVE when you create the statement.",
                misuseState());
    }

    @Override
    public void beforeFirst() throws SQLException {
        throw forwardOnly();
    }

    @Override
    public void afterLast() throws SQLException {
        throw forwardOnly();
    }

    @Override
    public boolean first() throws SQLException {
        throw forwardOnly();
    }

    @Override
    public boolean last() throws SQLException {
        throw forwardOnly();
    }

    @Override
    public boolean absolute(int row) throws SQLException {
        throw forwardOnly();
    }

    @Override
    public boolean relative(int rows) throws SQLException {
        throw forwardOnly();
    }

    @Override
    public boolean previous() throws SQLException {
        throw forwardOnly();
    }
}
