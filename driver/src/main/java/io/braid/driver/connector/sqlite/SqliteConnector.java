package io.braid.driver.connector.sqlite;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CatalogAccess;
import io.braid.driver.spi.Connector;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.rewriter.dialect.sqlite.SqliteDialect;
import io.braid.rewriter.spi.Dialect;

public final class SqliteConnector implements Connector {
    @Override
    public boolean accepts(Dialect dialect) {
        return dialect instanceof SqliteDialect;
    }

    @Override
    public Source open(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        return new Source(new SqliteMetadata(user, bindings, scope), null);
    }

    @Override
    public CatalogAccess catalog(Source.User user, Source source) {
        return new SqliteCatalog(user, source);
    }
}
