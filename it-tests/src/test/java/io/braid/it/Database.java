package io.braid.it;

import io.braid.driver.config.BraidUrl;
import io.braid.driver.config.Config;
import io.braid.driver.engine.Session;
import io.braid.driver.jdbc.BraidConnection;
import io.braid.testkit.JdbcUrl;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;

/** A scratch database. Closing it closes the connections that it gave out, and drops it. */
public final class Database implements AutoCloseable {
    interface Drop extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    private final String name;
    private final String url;
    private final Drop drop;
    private final List<Connection> connections = new CopyOnWriteArrayList<>();

    Database(String name, String url, Drop drop) {
        this.name = name;
        this.url = url;
        this.drop = drop;
    }

    public String name() {
        return name;
    }

    /** The vendor's URL, with the login. */
    public String url() {
        return url;
    }

    public String braidUrl() {
        return JdbcUrl.throughBraid(url);
    }

    /** Opens a connection of the vendor's driver. Properties are given as name, value, name, value. */
    public Connection stock(String... propertyPairs) throws SQLException {
        return connect(url, propertyPairs);
    }

    /** Opens a connection through Braid. Properties are given as name, value, name, value. */
    public Connection braid(String... propertyPairs) throws SQLException {
        return connect(braidUrl(), propertyPairs);
    }

    /** The same, with a clock of the test's own. It shares what it learns only with others that have this clock. */
    public Connection braid(TestClock clock, String... propertyPairs) throws SQLException {
        Config config = Config.read(BraidUrl.parse(braidUrl()), properties(propertyPairs), clock.clock());
        return kept(new BraidConnection(Session.connect(config), config).face());
    }

    /** The same database by another route or login. Closing it closes only its own connections. */
    public Database at(JdbcUrl other) {
        return new Database(name, other.text(), () -> {});
    }

    /** Runs statements with the stock driver, on a connection of their own. */
    public void execute(String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url)) {
            Sql.execute(connection, statements);
        }
    }

    @Override
    public void close() throws SQLException {
        try (drop) {
            for (Connection connection : connections) {
                connection.close();
            }
        }
    }

    private Connection connect(String url, String... propertyPairs) throws SQLException {
        return kept(DriverManager.getConnection(url, properties(propertyPairs)));
    }

    private Connection kept(Connection connection) {
        connections.add(connection);
        return connection;
    }

    private static Properties properties(String... propertyPairs) {
        if (propertyPairs.length % 2 != 0) {
            throw new IllegalArgumentException("A property has no value: " + List.of(propertyPairs));
        }
        Properties properties = new Properties();
        for (int i = 0; i < propertyPairs.length; i += 2) {
            properties.setProperty(propertyPairs[i], propertyPairs[i + 1]);
        }
        return properties;
    }
}
