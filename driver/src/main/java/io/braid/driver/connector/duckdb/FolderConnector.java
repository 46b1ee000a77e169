package io.braid.driver.connector.duckdb;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CatalogAccess;
import io.braid.driver.spi.Connector;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.rewriter.dialect.duckdb.FolderDialect;
import io.braid.rewriter.spi.Dialect;

/** A folder of files, as a catalog. */
public final class FolderConnector implements Connector {
    @Override
    public boolean accepts(Dialect dialect) {
        return dialect instanceof FolderDialect;
    }

    @Override
    public Source open(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        return new Source(new FolderMetadata(user, bindings, scope), null);
    }

    @Override
    public CatalogAccess catalog(Source.User user, Source source) {
        return new FolderCatalog(user, source);
    }
}
