package io.braid.driver.connector.postgres;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Vendor;
import io.braid.driver.support.Resources;
import io.braid.rewriter.sql.Sql;
import java.sql.SQLException;

/** An error ends a PostgreSQL transaction, so in the user's a question runs inside a savepoint, in the same round trip. */
final class PostgresProbe extends Probe {
    private final Vendor vendor;

    PostgresProbe(Vendor vendor, RemoteQuery.Bindings bindings, CancellationScope scope) {
        super(vendor.connection(), bindings, scope);
        this.vendor = vendor;
    }

    @Override
    public <T> T run(RemoteQuery query, Answer<T> answer) throws SQLException {
        Vendor.Transaction before = vendor.transaction();
        if (before == Vendor.Transaction.FAILED
                || (before == Vendor.Transaction.NONE && connection().getAutoCommit())) {
            return super.run(query, answer);
        }
        try {
            return super.run(
                    new RemoteQuery(
                            Sql.format("SAVEPOINT braid_probe; %s; RELEASE braid_probe", query.sql()),
                            query.bindings()),
                    answer);
        } catch (SQLException e) {
            if (vendor.transaction() == Vendor.Transaction.FAILED) {
                Resources.closeAfter(e, () -> execute(connection(), "ROLLBACK TO braid_probe; RELEASE braid_probe"));
            }
            throw e;
        }
    }
}
