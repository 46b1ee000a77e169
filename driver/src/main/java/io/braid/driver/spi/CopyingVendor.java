package io.braid.driver.spi;

import io.braid.driver.config.ConnectionFactory;
import io.braid.rewriter.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A driver whose rows are copied as the server's bytes, and later shown to a result set of the same driver, so that every getter
 * is the vendor's for every type. That takes some of its internal classes.
 */
public interface CopyingVendor extends Vendor {
    /** The vendor of a connection, if it is a driver, version and mode whose rows can be copied. */
    static Optional<CopyingVendor> of(Connection connection) throws SQLException {
        for (Connector connector : Connector.ALL) {
            Optional<CopyingVendor> vendor = connector.copyingVendor(connection);
            if (vendor.isPresent()) {
                return vendor;
            }
        }
        return Optional.empty();
    }

    /** The number that the server, or a pooler in between, gave this connection when it opened. */
    long serverId();

    /** Uses every internal that reading a row takes, and tells whether the row came out right. It starts no transaction. */
    boolean decodesSample() throws SQLException;

    /** Whether that has sent statements on this connection. */
    default boolean hasSentSample() {
        return false;
    }

    /** The format of a query's rows, without running it; null if only {@link RowStream#format} can tell. */
    default @Nullable RowFormat describe(RemoteQuery query) throws SQLException {
        return null;
    }

    RowStream stream(RemoteQuery query, FetchLimits limits) throws SQLException;

    /** Runs a query, and heeds its cap on rows as its {@link #overflow} says. One with a cap on time can be {@linkplain #interrupt interrupted} and {@linkplain #recover recovered} from. */
    default CappedQuery.Outcome run(CappedQuery query) throws SQLException {
        return new CappedQuery.Whole(query.asTyped().call());
    }

    /** Readies the connection again after it has been interrupted, whether or not that stopped anything. */
    default void recover() throws SQLException {}

    /** Stops these queries, each on a connection of this vendor. */
    void interrupt(Map<CopyingVendor, Sql> running, ConnectionFactory factory) throws SQLException;

    /** From now on, leaves the connection free between fetches. That also costs the server least. */
    default void streamByCursor() {}

    /** Readies a connection for use as a reader. */
    default void becomeReader() throws SQLException {}

    /** Does now what a decoder would otherwise ask the server for when this connection is busy with a stream. */
    default void warm(RowFormat format) throws SQLException {}
}
