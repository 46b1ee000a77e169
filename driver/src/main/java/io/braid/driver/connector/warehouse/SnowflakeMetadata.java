package io.braid.driver.connector.warehouse;

import io.braid.driver.config.ConnectionFactory;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.ResultPiece;
import io.braid.driver.spi.Source;
import io.braid.rewriter.sql.Declined;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import net.snowflake.client.api.resultset.SnowflakeResultSet;
import net.snowflake.client.api.resultset.SnowflakeResultSetSerializable;
import net.snowflake.client.api.resultset.SnowflakeResultSetSerializable.ResultSetRetrieveConfig;

/** Divides a result of Snowflake's driver, version 4 or later. */
final class SnowflakeMetadata extends WarehouseMetadata {
    private static final String CONNECTION = "net.snowflake.client.api.connection.SnowflakeConnection";

    SnowflakeMetadata(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        super(user, bindings, scope);
    }

    @Override
    public void requireResultPieces() throws Declined {
        Declined.unless(
                isLinkedDriver(user.connection()), "that takes Snowflake's driver, version 4 or later, beside Braid");
    }

    private static boolean isLinkedDriver(Connection connection) {
        try {
            return Class.forName(CONNECTION, false, SnowflakeMetadata.class.getClassLoader())
                    .isInstance(connection);
        } catch (ClassNotFoundException olderOrAbsent) {
            return false;
        }
    }

    @Override
    public List<ResultPiece> divide(ResultSet result, int count, long bytes) throws SQLException {
        ConnectionFactory factory = user.pool().factory();
        SnowflakeResultSet whole = result.unwrap(SnowflakeResultSet.class);
        long size = count == 0
                ? bytes
                : whole.getResultSetSerializables(Long.MAX_VALUE).get(0).getUncompressedDataSizeInBytes() / count + 1;
        // A piece knows nothing of the session, and so would bypass its proxy.
        ResultSetRetrieveConfig route = ResultSetRetrieveConfig.Builder.newInstance()
                .setSfFullURL(factory.server().replaceFirst("^jdbc:snowflake:", "https:"))
                .setProxyProperties(proxy(factory))
                .build();
        List<ResultPiece> pieces = new ArrayList<>();
        for (SnowflakeResultSetSerializable piece : whole.getResultSetSerializables(size)) {
            pieces.add(new ResultPiece(piece.getUncompressedDataSizeInBytes(), () -> piece.getResultSet(route)));
        }
        return pieces;
    }

    private static Properties proxy(ConnectionFactory factory) {
        Properties proxy = new Properties();
        for (String name : List.of(
                "useProxy", "proxyHost", "proxyPort", "proxyUser", "proxyPassword", "proxyProtocol", "nonProxyHosts")) {
            factory.option(name).ifPresent(value -> proxy.setProperty(name, value));
        }
        return proxy;
    }
}
