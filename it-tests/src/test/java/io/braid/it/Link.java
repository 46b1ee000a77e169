package io.braid.it;

import io.braid.testkit.JdbcUrl;
import io.braid.testkit.Relay;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;

/** A database behind a relay that counts round trips. */
public record Link(Database database, Relay relay) implements AutoCloseable {
    private static final int TRIES = 3;

    /** Some work on a connection. */
    public interface Work {
        void run() throws SQLException;
    }

    public static Link to(Database database, Duration roundTrip) throws IOException {
        JdbcUrl url = JdbcUrl.parse(database.url());
        Relay relay = Relay.to(url, roundTrip, 1 << 20);
        return new Link(database.at(url.through(relay)), relay);
    }

    public long roundTrips(Work work) throws SQLException {
        long before = relay.roundTrips();
        work.run();
        return relay.roundTrips() - before;
    }

    /** The least of a few runs after the first, as what Braid remembers also expires. */
    public long roundTripsAgain(Work work) throws SQLException {
        work.run();
        long least = Long.MAX_VALUE;
        for (int i = 0; i < TRIES; i++) {
            least = Math.min(least, roundTrips(work));
        }
        return least;
    }

    @Override
    public void close() throws SQLException, IOException {
        try (relay) {
            database.close();
        }
    }
}
