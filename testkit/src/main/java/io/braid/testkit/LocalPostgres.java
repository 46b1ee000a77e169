package io.braid.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Runs PostgreSQL on a new cluster: the one in {@code BRAID_TEST_POSTGRES_BIN}, or else the installed one. */
final class LocalPostgres {
    /** Durability is of no use to a server that is thrown away, and the benchmarks' table should fit in memory. */
    static final List<String> SETTINGS = List.of("fsync=off", "full_page_writes=off", "shared_buffers=1GB");

    private static final Path DEBIAN_VERSIONS = Path.of("/usr/lib/postgresql");

    private LocalPostgres() {}

    static Server start(String password, Cleanup cleanup) throws IOException {
        ServerHome home = ServerHome.create("postgres", cleanup);
        Path passwordFile = Files.writeString(home.directory().resolve("password"), password);
        home.giveToUnprivilegedUser();
        home.run(command(
                home,
                "initdb",
                "--encoding=UTF8",
                "--locale=C.UTF-8",
                "--auth=scram-sha-256",
                "--username=" + Engine.USER,
                "--pwfile=" + passwordFile,
                "--no-sync"));

        return serve(home, password, cleanup);
    }

    /** A hot standby that follows a local server. */
    static Server standbyOf(JdbcUrl primary, Cleanup cleanup) throws IOException {
        ServerHome home = ServerHome.create("standby", cleanup);
        home.giveToUnprivilegedUser();
        String source = "host=%s port=%d user=%s password=%s"
                .formatted(primary.host(), primary.port(), Engine.USER, primary.parameter("password"));
        home.run(command(home, "pg_basebackup", "--dbname=" + source, "--checkpoint=fast", "--no-sync"));
        // The program may be newer than the server, which could then not read the settings that it writes.
        Files.writeString(
                home.data().resolve("postgresql.conf"),
                "primary_conninfo='" + source + "'\n",
                StandardOpenOption.APPEND);
        Files.createFile(home.data().resolve("standby.signal"));
        return serve(home, primary.parameter("password"), cleanup);
    }

    private static Server serve(ServerHome home, String password, Cleanup cleanup) throws IOException {
        List<String> settings = new ArrayList<>(SETTINGS);
        settings.add("listen_addresses='" + JdbcUrl.LOOPBACK + "'");
        settings.add("port=" + home.port());
        settings.add("unix_socket_directories=''");
        Files.write(home.data().resolve("postgresql.conf"), settings, StandardOpenOption.APPEND);

        cleanup.add(() -> home.run(command(home, "pg_ctl", "--mode=immediate", "stop")));
        home.run(command(home, "pg_ctl", "--wait", "start"));
        return new Server(
                Engine.POSTGRES,
                Engine.POSTGRES.loopbackUrl(home.port(), password),
                cleanup,
                () -> home.run(command(home, "pg_ctl", "--wait", "--mode=fast", "restart")));
    }

    static Path program(String name) throws IOException {
        return Programs.find(name, Programs.chosen("BRAID_TEST_POSTGRES_BIN", newestFirst()), "postgresql");
    }

    private static List<String> command(ServerHome home, String name, String... arguments) throws IOException {
        Path program = program(name);
        List<String> command = new ArrayList<>();
        if (Programs.RUN_BY_ROOT) {
            command.addAll(List.of("runuser", "-u", Programs.UNPRIVILEGED_USER, "--"));
        }
        command.addAll(List.of(program.toString(), "--pgdata=" + home.data()));
        command.addAll(List.of(arguments));
        return command;
    }

    private static List<Path> newestFirst() throws IOException {
        if (!Files.isDirectory(DEBIAN_VERSIONS)) {
            return List.of();
        }
        try (Stream<Path> versions = Files.list(DEBIAN_VERSIONS)) {
            return versions.sorted(Comparator.reverseOrder())
                    .map(version -> version.resolve("bin"))
                    .toList();
        }
    }
}
