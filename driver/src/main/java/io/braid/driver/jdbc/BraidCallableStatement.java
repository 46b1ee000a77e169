package io.braid.driver.jdbc;

import io.braid.driver.forward.ForwardingCallableStatement;
import io.braid.rewriter.Planner;
import java.sql.CallableStatement;

/** A callable statement, which always runs as the vendor's. */
public final class BraidCallableStatement extends BraidPreparedStatement implements ForwardingCallableStatement {
    BraidCallableStatement(BraidConnection connection, CallableStatement statement, Planner.Candidate candidate) {
        super(connection, statement, candidate);
    }

    @Override
    public CallableStatement delegate() {
        return (CallableStatement) super.delegate();
    }

    @Override
    String whyVendorStatement() {
        return "it is a callable statement";
    }
}
