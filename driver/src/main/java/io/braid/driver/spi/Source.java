package io.braid.driver.spi;

import io.braid.driver.pool.ReaderPool;
import io.braid.rewriter.spi.Dialect;
import java.sql.Connection;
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
            ReaderPool pool) {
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
