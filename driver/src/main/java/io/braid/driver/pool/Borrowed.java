package io.braid.driver.pool;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;

/**
 * A connection that is out of the pool. It goes back when nobody leases it and no open result holds it. While only results do,
 * it may be leased again, so that results which are left open cannot keep others from the server.
 */
final class Borrowed {
    final HikariDataSource slot;
    final Connection pooled;
    // Guarded by the pool.
    int holds;
    boolean isSpoilt;

    Borrowed(HikariDataSource slot, Connection pooled) {
        this.slot = slot;
        this.pooled = pooled;
    }
}
