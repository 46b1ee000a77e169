package io.braid.driver.pool;

import java.sql.Connection;

/**
 * A connection that is out of the pool. It goes back when nobody leases it and no open result holds it. While only results do,
 * it may be leased again, so that results which are left open cannot keep others from the server.
 */
final class Borrowed {
    final Connection pooled;
    // Guarded by the pool.
    int holds;

    Borrowed(Connection pooled) {
        this.pooled = pooled;
    }
}
