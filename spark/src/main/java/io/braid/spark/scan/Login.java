package io.braid.spark.scan;

import static java.util.Objects.requireNonNull;

import io.braid.VendorUrlDriver;
import io.braid.driver.config.BraidUrl;
import io.braid.driver.jdbc.BraidConnection;
import io.braid.rewriter.sql.hint.Hints;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import org.apache.spark.sql.jdbc.JdbcDialect;
import org.apache.spark.sql.jdbc.JdbcDialects;

/** How the driver and the executors connect. */
record Login(String url, Properties properties) implements Serializable {
    BraidConnection connect() throws SQLException {
        return connect(Map.of());
    }

    /** For one of many tasks, which streams its part whatever the estimate, and leaves the parallelism to Spark. */
    BraidConnection connectForPart() throws SQLException {
        return connect(Map.of("braid.parallelism", "1", "braid.threshold", "0"));
    }

    /** So that types and values are those of Spark's own JDBC source. */
    JdbcDialect sparkDialect() throws SQLException {
        return JdbcDialects.get(BraidUrl.parse(url).vendorUrl());
    }

    private BraidConnection connect(Map<String, String> overrides) throws SQLException {
        BraidUrl.parse(url);
        Properties all = (Properties) properties.clone();
        all.keySet().removeIf(name -> overrides.containsKey(name.toString().toLowerCase(Locale.ROOT)));
        all.putAll(overrides);
        Connection connection = requireNonNull(new VendorUrlDriver().connect(url, all));
        if (connection.isWrapperFor(BraidConnection.class)) {
            return connection.unwrap(BraidConnection.class);
        }
        connection.close();
        throw Hints.invalid("braid.enabled is false. Use format(\"jdbc\") to read without Braid.");
    }

    /** Both parts can hold a password. */
    @Override
    public String toString() {
        return "Login";
    }
}
