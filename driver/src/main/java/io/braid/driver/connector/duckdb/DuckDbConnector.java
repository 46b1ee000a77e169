package io.braid.driver.connector.duckdb;

import io.braid.driver.connector.standard.StandardConnector;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CatalogAccess;
import io.braid.driver.spi.Connector;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.rewriter.dialect.duckdb.DuckDbDialect;
import io.braid.rewriter.spi.Dialect;

/** A DuckDB database of the user's, as a source. */
public final class DuckDbConnector implements Connector {
    @Override
    public boolean accepts(Dialect dialect) {
        return dialect instanceof DuckDbDialect;
    }

    @Override
    public Source open(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        return new StandardConnector().open(user, bindings, scope);
    }

    @Override
    public CatalogAccess catalog(Source.User user, Source source) {
        return new DuckDbCatalog(user, source);
    }
}
