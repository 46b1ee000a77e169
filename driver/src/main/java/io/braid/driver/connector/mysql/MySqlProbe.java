package io.braid.driver.connector.mysql;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import java.sql.SQLException;
import java.util.Set;

/** MySQL gives many errors a general SQLState, so they are told apart by their numbers. */
final class MySqlProbe extends Probe {
    private static final int LOCK_TIMEOUT = 1205;
    private static final Set<Integer> ACCESS_ERRORS = Set.of(1044, 1142, 1143, 1203, LOCK_TIMEOUT, 1226, 1227, 1345);

    MySqlProbe(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        super(user, bindings, scope);
    }

    @Override
    protected boolean isFatal(SQLException e) {
        return super.isFatal(e) || e.getErrorCode() == LOCK_TIMEOUT;
    }

    @Override
    protected boolean isAboutAccess(SQLException e) {
        return super.isAboutAccess(e) || ACCESS_ERRORS.contains(e.getErrorCode());
    }
}
