package io.braid.driver.jdbc.result;

import io.braid.driver.engine.Output;
import io.braid.driver.engine.Run;
import io.braid.driver.engine.Session;
import io.braid.driver.scan.ScrollingRows;
import java.sql.SQLException;
import java.sql.Statement;

/** A result of the local engine's that scrolls. */
public final class ScrollingResultSet extends StreamResultSet {
    private final ScrollingRows rows;
    // 0 is before the first row, and one past the size after the last.
    private long position;

    public ScrollingResultSet(
            Statement statement, Session session, Run execution, Output.Cursor output, AutoCloseable onClose)
            throws SQLException {
        super(statement, session, execution, output, onClose);
        this.rows = (ScrollingRows) output.rows();
    }

    @Override
    public int getType() throws SQLException {
        checkOpen();
        return TYPE_SCROLL_INSENSITIVE;
    }

    @Override
    public boolean next() throws SQLException {
        return moveTo(position + 1);
    }

    @Override
    public boolean previous() throws SQLException {
        return moveTo(position - 1);
    }

    @Override
    public boolean relative(int count) throws SQLException {
        return moveTo(position + count);
    }

    @Override
    public boolean absolute(int row) throws SQLException {
        return moveTo(row >= 0 ? row : rows.size() + 1 + row);
    }

    @Override
    public boolean first() throws SQLException {
        return moveTo(1);
    }

    @Override
    public boolean last() throws SQLException {
        return moveTo(rows.size());
    }

    @Override
    public void beforeFirst() throws SQLException {
        moveTo(0);
    }

    @Override
    public void afterLast() throws SQLException {
        moveTo(rows.size() + 1);
    }

    @Override
    public boolean isBeforeFirst() throws SQLException {
        return isAt(0);
    }

    @Override
    public boolean isAfterLast() throws SQLException {
        return isAt(rows.size() + 1);
    }

    @Override
    public boolean isLast() throws SQLException {
        return isAt(rows.size());
    }

    private boolean isAt(long row) throws SQLException {
        checkOpen();
        return rows.size() > 0 && position == row;
    }

    private boolean moveTo(long row) throws SQLException {
        checkOpen();
        long target = Math.max(0, Math.min(row, rows.size() + 1));
        if (target != position + 1) {
            rows.restartAt(Math.max(0, target - 1));
            noteRestart(Math.max(0, target - 1));
        }
        position = target;
        return target > 0 && super.next();
    }
}
