package io.braid.driver.result;

import io.braid.driver.exec.Output;
import io.braid.driver.exec.Session;
import io.braid.driver.support.Resources;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The result of a statement that ran in the user's place, with the metadata of the statement as typed. */
public final class WholeResultSet extends WrappedResultSet {
    private final ResultSet shape;
    private final AutoCloseable onClose;

    public WholeResultSet(Statement statement, Session session, Output.Whole output, AutoCloseable onClose) {
        super(output.result(), statement, session);
        this.shape = output.shape();
        this.onClose = onClose;
    }

    @Override
    public ResultSetMetaData getMetaData() throws SQLException {
        return checked(shape.getMetaData());
    }

    @Override
    public int findColumn(String label) throws SQLException {
        return shape.findColumn(label);
    }

    @Override
    public void close() throws SQLException {
        Resources.closeAll(List.of(delegate(), onClose));
    }
}
