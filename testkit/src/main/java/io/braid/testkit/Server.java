package io.braid.testkit;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** A running server. One that the kit started is stopped and removed by {@link #close}, or when the JVM exits. */
public final class Server implements AutoCloseable {
    private final Engine engine;
    private final JdbcUrl url;
    private final Cleanup cleanup;

    private final Restart restart;

    interface Restart {
        void run() throws IOException;
    }

    Server(Engine engine, JdbcUrl url, Cleanup cleanup) {
        this(engine, url, cleanup, () -> {
            throw new IOException("Only a local server can be restarted");
        });
    }

    Server(Engine engine, JdbcUrl url, Cleanup cleanup, Restart restart) {
        this.restart = restart;
        this.engine = engine;
        this.url = url;
        this.cleanup = cleanup;
    }

    public Engine engine() {
        return engine;
    }

    /** The URL of an account that may do anything, for pgjdbc or Connector/J. */
    public JdbcUrl url() {
        return url;
    }

    /** Returns once a local server takes logins again. */
    public void restart() throws IOException {
        restart.run();
    }

    /** Starts a hot standby of a local PostgreSQL. */
    public Server standby() throws IOException {
        return LocalPostgres.standbyOf(url, new Cleanup());
    }

    /** Creates a database with a fixed encoding and locale, whatever the server's defaults are. */
    public JdbcUrl createDatabase(String name) throws SQLException {
        execute(
                switch (engine) {
                    case POSTGRES ->
                        "CREATE DATABASE " + name
                                + " TEMPLATE template0 ENCODING UTF8 LC_COLLATE 'C.UTF-8' LC_CTYPE 'C.UTF-8'";
                    case MYSQL -> "CREATE DATABASE " + name + " CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci";
                });
        return url.withDatabase(name);
    }

    public void dropDatabase(String name) throws SQLException {
        String drop = "DROP DATABASE IF EXISTS " + name;
        switch (engine) {
            case POSTGRES ->
                execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '" + name + "'", drop);
            // By default, a leaked transaction would hold the drop up for a day or more.
            case MYSQL -> execute("SET SESSION lock_wait_timeout = 20", drop);
        }
    }

    private void execute(String... statements) throws SQLException {
        try (Connection connection = url.connect();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    @Override
    public void close() {
        cleanup.run();
    }
}
