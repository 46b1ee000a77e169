package io.braid.it;

import static org.assertj.core.api.Assumptions.assumeThatCode;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.braid.testkit.Engine;
import io.braid.testkit.JdbcUrl;
import io.braid.testkit.Server;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.EnumMap;
import java.util.Map;
import java.util.UUID;
import org.postgresql.util.PSQLException;

/** A server and the vendor's driver for it. A server starts when first needed, and serves every test of the run. */
public enum Target {
    /** PostgreSQL, through pgjdbc. */
    POSTGRES,
    /** The MySQL-family server, through Connector/J. */
    MYSQL,
    /** The same server, through MariaDB's driver. */
    MARIADB,
    /** Embedded H2, for the standard dialect. */
    H2;

    private static final Map<Engine, Server> SERVERS = new EnumMap<>(Engine.class);

    /** Creates an empty database, and runs the given statements in it with the stock driver. */
    public Database database(String... setup) throws SQLException {
        return databaseOn(this == H2 ? null : server(engine()), setup);
    }

    public Engine engine() {
        return choose(Engine.POSTGRES, Engine.MYSQL);
    }

    /** As {@link #database}, on a server of the test's own. */
    public Database databaseOn(Server server, String... setup) throws SQLException {
        String name = "braid_" + UUID.randomUUID().toString().substring(0, 8);
        Database database = switch (this) {
            case POSTGRES -> onServer(server, "postgresql", name);
            case MYSQL -> onServer(server, "mysql", name);
            case MARIADB -> onServer(server, "mariadb", name);
            case H2 -> inMemory(name);
        };
        try {
            database.execute(setup);
            return database;
        } catch (SQLException e) {
            try (database) {
                throw e;
            }
        }
    }

    /** Whether the MySQL-family server of this run is Oracle's. */
    public static boolean hasOracleMysql() {
        try (Connection connection = server(Engine.MYSQL).url().connect()) {
            return !connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The major version of this run's PostgreSQL. */
    public static int postgresVersion() {
        try (Connection connection = server(Engine.POSTGRES).url().connect()) {
            return connection.getMetaData().getDatabaseMajorVersion();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Whether a large scan can be split with no hint. PostgreSQL has scanned ranges of pages since version 14. */
    public boolean splitsUnasked() {
        return this != POSTGRES || postgresVersion() >= 14;
    }

    /** The class of the stock driver's error at a query timeout. */
    public Class<? extends SQLException> timeoutClass() {
        return choose(PSQLException.class, SQLTimeoutException.class);
    }

    public static void assumePostgres(int version) {
        assumeTrue(postgresVersion() >= version, "It takes PostgreSQL " + version);
    }

    /** Connector/J cannot list the keywords of MariaDB 11, and some tools cannot do without them. */
    public void assumeStockDriverListsKeywords() throws SQLException {
        try (Database database = database()) {
            DatabaseMetaData stock = database.stock().getMetaData();
            assumeThatCode(stock::getSQLKeywords).doesNotThrowAnyException();
        }
    }

    /** Picks what differs between PostgreSQL and the MySQL family. H2 goes with PostgreSQL. */
    public <T> T choose(T postgres, T mysql) {
        return this == MYSQL || this == MARIADB ? mysql : postgres;
    }

    private static Database onServer(Server server, String scheme, String name) throws SQLException {
        JdbcUrl url = server.createDatabase(name).withScheme(scheme);
        return new Database(name, url.text(), () -> server.dropDatabase(name));
    }

    private static Database inMemory(String name) throws SQLException {
        String url = "jdbc:h2:mem:" + name;
        // H2 keeps the database for as long as a connection is open.
        Connection keeper = DriverManager.getConnection(url);
        return new Database(name, url, keeper::close);
    }

    private static synchronized Server server(Engine engine) {
        return SERVERS.computeIfAbsent(engine, Engine::server);
    }
}
