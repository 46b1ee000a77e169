package io.braid.driver.spi;

import io.braid.driver.pool.Reset;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.Declined;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** What the driver knows of one kind of database. Each is found by {@link ServiceLoader}, and keeps no state. */
public interface Connector {
    List<Connector> ALL = ServiceLoader.load(Connector.class, Connector.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .toList();

    static Connector of(Dialect dialect) {
        return ALL.stream()
                .filter(connector -> connector.accepts(dialect))
                .min(Comparator.comparing(Connector::isFallback))
                .orElseThrow();
    }

    boolean accepts(Dialect dialect);

    /** Whether it is only for a database that no other connector accepts. */
    default boolean isFallback() {
        return false;
    }

    /** Adapts a connection of this database's own driver, if its rows can be copied. It may lead to another kind of server. */
    default Optional<CopyingVendor> copyingVendor(Connection connection) throws SQLException {
        return Optional.empty();
    }

    /** Adapts a connection to this database whose rows cannot be copied, if more is known of its driver than JDBC tells. */
    default Optional<Vendor> plainVendor(Connection connection) throws SQLException {
        return Optional.empty();
    }

    Source open(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope);

    /** {@code isPrograms} is false for a connection of Braid's own, which nobody else looks at. */
    default Gate gate(Vendor vendor, SessionState marks, boolean isPrograms) {
        return new Gate(vendor.connection());
    }

    /** The means to reset the connections of one pool. */
    default Reset reset() {
        return Reset.NONE;
    }

    /** The driver's own interfaces to which programs cast a connection. */
    default List<Class<?>> connectionTypes(Connection connection) {
        return List.of();
    }

    CatalogAccess catalog(Source.User user, Source source);

    /** Whether this connection's server can take other catalogs' rows, so that its {@link CatalogAccess} has a {@link Stage}. */
    default boolean finishesStatements(Source.User user) {
        return false;
    }

    /** Whether a query that fails takes its transaction with it. */
    default boolean abortsOnFailure() {
        return false;
    }

    /** Whether the driver takes any value for the number of a large object, and fetches that from the server. */
    default boolean fetchesLocators() {
        return false;
    }

    /** Whether the driver finds a prepared query's metadata by running it. */
    default boolean describesByRunning() {
        return false;
    }

    /** Whether readers of plain JDBC turn autocommit off, without which some drivers ignore a fetch size. */
    default boolean readsInTransaction(Dialect dialect) {
        return true;
    }

    /** Whether the driver has results that scroll, with no round trip for a move. */
    default boolean scrollsInMemory(Source.User user) throws SQLException {
        return user.connection().getMetaData().supportsResultSetType(ResultSet.TYPE_SCROLL_INSENSITIVE);
    }

    /** A snapshot for other processes to read a split in; or null if its parts name their moment themselves. */
    default @Nullable SharedSnapshot export(Connection holder, Split split) throws SQLException, Declined {
        return null;
    }
}
