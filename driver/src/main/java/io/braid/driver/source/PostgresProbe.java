package io.braid.driver.source;

import io.braid.driver.support.Resources;
import io.braid.driver.vendor.RemoteQuery;
import io.braid.driver.vendor.Vendor;
import io.braid.rewriter.sql.Sql;
import java.sql.SQLException;

/** An error ends a PostgreSQL transaction, so in the user's a question runs inside a savepoint, in the same round trip. */
final class PostgresProbe extends Probe {
    private final Vendor vendor;

    PostgresProbe(Vendor vendor, RemoteQuery.Binder binder, Watch watch) {
        super(vendor.connection(), binder, watch);
        this.vendor = vendor;
    }

    @Override
    <T> T run(RemoteQuery query, Answer<T> answer) throws SQLException {
        Vendor.Transaction before = vendor.transaction();
        if (before == Vendor.Transaction.FAILED
                || (before == Vendor.Transaction.NONE && connection().getAutoCommit())) {
            return super.run(query, answer);
        }
        try {
            return super.run(
                    new RemoteQuery(
                            Sql.format("SAVEPOINT braid_probe; %s; RELEASE braid_probe", query.sql()), query.binder()),
                    answer);
        } catch (SQLException e) {
            if (vendor.transaction() == Vendor.Transaction.FAILED) {
                Resources.closeAfter(e, () -> execute(connection(), "ROLLBACK TO braid_probe; RELEASE braid_probe"));
            }
            throw e;
        }
    }
}
