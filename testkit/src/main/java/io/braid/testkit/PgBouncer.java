package io.braid.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The installed PgBouncer, in front of one database. */
public final class PgBouncer {
    private PgBouncer() {}

    /** In transaction mode, with fewer connections than clients. */
    public static Server inFrontOf(JdbcUrl database) throws IOException {
        return start(database, "transaction", 3);
    }

    /** With a connection for each of so many clients, as prepared statements need. */
    public static Server forSessions(JdbcUrl database, int clients) throws IOException {
        return start(database, "session", clients);
    }

    private static Server start(JdbcUrl database, String mode, int connections) throws IOException {
        Cleanup cleanup = new Cleanup();
        ServerHome home = ServerHome.create("pgbouncer", cleanup);
        Files.writeString(
                home.directory().resolve("users"),
                "\"%s\" \"%s\"%n".formatted(database.parameter("user"), database.parameter("password")));
        Files.writeString(home.directory().resolve("pgbouncer.ini"), """
                [databases]
                * = host=%s port=%d
                [pgbouncer]
                listen_addr = %s
                listen_port = %d
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = users
                pool_mode = %s
                default_pool_size = %d
                server_round_robin = 1
                ignore_startup_parameters = extra_float_digits
                """.formatted(
                        database.host(), database.port(), JdbcUrl.LOOPBACK, home.port(), mode, connections));
        List<String> command = new ArrayList<>(List.of(
                Programs.find("pgbouncer", List.of(Path.of("/usr/sbin")), "pgbouncer")
                        .toString(),
                "pgbouncer.ini"));
        if (Programs.RUN_BY_ROOT) {
            home.giveToUnprivilegedUser();
            command.add("--user=" + Programs.UNPRIVILEGED_USER);
        }
        Process process = home.start(command);
        cleanup.add(() -> process.destroyForcibly().waitFor());
        JdbcUrl url = new JdbcUrl(
                database.scheme(), JdbcUrl.LOOPBACK, home.port(), database.database(), database.parameters());
        home.awaitLogin(url, process);
        return new Server(Engine.POSTGRES, url, cleanup);
    }
}
