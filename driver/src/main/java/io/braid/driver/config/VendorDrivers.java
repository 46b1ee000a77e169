package io.braid.driver.config;

import io.braid.rewriter.sql.SqlState;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.ResourceBundle;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the vendor's driver. Tools load drivers in class loaders of their own, where {@link DriverManager} does not look. */
final class VendorDrivers {
    private static final Logger LOG = LoggerFactory.getLogger(VendorDrivers.class);
    private static final int MAX_BROKEN = 100;
    private static final List<Driver> BESIDE_BRAID = load(VendorDrivers.class.getClassLoader());
    private static final ResourceBundle ARTIFACTS = ResourceBundle.getBundle("io.braid.driver.config.artifacts");

    // Spark registers the driver class that it is given, in a wrapper. One that takes vendors' URLs must not find
    // itself.
    private static final ThreadLocal<Boolean> SEARCHING = ThreadLocal.withInitial(() -> false);

    private VendorDrivers() {}

    static boolean isSearching() {
        return SEARCHING.get();
    }

    static Driver find(String url) throws SQLException {
        SEARCHING.set(true);
        try {
            return search(url);
        } finally {
            SEARCHING.remove();
        }
    }

    private static Driver search(String url) throws SQLException {
        Driver driver = accepting(url, BESIDE_BRAID);
        if (driver == null) {
            driver = accepting(
                    url,
                    Stream.concat(
                                    DriverManager.drivers(),
                                    load(Thread.currentThread().getContextClassLoader()).stream())
                            .toList());
        }
        if (driver == null) {
            // Only the scheme is quoted, as the rest can hold a password.
            String scheme = url.substring("jdbc:".length()).replaceFirst("(?s)[^\\w-].*", "");
            String artifact = ARTIFACTS.containsKey(scheme) ? ARTIFACTS.getString(scheme) : "the vendor's driver";
            String remedy = scheme.equals("jdbc")
                    ? "Leave out the second \"jdbc:\", as in jdbc:braid:postgresql://host/db."
                    : "Put the jar of " + artifact + " on the class path beside Braid's, and check the URL.";
            throw new SQLNonTransientConnectionException(
                    "No JDBC driver accepts this jdbc:" + scheme + ": URL. " + remedy, SqlState.CANNOT_CONNECT.code());
        }
        return driver;
    }

    private static @Nullable Driver accepting(String url, List<Driver> drivers) throws SQLException {
        for (Driver driver : drivers) {
            if (driver.acceptsURL(url)) {
                return driver;
            }
        }
        return null;
    }

    private static List<Driver> load(@Nullable ClassLoader loader) {
        List<Driver> drivers = new ArrayList<>();
        Iterator<Driver> providers = ServiceLoader.load(Driver.class, loader).iterator();
        int broken = 0;
        while (broken < MAX_BROKEN) {
            try {
                if (!providers.hasNext()) {
                    break;
                }
                drivers.add(providers.next());
            } catch (ServiceConfigurationError | LinkageError e) {
                broken++;
                LOG.debug("Skipped a JDBC driver that does not load", e);
            }
        }
        return drivers;
    }
}
