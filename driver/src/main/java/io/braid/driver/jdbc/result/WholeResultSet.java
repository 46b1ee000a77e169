package io.braid.driver.jdbc.result;

import io.braid.driver.engine.Description;
import io.braid.driver.engine.Output;
import io.braid.driver.engine.Session;
import io.braid.driver.support.Resources;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The result of a statement that ran in the user's place, with the metadata of the statement as typed. */
public final class WholeResultSet extends WrappedResultSet {
    private final Description description;
    private final AutoCloseable onClose;

    public WholeResultSet(Statement statement, Session session, Output.Whole output, AutoCloseable onClose) {
        super(output.result(), statement, session);
        this.description = output.description();
        this.onClose = onClose;
    }

    @Override
    public ResultSetMetaData getMetaData() throws SQLException {
        return checked(description.metaData());
    }

    @Override
    public int findColumn(String label) throws SQLException {
        return description.findColumn(label);
    }

    @Override
    public void close() throws SQLException {
        Resources.closeAll(List.of(delegate(), onClose));
    }
}
