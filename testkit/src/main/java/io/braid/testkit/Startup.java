package io.braid.testkit;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for a starting server. An open port is no proof that it is ready; a login is, or a query where the driver puts the login off. */
final class Startup {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration PAUSE = Duration.ofMillis(100);

    private Startup() {}

    static void awaitLogin(JdbcUrl url, BooleanSupplier serverIsAlive, String... queries) throws IOException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            try (Connection connection = url.connect();
                    Statement statement = connection.createStatement()) {
                for (String query : queries) {
                    statement.executeQuery(query).next();
                }
                return;
            } catch (SQLException e) {
                if (!serverIsAlive.getAsBoolean() || Instant.now().isAfter(deadline)) {
                    throw new IOException(url + " accepted no login", e);
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }
}
