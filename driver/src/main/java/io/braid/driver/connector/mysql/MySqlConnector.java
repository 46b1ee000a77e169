package io.braid.driver.connector.mysql;

import io.braid.driver.connector.Linkage;
import io.braid.driver.connector.standard.StandardConnector;
import io.braid.driver.pool.Reset;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CatalogAccess;
import io.braid.driver.spi.Connector;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.Gate;
import io.braid.driver.spi.JdbcMetadata;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.SessionState;
import io.braid.driver.spi.SharedSnapshot;
import io.braid.driver.spi.Source;
import io.braid.driver.spi.Vendor;
import io.braid.rewriter.dialect.mysql.MySqlDialect;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.Declined;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** MySQL and MariaDB, each through either one's driver. */
public final class MySqlConnector implements Connector {
    @Override
    public boolean accepts(Dialect dialect) {
        return dialect instanceof MySqlDialect;
    }

    @Override
    public Optional<CopyingVendor> copyingVendor(Connection connection) throws SQLException {
        Optional<CopyingVendor> vendor =
                Linkage.adapt(connection, "com.mysql.cj.jdbc.ConnectionImpl", () -> ConnectorJ.of(connection));
        return vendor.isPresent()
                ? vendor
                : Linkage.adapt(connection, "org.mariadb.jdbc.Connection", () -> MariaDbClient.of(connection));
    }

    @Override
    public Optional<Vendor> plainVendor(Connection connection) throws SQLException {
        return PlainMySql.of(connection);
    }

    @Override
    public Source open(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        Vendor vendor = user.vendor();
        if (vendor == null) {
            return new StandardConnector().open(user, bindings, scope);
        }
        MySqlProbe probe = new MySqlProbe(user, bindings, scope);
        JdbcMetadata metadata = new MySqlMetadata(probe);
        return new Source(metadata, new MySqlSnapshotProvider(probe.session(), metadata, user.pool()));
    }

    @Override
    public Gate gate(Vendor vendor, SessionState marks, boolean isPrograms) {
        return isPrograms ? new MySqlGate(vendor, marks) : new Gate(vendor.connection());
    }

    @Override
    public Reset reset() {
        return new MySqlReset();
    }

    @Override
    public CatalogAccess catalog(Source.User user, Source source) {
        return new MySqlCatalog(user, source);
    }

    @Override
    public boolean finishesStatements(Source.User user) {
        return user.vendor() != null && ((MySqlDialect) user.dialect()).hasJsonTable();
    }

    @Override
    public boolean describesByRunning() {
        return true;
    }

    @Override
    public SharedSnapshot export(Connection holder, Split split) throws Declined {
        throw new Declined("no MySQL snapshot outlives its connection");
    }
}
