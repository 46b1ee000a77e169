package io.braid.driver.jdbc;

import io.braid.driver.jdbc.forward.ForwardingProxy;
import io.braid.driver.jdbc.forward.ForwardingWrapper;
import io.braid.driver.jdbc.result.WrappedResultSet;
import io.braid.driver.support.Version;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Wrapper;

/** The vendor's metadata, with Braid's objects wherever it leads back to a connection. */
public interface BraidDatabaseMetaData extends DatabaseMetaData {
    static DatabaseMetaData of(BraidConnection connection) throws SQLException {
        DatabaseMetaData vendors = connection.session().connection().getMetaData();
        ForwardingWrapper wrapper = () -> vendors;
        Class<? extends DatabaseMetaData> type = connection.catalogs().names().isEmpty()
                        && connection.catalogs().views().names().isEmpty()
                ? BraidDatabaseMetaData.class
                : FederatedDatabaseMetaData.class;
        return ForwardingProxy.of(type, (method, arguments) -> {
            if (method.getName().equals("getConnection")) {
                return connection.face();
            }
            if (method.getName().equals("getDriverVersion")) {
                return vendors.getDriverVersion() + " (Braid " + Version.TEXT + ")";
            }
            connection.session().claim();
            Object answer = method.getName().equals("delegate")
                    ? vendors
                    : ForwardingProxy.invoke(
                            method.getDeclaringClass() == Wrapper.class ? wrapper : vendors, method, arguments);
            return answer instanceof ResultSet result ? wrap(result, connection) : answer;
        });
    }

    static ResultSet wrap(ResultSet result, BraidConnection connection) {
        return new WrappedResultSet(
                result, vendors -> new BraidStatement(connection, vendors, ResultKind.USUAL), connection.session());
    }

    /** The vendor's own, with the connection free. */
    DatabaseMetaData delegate();
}
