package io.braid.bench.suite;

import io.braid.testkit.JdbcUrl;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** A Trino server on a loopback port, with PostgreSQL as the catalog {@code pg} and MySQL as {@code my}. */
record Trino(Process process, JdbcUrl url, Path drivers) implements AutoCloseable {
    private static final Duration STARTUP = Duration.ofMinutes(3);

    static Trino start(JdbcUrl postgres, JdbcUrl mysql) throws IOException, InterruptedException {
        Path programs = PeerPrograms.install("trino");
        Path home = Path.of("bench/target/trino");
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Files.createDirectories(home.resolve("etc/catalog"));
        Files.writeString(home.resolve("etc/config.properties"), """
                coordinator=true
                node-scheduler.include-coordinator=true
                node.environment=bench
                node.bind-ip=127.0.0.1
                node.internal-address=127.0.0.1
                http-server.http.port=%d
                discovery.uri=http://127.0.0.1:%<d
                query.max-memory-per-node=4GB
                """.formatted(port));
        Files.writeString(
                home.resolve("etc/catalog/pg.properties"),
                catalog("postgresql", postgres.withScheme("postgresql"), "PG"));
        Files.writeString(
                home.resolve("etc/catalog/my.properties"),
                catalog("mariadb", mysql.withScheme("mariadb").withDatabase(""), "MY"));
        Path log = home.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(
                        programs.resolve("trino").toString(),
                        "-Xmx7g",
                        "--add-modules=jdk.incubator.vector",
                        "--enable-native-access=ALL-UNNAMED",
                        "-Djdk.attach.allowAttachSelf=true",
                        "-Dconfig=etc/config.properties")
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().putAll(Map.of("PG", postgres.parameter("password"), "MY", mysql.parameter("password")));
        Trino trino = new Trino(
                builder.start(),
                new JdbcUrl("trino", "127.0.0.1", port, "pg", "user=bench"),
                programs.resolveSibling("drivers"));
        for (Instant deadline = Instant.now().plus(STARTUP);
                !Files.readString(log).contains("SERVER STARTED");
                Thread.sleep(500)) {
            if (!trino.process.isAlive() || Instant.now().isAfter(deadline)) {
                trino.close();
                throw new IOException("Trino did not start. See " + log);
            }
        }
        return trino;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private static String catalog(String connector, JdbcUrl url, String passwordVariable) {
        return """
                connector.name=%s
                connection-url=jdbc:%s://%s:%d/%s?allowPublicKeyRetrieval=true
                connection-user=%s
                connection-password=${ENV:%s}
                """.formatted(
                        connector,
                        url.scheme(),
                        url.host(),
                        url.port(),
                        url.database(),
                        url.parameter("user"),
                        passwordVariable);
    }
}
