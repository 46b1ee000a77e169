package io.braid.driver.jdbc.forward;

import io.braid.codegen.Template;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;

/** Metadata that passes every method to a delegate. */
@Template(
        name = "ForwardingResultSetMetaData",
        of = "java.sql.ResultSetMetaData",
        rules = {
            @Template.Rule(methods = ".*int\\)", body = "return delegate().{name}(checked({0}));"),
            @Template.Rule(methods = ".*", body = "return delegate().{name}();")
        })
public interface ColumnChecks extends ResultSetMetaData, ForwardingWrapper {
    @Override
    ResultSetMetaData delegate() throws SQLException;

    /** Checks the number of a column before the delegate is asked about it. */
    int checked(int column) throws SQLException;
}
