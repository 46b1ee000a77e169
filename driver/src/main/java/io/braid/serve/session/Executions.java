package io.braid.serve.session;

import io.braid.driver.engine.Effect;
import io.braid.rewriter.Planner;
import io.braid.rewriter.sql.syntax.ClientCommand;
import io.braid.serve.backend.Backend;
import io.braid.serve.backend.Reply;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;

/** Decides who runs each of a client's portals, and keeps track of what those do that the server runs. */
final class Executions {
    private final Backend backend;
    private final Engine engine;
    private final Batch batch;
    private final PreparedStatements statements;
    private final Portals portals;
    private final Takeover takeover;
    private long executed;
    private long answered;

    Executions(
            Backend backend,
            Engine engine,
            Batch batch,
            PreparedStatements statements,
            Portals portals,
            Takeover takeover) {
        this.backend = backend;
        this.engine = engine;
        this.batch = batch;
        this.statements = statements;
        this.portals = portals;
        this.takeover = takeover;
    }

    long executed() {
        return executed;
    }

    /** The statements that Braid has run. */
    long answered() {
        return answered;
    }

    /** Whether the front has answered for a portal. If not, the server has the portal, and is to run it. */
    boolean answers(Portal portal, long most, boolean isLast) throws IOException {
        ClientStatement statement = portal.statement();
        if (portal.isAnswered() || portal.rows() != null) {
            takeover.resume(portal, most, isLast);
            return true;
        }
        if (portal.isStarted()) {
            return false;
        }
        executed++;
        Portal cursor = portals.fetchedBy(statement.command());
        if (cursor != null) {
            takeover.fetch(portal, cursor, most, isLast);
            portal.noteAnswered();
            return true;
        }
        boolean hasAnswered;
        if (engine.mayTake(statement) && mayInterrupt(portal)) {
            portal.restore(backend, false);
            hasAnswered = takeover.start(portal, most, isLast);
            answered += hasAnswered && !batch.hasFailed() ? 1 : 0;
        } else if (mayWaitForReaders(statement)) {
            hasAnswered = !takeover.makeWay(isLast);
        } else {
            return false;
        }
        if (hasAnswered) {
            portal.noteAnswered();
        } else {
            portal.restore(backend, !backend.state().isInTransaction());
            if (portal.binding() != null) {
                batch.noteSent();
            }
            backend.client().flush();
        }
        return hasAnswered;
    }

    /** For a statement that is about to be relayed. */
    Reply follow(Portal portal, Reply reply) {
        if (portal.isStarted()) {
            return reply;
        }
        ClientCommand command = portal.statement().command();
        engine.follow(portal.statement(), portal.planned(), reply);
        return command == ClientCommand.Simple.OTHER ? reply : reply.onSuccess(dropping(command));
    }

    /** What to do once the server has run a command that takes a name from a portal or a statement. */
    Runnable dropping(ClientCommand command) {
        if (command == ClientCommand.Simple.END || command == ClientCommand.Simple.CHAIN) {
            return portals.closeUnheld();
        }
        if (command instanceof ClientCommand.Deallocate deallocate) {
            return statements.dropping(deallocate.name());
        }
        if (command instanceof ClientCommand.Close close) {
            return portals.dropping(close.name());
        }
        if (command instanceof ClientCommand.Declare cursor) {
            return portals.dropping(cursor.name());
        }
        List<Runnable> all = command == ClientCommand.Simple.DISCARD
                ? List.of(statements.dropping(null), portals.dropping(null))
                : List.of();
        return () -> all.forEach(Runnable::run);
    }

    /** Planning costs the server its unnamed portal, and this one too unless it can be bound again. */
    private boolean mayInterrupt(Portal portal) throws ProtocolException {
        Portal.Binding binding = portal.binding();
        Portal unnamed = portals.get("");
        return portal.statement().handling() == ClientStatement.Handling.ONLY_BY_BRAID
                || ((unnamed == null || !unnamed.mayBeSuspendedAtServer())
                        && (binding == null
                                || binding.prepared()
                                        .equals(statements.get(portal.bind().statement()))));
    }

    private boolean mayWaitForReaders(ClientStatement statement) {
        Planner.Candidate candidate = statement.candidate();
        return engine.session().hasOpenResults()
                && statement.command() == ClientCommand.Simple.OTHER
                && (candidate == null || Effect.of(candidate) == Effect.ANY);
    }
}
