package io.braid.testkit;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for a starting server. An open port is no proof that it is ready; a login is. */
final class Startup {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration PAUSE = Duration.ofMillis(100);

    private Startup() {}

    static void awaitLogin(JdbcUrl url, BooleanSupplier serverIsAlive) throws IOException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            try {
                url.connect().close();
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
