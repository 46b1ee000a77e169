package io.braid.driver.connector.warehouse;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CatalogAccess;
import io.braid.driver.spi.Connector;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.rewriter.dialect.warehouse.Warehouse;
import io.braid.rewriter.spi.Dialect;
import java.sql.SQLException;

/** The warehouses. What differs among them is in their dialects. */
public final class WarehouseConnector implements Connector {
    @Override
    public boolean accepts(Dialect dialect) {
        return dialect instanceof Warehouse;
    }

    @Override
    public Source open(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        return new Source(
                user.dialect().hasResultPieces()
                        ? new SnowflakeMetadata(user, bindings, scope)
                        : new WarehouseMetadata(user, bindings, scope),
                null);
    }

    @Override
    public CatalogAccess catalog(Source.User user, Source source) {
        return new WarehouseCatalog(user, source);
    }

    @Override
    public boolean scrollsInMemory(Source.User user) throws SQLException {
        return !((Warehouse) user.dialect()).scrollsAtServer() && Connector.super.scrollsInMemory(user);
    }

    @Override
    public boolean readsInTransaction(Dialect dialect) {
        return ((Warehouse) dialect).isolation() != Warehouse.Isolation.STATEMENT;
    }
}
