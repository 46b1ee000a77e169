package io.braid;

import io.braid.driver.config.BraidUrl;
import io.braid.driver.config.Config;
import io.braid.driver.engine.Session;
import io.braid.driver.jdbc.BraidConnection;
import io.braid.driver.support.Version;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The JDBC driver for {@code jdbc:braid:} and then the vendor's URL after its {@code jdbc:}. */
public sealed class BraidDriver implements Driver permits VendorUrlDriver {
    static {
        try {
            DriverManager.registerDriver(new BraidDriver());
        } catch (SQLException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    @Override
    public boolean acceptsURL(@Nullable String url) {
        return BraidUrl.accepts(url);
    }

    @Override
    public @Nullable Connection connect(@Nullable String url, @Nullable Properties info) throws SQLException {
        if (url == null || !acceptsURL(url)) {
            return null;
        }
        return open(url, info);
    }

    /** Takes Braid's URL or the vendor's. */
    static Connection open(String url, @Nullable Properties info) throws SQLException {
        Config config = Config.read(BraidUrl.parse(url), info);
        return config.enabled()
                ? new BraidConnection(Session.connect(config), config).face()
                : config.factory().connect();
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(@Nullable String url, @Nullable Properties info) {
        return Config.describe(acceptsURL(url) ? url : null, info);
    }

    @Override
    public int getMajorVersion() {
        return Version.part(0);
    }

    @Override
    public int getMinorVersion() {
        return Version.part(1);
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() {
        return Logger.getLogger("io.braid");
    }
}
