package io.braid.driver.connector.standard;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.CatalogAccess;
import io.braid.driver.spi.Connector;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.driver.support.Unsupported;
import io.braid.rewriter.spi.Dialect;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;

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

    /** In autocommit, the next query closes any other result. */
    @Override
    public boolean scrollsInMemory(Source.User user) throws SQLException {
        return Connector.super.scrollsInMemory(user)
                && Unsupported.ask(user.connection()::getHoldability)
                        .equals(Optional.of(ResultSet.HOLD_CURSORS_OVER_COMMIT));
    }

    @Override
    public CatalogAccess catalog(Source.User user, Source source) {
        return new PlainCatalog(user, source);
    }
}
