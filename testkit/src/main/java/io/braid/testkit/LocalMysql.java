package io.braid.testkit;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** Runs MariaDB or MySQL on a new data directory: the one in {@code BRAID_TEST_MYSQL_BIN}, or else the installed one. */
final class LocalMysql {
    /** Like PostgreSQL's: no durability, a large cache, and the operating system's cache behind it. */
    static final List<String> SETTINGS = List.of(
            "--character-set-server=utf8mb4",
            "--innodb-flush-log-at-trx-commit=0",
            "--innodb-doublewrite=0",
            "--innodb-buffer-pool-size=1G",
            "--innodb-flush-method=fsync");

    private LocalMysql() {}

    static Server start(String password, List<String> options, Cleanup cleanup) throws IOException {
        ServerHome home = ServerHome.create("mysql", cleanup);
        JdbcUrl url = Engine.MYSQL.loopbackUrl(home.port(), password);
        List<Path> directories = Programs.chosen("BRAID_TEST_MYSQL_BIN", List.of(Path.of("/usr/sbin")));
        Path program = directories.get(0).resolve("mysqld");
        if (!Files.exists(program) || Files.exists(program.resolveSibling("mariadbd"))) {
            Path installer = Programs.find("mariadb-install-db", directories, "mariadb-server");
            home.run(command(installer, home, "--skip-test-db", "--skip-name-resolve"));
            return serve(Programs.find("mariadbd", directories, "mariadb-server"), home, url, options, cleanup);
        }
        home.run(command(program, home, "--initialize"));
        // MariaDB's driver needs the server's key to send a caching_sha2_password without TLS.
        return serve(program, home, url.withParameter("allowPublicKeyRetrieval", "true"), options, cleanup);
    }

    static String createAccount(String password) {
        return """
                CREATE USER IF NOT EXISTS %1$s IDENTIFIED BY '%2$s';
                GRANT ALL ON *.* TO %1$s WITH GRANT OPTION;
                """.formatted(Engine.USER, password);
    }

    private static Server serve(Path program, ServerHome home, JdbcUrl url, List<String> options, Cleanup cleanup)
            throws IOException {
        Path account =
                Files.writeString(home.directory().resolve("account.sql"), createAccount(url.parameter("password")));
        List<String> command = command(
                program,
                home,
                "--bind-address=" + JdbcUrl.LOOPBACK,
                "--port=" + home.port(),
                "--socket=" + home.directory().resolve("socket"),
                "--tmpdir=" + home.directory(),
                "--init-file=" + account,
                "--skip-name-resolve",
                options.contains("--log-bin") ? "--server-id=1" : "--skip-log-bin",
                // Oracle's X protocol would take a fixed port on every interface.
                "--loose-mysqlx=OFF");
        command.addAll(SETTINGS);
        command.addAll(options);
        AtomicReference<Process> server = new AtomicReference<>(home.start(command));
        cleanup.add(() -> requireNonNull(server.get()).destroyForcibly().waitFor());
        home.awaitLogin(url, requireNonNull(server.get()));
        return new Server(Engine.MYSQL, url, cleanup, () -> {
            Process old = requireNonNull(server.get());
            old.destroy();
            old.onExit().join();
            server.set(home.start(command));
            home.awaitLogin(url, requireNonNull(server.get()));
        });
    }

    private static List<String> command(Path program, ServerHome home, String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(program.toString(), "--no-defaults", "--datadir=" + home.data()));
        // A server that starts removes the temporary tables that it finds there, also those of another.
        command.add("--tmpdir=" + home.directory());
        if (Programs.RUN_BY_ROOT) {
            command.add("--user=root");
        }
        command.addAll(List.of(arguments));
        return command;
    }
}
