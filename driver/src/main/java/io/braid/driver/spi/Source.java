package io.braid.driver.spi;

import io.braid.driver.pool.Lease;
import io.braid.driver.pool.LinkDelay;
import io.braid.driver.pool.ReaderPool;
import io.braid.rewriter.spi.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A server, as one execution sees it.
 *
 * @param snapshots null if Braid knows neither the server nor its driver beyond JDBC
 */
public record Source(JdbcMetadata metadata, @Nullable SnapshotProvider snapshots) {
    /** The user's connection, with what belongs to it. */
    public record User(
            Connection connection,
            @Nullable Vendor vendor,
            Dialect dialect,
            Connector connector,
            SessionState marks,
            Gate gate,
            ReaderPool pool,
            LinkDelay delay,
            @Nullable Lease lease) {

        /** {@code lease} is null for a program's own connection. */
        public static User of(
                Connection connection, Dialect dialect, ReaderPool pool, LinkDelay delay, @Nullable Lease lease)
                throws SQLException {
            Connector connector = Connector.of(dialect);
            Vendor vendor = Vendor.of(connection, connector).orElse(null);
            SessionState marks = new SessionState();
            Gate gate = vendor == null ? new Gate(connection) : connector.gate(vendor, marks, lease == null);
            return new User(connection, vendor, dialect, connector, marks, gate, pool, delay, lease);
        }

        /** The cancel switch and the timeout of one execution, whose errors are those of this connection's driver. */
        public CancellationScope scope(int timeoutSeconds) {
            return new CancellationScope(
                    timeoutSeconds,
                    vendor != null ? vendor.stops() : CancellationScope.Stops.standard(dialect.cancelledState()));
        }

        /** For before anything that would outlast a rollback is done on a connection of Braid's own. */
        public void noteChanged() throws SQLException {
            if (lease != null) {
                lease.noteChanged();
            }
        }

        public Source open(RemoteQuery.Bindings bindings, CancellationScope scope) {
            return connector.open(this, bindings, scope);
        }

        /** Whether the connection is Braid's own to a catalog, and not a program's. */
        public boolean isCatalog() {
            return pool.factory().isCatalog();
        }
        /** Whether rows can be copied, and so read in the background. Otherwise they must be read where they are. */
        public boolean copiesRows() {
            return vendor instanceof CopyingVendor;
        }
    }
}
