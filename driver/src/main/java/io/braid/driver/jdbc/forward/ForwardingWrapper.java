package io.braid.driver.jdbc.forward;

import io.braid.codegen.Forwarding;
import java.sql.SQLException;
import java.sql.Wrapper;

/** Unwraps to the wrapper itself, then to its delegate, then to whatever that wraps. */
@Forwarding({"java.sql.Connection", "java.sql.Statement", "java.sql.ResultSet"})
public interface ForwardingWrapper extends Wrapper {
    Wrapper delegate() throws SQLException;

    @Override
    default <T> T unwrap(Class<T> type) throws SQLException {
        if (type.isInstance(this)) {
            return type.cast(this);
        }
        Wrapper delegate = delegate();
        return type.isInstance(delegate) ? type.cast(delegate) : delegate.unwrap(type);
    }

    @Override
    default boolean isWrapperFor(Class<?> type) throws SQLException {
        return type.isInstance(this)
                || type.isInstance(delegate())
                || delegate().isWrapperFor(type);
    }
}
