package io.braid.driver.connector.sqlite;

import io.braid.driver.connector.standard.StandardMetadata;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.spi.KeyType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;

final class SqliteMetadata extends StandardMetadata {
    SqliteMetadata(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        super(user, bindings, scope);
    }

    /** Any column of numbers may hold both integers and reals. Times compare as whatever they are stored as, so they are no keys. */
    @Override
    protected KeyType keyType(ResultSetMetaData metaData, int column) throws SQLException {
        Type type = SqliteTypes.declared(metaData, column);
        return type == null || type.isNumber() ? KeyType.DECIMAL : KeyType.OTHER;
    }
}
