package io.braid.driver.jdbc;

import io.braid.driver.jdbc.forward.ForwardingProxy;
import io.braid.rewriter.sql.SqlState;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;

/** Takes the place of the vendor's prepared statement for one across databases, which only Braid runs and whose parameters it keeps. */
final class UnpreparedStatement {
    private UnpreparedStatement() {}

    static PreparedStatement of(Statement plain, int parameters) {
        return ForwardingProxy.of(PreparedStatement.class, (method, arguments) -> {
            if (method.getDeclaringClass() != PreparedStatement.class) {
                return ForwardingProxy.invoke(plain, method, arguments);
            }
            if (method.getName().startsWith("set") && arguments[0] instanceof Integer index) {
                if (index < 1 || index > parameters) {
                    throw new SQLException(
                            "There is no parameter " + index + ". The statement has " + parameters + ".",
                            SqlState.INVALID_PARAMETER_VALUE.code());
                }
            } else if (!method.getName().equals("clearParameters")) {
                throw new SQLFeatureNotSupportedException(
                        "On this source, a statement across databases has no " + method.getName() + ".",
                        SqlState.FEATURE_NOT_SUPPORTED.code());
            }
            return null;
        });
    }
}
