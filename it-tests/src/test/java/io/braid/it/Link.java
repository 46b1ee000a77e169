package io.braid.it;

import io.braid.testkit.JdbcUrl;
import io.braid.testkit.Relay;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** A database behind a relay that counts round trips. */
public record Link(Database database, Relay relay) implements AutoCloseable {
    private static final int LEARNING_RUNS = 3;

    /** Some work on a connection. */
    public interface Work {
        void run() throws SQLException;
    }

    public static Link to(Database database, Duration roundTrip) throws IOException {
        JdbcUrl url = JdbcUrl.parse(database.url());
        Relay relay = Relay.to(url, roundTrip, 1 << 20);
        return new Link(database.at(url.through(relay)), relay);
    }

    /** A connection that has seen how far the server is, and whose clock then stands still. */
    public Connection braid(String... propertyPairs) throws SQLException {
        TestClock clock = new TestClock();
        clock.start();
        Connection braid = database.braid(clock, propertyPairs);
        clock.advance(Duration.ZERO);
        return braid;
    }

    public long roundTrips(Work work) throws SQLException {
        long before = relay.roundTrips();
        work.run();
        return relay.roundTrips() - before;
    }

    /** Those of a later run, by when Braid has learnt what it will. The connection's {@link TestClock} must stand still. */
    public long roundTripsAgain(Work work) throws SQLException {
        for (int i = 0; i < LEARNING_RUNS; i++) {
            work.run();
        }
        return roundTrips(work);
    }

    @Override
    public void close() throws SQLException, IOException {
        try (relay) {
            database.close();
        }
    }
}
