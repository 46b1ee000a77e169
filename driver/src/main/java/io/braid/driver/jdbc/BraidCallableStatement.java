package io.braid.driver.jdbc;

import io.braid.driver.jdbc.forward.ForwardingProxy;
import io.braid.rewriter.Planner;
import java.sql.CallableStatement;

/** A callable statement, which always runs as the vendor's. Programs see its {@link #face}. */
final class BraidCallableStatement extends BraidPreparedStatement {
    private final CallableStatement face = ForwardingProxy.of(
            CallableStatement.class,
            (method, arguments) -> ForwardingProxy.invoke(
                    method.getDeclaringClass() == CallableStatement.class ? delegate() : this, method, arguments));

    BraidCallableStatement(BraidConnection connection, CallableStatement statement, Planner.Candidate candidate) {
        super(
                connection,
                statement,
                ResultKind.USUAL,
                candidate,
                text -> connection.delegate().prepareStatement(text));
    }

    @Override
    CallableStatement face() {
        return face;
    }

    @Override
    String whyVendorStatement() {
        return "it is a callable statement";
    }
}
