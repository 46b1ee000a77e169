package io.braid.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Runs the installed PostgreSQL on a new cluster. */
final class LocalPostgres {
    /** Durability is of no use to a server that is thrown away, and the benchmarks' table should fit in memory. */
    static final List<String> SETTINGS = List.of("fsync=off", "full_page_writes=off", "shared_buffers=1GB");

    private static final Path DEBIAN_VERSIONS = Path.of("/usr/lib/postgresql");
    /** Stands in for root, as whom PostgreSQL refuses to run. */
    private static final String UNPRIVILEGED_USER = "nobody";

    private LocalPostgres() {}

    static JdbcUrl start(String password, Cleanup cleanup) throws IOException {
        Path initdb = Programs.find("initdb", newestFirst(), "postgresql");
        Path pgCtl = initdb.resolveSibling("pg_ctl");
        ServerHome home = ServerHome.create("postgres", cleanup);
        Path passwordFile = Files.writeString(home.directory().resolve("password"), password);
        if (Programs.RUN_BY_ROOT) {
            home.run(List.of("chown", "-R", UNPRIVILEGED_USER, "."));
        }
        home.run(command(
                home,
                initdb,
                "--encoding=UTF8",
                "--locale=C.UTF-8",
                "--auth=scram-sha-256",
                "--username=" + Engine.USER,
                "--pwfile=" + passwordFile,
                "--no-sync"));

        List<String> settings = new ArrayList<>(SETTINGS);
        settings.add("listen_addresses='" + JdbcUrl.LOOPBACK + "'");
        settings.add("port=" + home.port());
        settings.add("unix_socket_directories=''");
        Files.write(home.data().resolve("postgresql.conf"), settings, StandardOpenOption.APPEND);

        cleanup.add(() -> home.run(command(home, pgCtl, "--mode=immediate", "stop")));
        home.run(command(home, pgCtl, "--wait", "start"));
        return Engine.POSTGRES.loopbackUrl(home.port(), password);
    }

    private static List<String> command(ServerHome home, Path program, String... arguments) {
        List<String> command = new ArrayList<>();
        if (Programs.RUN_BY_ROOT) {
            command.addAll(List.of("runuser", "-u", UNPRIVILEGED_USER, "--"));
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
