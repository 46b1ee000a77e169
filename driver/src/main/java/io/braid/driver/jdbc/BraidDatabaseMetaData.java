package io.braid.driver.jdbc;

import io.braid.driver.forward.ForwardingDatabaseMetaData;
import io.braid.driver.result.WrappedResultSet;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The vendor's metadata, with Braid's objects wherever it leads back to a connection. */
public class BraidDatabaseMetaData extends ForwardingDatabaseMetaData {
    private final BraidConnection connection;
    private final DatabaseMetaData metaData;

    BraidDatabaseMetaData(BraidConnection connection, DatabaseMetaData metaData) {
        this.connection = connection;
        this.metaData = metaData;
    }

    @Override
    public DatabaseMetaData delegate() {
        connection.session().claim();
        return metaData;
    }

    @Override
    protected ResultSet wrap(ResultSet result) throws SQLException {
        Statement statement = result.getStatement();
        return new WrappedResultSet(
                result, statement == null ? null : new BraidStatement(connection, statement), connection.session());
    }

    @Override
    public Connection getConnection() {
        return connection;
    }

    @Override
    public int getDriverMajorVersion() {
        return metaData.getDriverMajorVersion();
    }

    @Override
    public int getDriverMinorVersion() {
        return metaData.getDriverMinorVersion();
    }
}
