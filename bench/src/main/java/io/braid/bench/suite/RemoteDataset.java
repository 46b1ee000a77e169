package io.braid.bench.suite;

import io.braid.bench.data.Dataset;
import io.braid.testkit.Relay;
import java.io.IOException;
import java.time.Duration;

/** A dataset as seen from another region: a 20 ms round trip, and 512 KiB in flight per connection. */
record RemoteDataset(Relay relay, Dataset data) implements AutoCloseable {
    static RemoteDataset to(Dataset near) throws IOException {
        Relay relay = Relay.to(near.url(), Duration.ofMillis(20), 512 * 1024);
        return new RemoteDataset(relay, near.at(near.url().through(relay)));
    }

    @Override
    public void close() throws IOException {
        relay.close();
    }
}
