package io.braid.bench.data;

import io.braid.testkit.Engine;
import io.braid.testkit.JdbcUrl;
import io.braid.testkit.Server;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A database with the tables {@code hits} and {@code geo}. It stays on its server, for the next run to reuse. */
public record Dataset(Engine engine, String serverName, JdbcUrl url, long rows) {
    public static Dataset on(Server server, long rows) throws SQLException, IOException {
        String database = "braid_bench_" + rows;
        JdbcUrl url = server.url().withDatabase(database);
        if (!exists(server, database) || !Loader.hasFinished(url)) {
            server.dropDatabase(database);
            Loader.load(server.engine(), server.createDatabase(database), rows);
        }
        return new Dataset(server.engine(), serverName(server), url, rows);
    }

    /** The same tables by another route. */
    public Dataset at(JdbcUrl url) {
        return new Dataset(engine, serverName, url, rows);
    }

    public Connection stock() throws SQLException {
        return url.connect();
    }

    public Connection braid() throws SQLException {
        return DriverManager.getConnection(JdbcUrl.throughBraid(url.text()));
    }

    static boolean exists(Server server, String database) throws SQLException {
        try (Connection connection = server.url().connect();
                ResultSet databases = connection.getMetaData().getCatalogs()) {
            while (databases.next()) {
                if (databases.getString(1).equals(database)) {
                    return true;
                }
            }
            return false;
        }
    }

    /** Connector/J calls every server MySQL, so this asks the server itself. */
    private static String serverName(Server server) throws SQLException {
        try (Connection connection = server.url().connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT version()")) {
            result.next();
            String version = result.getString(1);
            String product = switch (server.engine()) {
                case POSTGRES -> "PostgreSQL";
                case MYSQL -> version.contains("MariaDB") ? "MariaDB" : "MySQL";
            };
            return product + " " + version.replaceFirst("\\D*(\\d+\\.\\d+).*", "$1");
        }
    }
}
