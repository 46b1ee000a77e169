package io.braid.driver.connector.standard;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CatalogAccess;
import io.braid.driver.spi.Connector;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.rewriter.spi.Dialect;

/** Any database, through plain JDBC. */
public final class StandardConnector implements Connector {
    @Override
    public boolean accepts(Dialect dialect) {
        return true;
    }

    @Override
    public boolean isFallback() {
        return true;
    }

    @Override
    public Source open(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        return new Source(new StandardMetadata(user, bindings, scope), null);
    }

    @Override
    public CatalogAccess catalog(Source.User user, Source source) {
        return new StandardCatalog(user, source);
    }
}
