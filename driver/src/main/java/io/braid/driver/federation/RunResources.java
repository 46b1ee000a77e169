package io.braid.driver.federation;

import io.braid.driver.engine.Execution;
import io.braid.driver.engine.Output;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.support.Resources;
import io.braid.rewriter.Planner;
import io.braid.rewriter.query.Request;
import java.sql.SQLException;
import java.util.Deque;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The resources of one run across databases. Any thread may close them, one at a time and newest first, so that none is closed before its users. */
final class RunResources implements AutoCloseable {
    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();
    private volatile @Nullable Execution atServer;
    private volatile OptionalLong computedRows = OptionalLong.empty();

    <T extends AutoCloseable> T add(T resource) {
        resources.push(resource);
        return resource;
    }

    /** Starts the run at the one server that gives the result. */
    Output start(CatalogSession source, Planner.Candidate candidate, Request request, RemoteQuery.Bindings bindings)
            throws SQLException {
        Execution execution = add(source.execution(candidate, request, bindings));
        atServer = execution;
        return execution.startOrForward();
    }

    /** Null if no one server gives the result. */
    @Nullable
    Execution atServer() {
        return atServer;
    }

    /** Gives that run up, as if it had never started. */
    void closeAtServer() throws SQLException {
        try (Execution execution = atServer) {
            atServer = null;
            resources.remove(execution);
        }
    }

    /** The rows of the result, if the local engine has computed it. */
    OptionalLong computedRows() {
        return computedRows;
    }

    void noteComputed(long rows) {
        computedRows = OptionalLong.of(rows);
    }

    @Override
    public synchronized void close() throws SQLException {
        Resources.closeAll(
                Stream.generate(resources::poll).takeWhile(Objects::nonNull).toList());
    }
}
