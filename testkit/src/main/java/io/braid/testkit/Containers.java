package io.braid.testkit;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.images.builder.Transferable;

/** Runs a server in Docker, with the settings of a local one. */
final class Containers {
    // The versions that the cases' expected rows come from.
    private static final String POSTGRES_IMAGE = "postgres:15";
    private static final String MYSQL_IMAGE = "mariadb:10.11";

    private Containers() {}

    static JdbcUrl start(Engine engine, String password, Cleanup cleanup) throws IOException {
        GenericContainer<?> container = switch (engine) {
            case POSTGRES -> postgres(password);
            case MYSQL -> mysql(password);
        };
        cleanup.add(container);
        container.start();
        JdbcUrl url = engine.loopbackUrl(container.getFirstMappedPort(), password);
        Startup.awaitLogin(url, container::isRunning);
        return url;
    }

    private static GenericContainer<?> postgres(String password) {
        return onLoopback(POSTGRES_IMAGE, 5432)
                .withEnv("POSTGRES_USER", Engine.USER)
                .withEnv("POSTGRES_PASSWORD", password)
                .withEnv("POSTGRES_INITDB_ARGS", "--encoding=UTF8 --locale=C.UTF-8")
                .withSharedMemorySize(256L << 20)
                .withCommand(LocalPostgres.SETTINGS.stream()
                        .flatMap(setting -> Stream.of("-c", setting))
                        .toArray(String[]::new));
    }

    private static GenericContainer<?> mysql(String password) {
        return onLoopback(MYSQL_IMAGE, 3306)
                .withEnv("MARIADB_RANDOM_ROOT_PASSWORD", "yes")
                .withCopyToContainer(
                        Transferable.of(LocalMysql.createAccount(password)), "/docker-entrypoint-initdb.d/account.sql")
                .withCommand(LocalMysql.SETTINGS.toArray(String[]::new));
    }

    private static GenericContainer<?> onLoopback(String image, int port) {
        GenericContainer<?> container = new GenericContainer<>(image);
        container.addExposedPort(port);
        container.setPortBindings(List.of(JdbcUrl.LOOPBACK + "::" + port));
        return container;
    }
}
