package io.braid.driver.connector;

import io.braid.driver.spi.CopyingVendor;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Links an adapter with a driver. A driver's internals change between versions, so the first use of each is a trial. */
public final class Linkage {
    private static final Logger LOG = LoggerFactory.getLogger(Linkage.class);
    // Only classes of Braid's own loader get here, so this keeps no other loader alive.
    private static final Map<Class<?>, Boolean> LINKS = new ConcurrentHashMap<>();

    private Linkage() {}

    /** It must be a lambda, as a method reference would link the adapter even where its driver is missing. */
    public interface Adapter {
        Optional<CopyingVendor> create() throws SQLException, ReflectiveOperationException;
    }

    /** Adapts the connection if it is of the class with this name. */
    public static Optional<CopyingVendor> adapt(Connection connection, String className, Adapter adapter)
            throws SQLException {
        Class<?> type = connection.getClass();
        if (!type.getName().equals(className) || !isVisible(type) || !LINKS.getOrDefault(type, true)) {
            return Optional.empty();
        }
        try {
            Optional<CopyingVendor> vendor = adapter.create();
            if (vendor.isPresent() && !LINKS.containsKey(type)) {
                // A wrong answer may be down to this session's settings, so only a right one is remembered.
                if (!vendor.get().decodesSample()) {
                    return Optional.empty();
                }
                LINKS.put(type, true);
            }
            return vendor;
        } catch (ReflectiveOperationException | LinkageError | RuntimeException otherVersion) {
            LOG.debug("This version of {} is read through plain JDBC", type.getName(), otherVersion);
            LINKS.put(type, false);
            return Optional.empty();
        } catch (SQLException refused) {
            if (connection.isClosed()) {
                throw refused;
            }
            LOG.debug("The server refused the trial query, so this connection is read through plain JDBC", refused);
            return Optional.empty();
        }
    }

    /** The same name in another class loader is not the class that we were linked with. */
    private static boolean isVisible(Class<?> type) {
        try {
            return Class.forName(type.getName(), false, Linkage.class.getClassLoader()) == type;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
