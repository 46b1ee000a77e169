package io.braid.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;

/** A family of database servers. */
public enum Engine {
    POSTGRES("postgresql", "postgres"),
    /** MySQL or MariaDB. */
    MYSQL("mysql", "");

    static final String USER = "braid";

    private final String scheme;
    private final String firstDatabase;

    Engine(String scheme, String firstDatabase) {
        this.scheme = scheme;
        this.firstDatabase = firstDatabase;
    }

    /**
     * Returns the server that {@code BRAID_TEST_<engine>_URL} names, or else starts one: in a container if
     * {@code BRAID_TEST_SERVERS} is {@code docker}, otherwise from the programs on this machine.
     */
    public Server server() {
        String given = System.getenv("BRAID_TEST_" + name() + "_URL");
        if (given != null && !given.isEmpty()) {
            return new Server(this, JdbcUrl.parse(given).withScheme(scheme), new Cleanup());
        }
        try {
            if (!"docker".equals(System.getenv("BRAID_TEST_SERVERS"))) {
                return localServer();
            }
            Cleanup cleanup = new Cleanup();
            return new Server(this, Containers.start(this, UUID.randomUUID().toString(), cleanup), cleanup);
        } catch (IOException e) {
            throw new UncheckedIOException("Could not start a " + this + " server: " + e.getMessage(), e);
        }
    }

    /** Starts a server from the programs on this machine, which its owner may restart or exhaust. MySQL takes more {@code options}. */
    public Server localServer(String... options) throws IOException {
        String password = UUID.randomUUID().toString();
        Cleanup cleanup = new Cleanup();
        return switch (this) {
            case POSTGRES -> LocalPostgres.start(password, cleanup);
            case MYSQL -> LocalMysql.start(password, List.of(options), cleanup);
        };
    }

    JdbcUrl loopbackUrl(int port, String password) {
        return new JdbcUrl(scheme, JdbcUrl.LOOPBACK, port, firstDatabase, "user=" + USER + "&password=" + password);
    }
}
