package io.braid.driver.connector.postgres;

import io.braid.driver.connector.Linkage;
import io.braid.driver.connector.standard.StandardConnector;
import io.braid.driver.pool.Reset;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CatalogAccess;
import io.braid.driver.spi.Connector;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.Gate;
import io.braid.driver.spi.JdbcMetadata;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.SessionState;
import io.braid.driver.spi.SharedSnapshot;
import io.braid.driver.spi.Source;
import io.braid.driver.spi.Vendor;
import io.braid.rewriter.dialect.postgres.PostgresDialect;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.spi.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

public final class PostgresConnector implements Connector {
    @Override
    public boolean accepts(Dialect dialect) {
        return dialect instanceof PostgresDialect;
    }

    @Override
    public Optional<CopyingVendor> copyingVendor(Connection connection) throws SQLException {
        return Linkage.adapt(connection, "org.postgresql.jdbc.PgConnection", () -> Pgjdbc.of(connection));
    }

    @Override
    public Optional<Vendor> plainVendor(Connection connection) {
        return PlainPgjdbc.of(connection);
    }

    @Override
    public Source open(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        Vendor vendor = user.vendor();
        if (vendor == null) {
            return new StandardConnector().open(user, bindings, scope);
        }
        PostgresProbe probe = new PostgresProbe(user, bindings, scope);
        PostgresSession session = new PostgresSession(probe, vendor, user.marks());
        JdbcMetadata metadata = new PostgresMetadata(probe, session);
        return new Source(metadata, new PostgresSnapshotProvider(session, metadata, user.pool()));
    }

    @Override
    public Gate gate(Vendor vendor, SessionState marks, boolean isPrograms) {
        return new PostgresGate(vendor);
    }

    /** The driver's own rollback would take a round trip of its own. */
    @Override
    public Reset reset() {
        return connection -> {
            if (!connection.getAutoCommit() && CopyingVendor.of(connection).isPresent()) {
                Probe.execute(connection, PostgresCatalog.ROLLBACK_AND_RESET);
            } else {
                if (!connection.getAutoCommit()) {
                    connection.rollback();
                }
                connection.setAutoCommit(true);
                Probe.execute(connection, "DISCARD ALL");
            }
            return true;
        };
    }

    /** Programs cast to these for {@code COPY}, large objects and notifications. */
    @Override
    public List<Class<?>> connectionTypes(Connection connection) {
        return Stream.of(connection.getClass().getInterfaces())
                .filter(type -> type.getName().startsWith("org.postgresql."))
                .toList();
    }

    @Override
    public CatalogAccess catalog(Source.User user, Source source) {
        return new PostgresCatalog(user, source);
    }

    @Override
    public boolean finishesStatements(Source.User user) {
        return user.vendor() != null;
    }

    @Override
    public boolean abortsOnFailure() {
        return true;
    }

    @Override
    public boolean fetchesLocators() {
        return true;
    }

    @Override
    public SharedSnapshot export(Connection holder, Split split) throws SQLException {
        return ExportedSnapshot.export(holder, split);
    }
}
