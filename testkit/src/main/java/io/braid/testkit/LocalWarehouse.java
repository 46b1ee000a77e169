package io.braid.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;

/** An engine of the matrix, on a loopback port. {@code testkit/install-server} has its programs and its driver. */
public final class LocalWarehouse implements AutoCloseable {
    private final Cleanup cleanup = new Cleanup();
    private final JdbcUrl url;

    /** {@code programs} is the directory that {@code install-server} prints for this name. */
    public LocalWarehouse(String name, Path programs) throws IOException, SQLException {
        this.url = switch (name) {
            case "redshift" -> redshift();
            case "spark" -> spark(programs, ServerHome.create(name, cleanup));
            case "trino" -> trino(programs, ServerHome.create(name, cleanup));
            case "firebird" -> firebird(programs, ServerHome.create(name, cleanup));
            default -> throw new IllegalArgumentException("There is no warehouse called " + name);
        };
    }

    /** For the vendor's own driver, with the login in it. */
    public JdbcUrl url() {
        return url;
    }

    @Override
    public void close() {
        cleanup.run();
    }

    /** Only the driver is Redshift's. */
    private JdbcUrl redshift() throws IOException, SQLException {
        Server postgres = Engine.POSTGRES.localServer();
        cleanup.add(postgres);
        try (Connection connection = postgres.url().connect();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE svv_external_schemas (schemaname text)");
            // The driver has no SCRAM.
            statement.execute("SET password_encryption = md5");
            statement.execute(
                    "ALTER ROLE CURRENT_USER PASSWORD '" + postgres.url().parameter("password") + "'");
            statement.execute("""
                    DO $$ BEGIN
                        EXECUTE format('COPY (SELECT %L) TO %L', 'host all all samehost md5', current_setting('hba_file'));
                    END $$""");
        }
        postgres.restart();
        return postgres.url()
                .withScheme("redshift")
                .withParameter("ssl", "false")
                .withParameter("socketFactory", RedshiftSockets.class.getName());
    }

    /** In binary mode, as the server takes no address to bind in HTTP mode. */
    private JdbcUrl spark(Path programs, ServerHome home) throws IOException {
        return serve(
                home,
                new JdbcUrl("hive2", JdbcUrl.LOOPBACK, home.port(), "default", ""),
                programs.resolve("spark-submit").toString(),
                "--class=org.apache.spark.sql.hive.thriftserver.HiveThriftServer2",
                "--master=local[2]",
                "--conf=spark.ui.enabled=false",
                "--conf=spark.local.dir=" + home.data(),
                "--conf=spark.sql.shuffle.partitions=2",
                "--conf=spark.sql.session.timeZone=America/New_York",
                "--conf=spark.hive.exec.scratchdir=" + home.directory().resolve("scratch"),
                "--driver-java-options=-Djava.io.tmpdir=" + home.directory(),
                "spark-internal",
                "--hiveconf",
                "hive.server2.thrift.bind.host=" + JdbcUrl.LOOPBACK,
                "--hiveconf",
                "hive.server2.thrift.port=" + home.port());
    }

    private JdbcUrl trino(Path programs, ServerHome home) throws IOException {
        Path etc = home.directory().resolve("etc");
        Files.createDirectories(etc.resolve("catalog"));
        // While it waits for dynamic filters, a self-join on a small machine can hang.
        Files.writeString(
                etc.resolve("catalog/memory.properties"),
                "connector.name=memory\nmemory.enable-lazy-dynamic-filtering=false\n");
        Files.writeString(etc.resolve("config.properties"), """
                node.environment=test
                node.bind-ip=%s
                node.internal-address=%<s
                discovery.uri=http://%<s:%d
                http-server.http.port=%<d
                """.formatted(JdbcUrl.LOOPBACK, home.port()));
        return serve(
                home,
                new JdbcUrl("trino", JdbcUrl.LOOPBACK, home.port(), "memory/default", "user=" + Engine.USER),
                programs.resolve("trino").toString(),
                "-Xmx2g",
                "--add-modules=jdk.incubator.vector",
                "--enable-native-access=ALL-UNNAMED",
                "-Djdk.attach.allowAttachSelf=true",
                "-Dconfig=etc/config.properties");
    }

    private JdbcUrl firebird(Path programs, ServerHome home) throws IOException {
        Path directory = home.directory();
        // It refuses a plug-in that is reached by a link.
        for (String shared : List.of("plugins", "intl", "firebird.msg")) {
            home.run(List.of("cp", "-RL", programs + "/../usr/libraries/firebird/3.0/" + shared, "."));
        }
        Files.writeString(directory.resolve("databases.conf"), "braid = " + home.data() + "\n");
        Files.writeString(
                directory.resolve("firebird.conf"), """
                RemoteBindAddress = %s
                RemoteServicePort = %d
                SecurityDatabase = %s
                DatabaseAccess = None
                """.formatted(JdbcUrl.LOOPBACK, home.port(), home.data()));
        String password = UUID.randomUUID().toString();
        Files.writeString(directory.resolve("setup.sql"), """
                CREATE DATABASE 'braid' DEFAULT CHARACTER SET UTF8;
                CREATE USER sysdba PASSWORD '%s';
                COMMIT;
                """.formatted(password));
        home.run(List.of(programs.resolve("isql").toString(), "-bail", "-user", "sysdba", "-input", "setup.sql"));
        return serve(
                home,
                new JdbcUrl("firebird", JdbcUrl.LOOPBACK, home.port(), "braid", "user=sysdba&encoding=UTF8")
                        .withParameter("password", password),
                programs.resolve("firebird").toString());
    }

    private JdbcUrl serve(ServerHome home, JdbcUrl server, String... command) throws IOException {
        Process process = home.start(List.of(command));
        cleanup.add(() -> process.destroyForcibly().waitFor());
        home.awaitLogin(
                server, process, server.text().startsWith("jdbc:trino") ? new String[] {"SHOW TABLES"} : new String[0]);
        return server;
    }
}
