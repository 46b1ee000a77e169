package io.braid.serve.session;

import static java.util.Objects.requireNonNull;

import io.braid.driver.config.Config;
import io.braid.driver.engine.RelayedRun;
import io.braid.driver.engine.Router;
import io.braid.driver.engine.Session;
import io.braid.driver.federation.OtherCatalogs;
import io.braid.driver.history.History;
import io.braid.driver.jdbc.BraidConnection;
import io.braid.driver.spi.RemoteQuery;
import io.braid.rewriter.Planner;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.ClientCommand;
import io.braid.serve.backend.Backend;
import io.braid.serve.backend.Reply;
import io.braid.serve.backend.ServerState;
import io.braid.serve.backend.SharedConnection;
import io.braid.serve.wire.Diagnostic;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.jdbc.PgConnection;

/** The driver's engine, on one client's session. */
final class Engine implements AutoCloseable {
    private final SharedConnection shared;
    private final ServerState state;
    private final BraidConnection braid;
    private final Config config;
    private final String database;

    Engine(Backend backend, Config config, String user, String database) throws IOException, SQLException {
        this.shared = new SharedConnection(backend, user, database);
        this.state = backend.state();
        this.config = config;
        this.database = database;
        try (SharedConnection.Loan loan = shared.lend()) {
            this.braid = new BraidConnection(Session.open(shared.connection(), config, null), config);
        }
    }

    boolean isEnabled() {
        return config.enabled();
    }

    String database() {
        return database;
    }

    /** The same for all clients that log in alike. */
    String login() {
        return config.factory().identity();
    }

    Session session() {
        return braid.session();
    }

    Router router() {
        return braid.router();
    }

    OtherCatalogs catalogs() {
        return braid.catalogs();
    }

    History history() {
        return braid.history();
    }

    PgConnection connection() {
        return shared.connection();
    }

    SharedConnection.Loan lend() throws SQLException {
        return shared.lend();
    }

    void catchUp() throws SQLException {
        shared.catchUp();
    }

    /** False on the fast path. */
    boolean mayTake(ClientStatement statement) {
        return switch (statement.handling()) {
            case RELAYED -> false;
            case ONLY_BY_BRAID -> true;
            case PLANNED ->
                state.whyOnlyRelayed() == null
                        && (statement.listing() != null || !router().mayRelay(requireNonNull(statement.candidate())));
        };
    }

    /** The connection must be lent. */
    Sql standIn(Query query) throws SQLException {
        router().admitFederated(query);
        RemoteQuery.Bindings unset = BoundValues.unset(query.parameterCount());
        return session()
                .exclusively(() -> catalogs()
                        .federate(session(), query, Request.ORDINARY, unset, 0)
                        .standIn());
    }

    /** Has the history and the planner follow a statement that is relayed. {@code planned} is its run, if it has been planned. */
    void follow(ClientStatement statement, @Nullable RelayedRun planned, Reply reply) {
        Planner.Candidate candidate = statement.candidate();
        if (statement.command() == ClientCommand.Simple.END) {
            session().marks().noteTransactionEnd();
        }
        if (candidate == null) {
            return;
        }
        if (!candidate.read()) {
            session().marks().note(candidate.query().statement());
        }
        RelayedRun run = planned != null ? planned : RelayedRun.unplanned(session(), history(), candidate);
        reply.then(ended -> {
            Diagnostic error = ended.error();
            if (ended.succeeded()) {
                run.end(ended.rows(), ended.bytes());
            } else {
                // The server gives no error for a request that it skips.
                run.fail(new SQLException("It has failed.", error == null ? null : error.state()));
            }
        });
    }

    @Override
    public void close() throws SQLException {
        shared.detach();
        braid.close();
    }
}
