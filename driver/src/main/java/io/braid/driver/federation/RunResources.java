package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import io.braid.driver.engine.Execution;
import io.braid.driver.engine.Output;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.support.Closer;
import io.braid.rewriter.Planner;
import io.braid.rewriter.query.Request;
import java.sql.SQLException;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The resources of one run across databases, and where its result is. */
final class RunResources extends Closer {

    private volatile @Nullable Execution atServer;
    private volatile OptionalLong computedRows = OptionalLong.empty();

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
            remove(requireNonNull(execution));
        }
    }

    /** The rows of the result, if the local engine has computed it. */
    OptionalLong computedRows() {
        return computedRows;
    }

    void noteComputed(long rows) {
        computedRows = OptionalLong.of(rows);
    }
}
