package io.braid.driver.support;

import java.sql.SQLException;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;

/** Resources that any thread may close, one at a time and newest first, so that none is closed before its users. */
public class Closer implements AutoCloseable {
    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();

    public <T extends AutoCloseable> T add(T resource) {
        resources.push(resource);
        return resource;
    }

    /** Leaves a resource to the caller. */
    public void remove(AutoCloseable resource) {
        resources.remove(resource);
    }

    @Override
    public synchronized void close() throws SQLException {
        Resources.closeAll(
                Stream.generate(resources::poll).takeWhile(Objects::nonNull).toList());
    }
}
