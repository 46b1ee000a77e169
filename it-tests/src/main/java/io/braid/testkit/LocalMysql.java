package io.braid.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs the installed MariaDB on a new data directory, or the Oracle MySQL that {@code BRAID_TEST_MYSQLD} names. */
final class LocalMysql {
    /** Like PostgreSQL's: no durability, a large cache, and the operating system's cache behind it. */
    static final List<String> SETTINGS = List.of(
            "--character-set-server=utf8mb4",
            "--innodb-flush-log-at-trx-commit=0",
            "--innodb-doublewrite=0",
            "--innodb-buffer-pool-size=1G",
            "--innodb-flush-method=fsync");

    private LocalMysql() {}

    static JdbcUrl start(String password, Cleanup cleanup) throws IOException {
        ServerHome home = ServerHome.create("mysql", cleanup);
        String mysqld = System.getenv("BRAID_TEST_MYSQLD");
        if (mysqld == null) {
            return serve(initializeMariadb(home), home, password, cleanup);
        }
        home.run(command(Path.of(mysqld), home, "--initialize"));
        // MariaDB's driver needs the server's key to send a caching_sha2_password without TLS.
        return serve(Path.of(mysqld), home, password, cleanup).withParameter("allowPublicKeyRetrieval", "true");
    }

    static String createAccount(String password) {
        return """
                CREATE USER %1$s IDENTIFIED BY '%2$s';
                GRANT ALL ON *.* TO %1$s WITH GRANT OPTION;
                """.formatted(Engine.USER, password);
    }

    private static Path initializeMariadb(ServerHome home) throws IOException {
        Path installer = Programs.find("mariadb-install-db", List.of(), "mariadb-server");
        home.run(command(installer, home, "--skip-test-db", "--skip-name-resolve"));
        return Programs.find("mariadbd", List.of(Path.of("/usr/sbin")), "mariadb-server");
    }

    private static JdbcUrl serve(Path program, ServerHome home, String password, Cleanup cleanup) throws IOException {
        Path account = Files.writeString(home.directory().resolve("account.sql"), createAccount(password));
        List<String> command = command(
                program,
                home,
                "--bind-address=" + JdbcUrl.LOOPBACK,
                "--port=" + home.port(),
                "--socket=" + home.directory().resolve("socket"),
                "--tmpdir=" + home.directory(),
                "--init-file=" + account,
                "--skip-name-resolve",
                "--skip-log-bin",
                // Oracle's X protocol would take a fixed port on every interface.
                "--loose-mysqlx=OFF");
        command.addAll(SETTINGS);
        Process server = home.start(command);
        cleanup.add(() -> server.destroyForcibly().waitFor());

        JdbcUrl url = Engine.MYSQL.loopbackUrl(home.port(), password);
        try {
            Startup.awaitLogin(url, server::isAlive);
        } catch (IOException e) {
            throw home.withLog(e);
        }
        return url;
    }

    private static List<String> command(Path program, ServerHome home, String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(program.toString(), "--no-defaults", "--datadir=" + home.data()));
        if (Programs.RUN_BY_ROOT) {
            command.add("--user=root");
        }
        command.addAll(List.of(arguments));
        return command;
    }
}
