package io.braid.driver.jdbc.result;

import io.braid.driver.engine.Session;
import io.braid.driver.history.Entry;
import io.braid.driver.jdbc.forward.ForwardingResultSet;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The vendor's own result. It leads back to Braid's statement, and claims the connection in case the vendor uses it. */
public class WrappedResultSet implements ForwardingResultSet, Counted {
    private final ResultSet result;
    private final UnaryOperator<Statement> owner;
    private final Session session;
    private @Nullable Statement statement;
    private @Nullable Entry recorded;
    private long rows;

    public WrappedResultSet(ResultSet result, Statement statement, Session session) {
        this(result, vendors -> statement, session);
    }

    /** {@code owner} gives Braid's statement for the vendor's, if the program asks for it. */
    public WrappedResultSet(ResultSet result, UnaryOperator<Statement> owner, Session session) {
        this.result = result;
        this.owner = owner;
        this.session = session;
    }

    /** Whether this is the wrapper of that very result. */
    @SuppressWarnings("ReferenceEquality")
    public boolean wraps(ResultSet other) {
        return result == other;
    }

    @Override
    public void countIn(Entry entry) {
        recorded = entry;
        entry.noteRows(0);
    }

    @Override
    public boolean next() throws SQLException {
        boolean hasRow = delegate().next();
        if (hasRow && recorded != null) {
            recorded.noteRows(++rows);
        }
        return hasRow;
    }

    /** Closes a result that is no longer using the connection, and so need not claim it. */
    public void discard() throws SQLException {
        result.close();
    }

    @Override
    public ResultSet delegate() {
        session.claim();
        return result;
    }

    @Override
    public @Nullable Statement getStatement() throws SQLException {
        Statement vendors = result.getStatement();
        if (vendors != null && statement == null) {
            statement = owner.apply(vendors);
        }
        return vendors == null ? null : statement;
    }

    @Override
    public ResultSetMetaData getMetaData() throws SQLException {
        return checked(delegate().getMetaData());
    }

    final ResultSetMetaData checked(ResultSetMetaData metaData) {
        return new CheckedMetaData(metaData, CheckedMetaData.ALL, session::claim);
    }
}
