package io.braid.serve.session;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.driver.config.Config;
import io.braid.rewriter.query.Oversized;
import io.braid.rewriter.sql.syntax.ClientCommand;
import io.braid.serve.backend.Backend;
import io.braid.serve.backend.Reply;
import io.braid.serve.wire.Fields;
import io.braid.serve.wire.FromClient;
import io.braid.serve.wire.Message;
import io.braid.serve.wire.MessageReader;
import io.braid.serve.wire.Parse;
import io.braid.serve.wire.Startup;
import io.braid.serve.wire.Target;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Reads one client's requests, and relays each as it is unless Braid is to run it. Even then the server prepares, binds and describes the statement,
 * and only its execution is taken over.
 */
public final class Conversation implements AutoCloseable {
    private static final int BUFFER_BYTES = 8 << 10;

    private final Backend backend;
    private final Engine engine;
    private final Batch batch;
    private final Turns turns;
    private final MessageReader in;
    private final StatementReader reader;
    private final PreparedStatements statements = new PreparedStatements();
    private final Portals portals;
    private final Takeover takeover;
    private final Executions executions;
    private final SimpleQueries queries;

    private boolean hasLeft;
    private volatile boolean isBetweenBatches = true;

    @GuardedBy("this")
    private boolean isStopped;

    /** The server's replies must already be being relayed. */
    public Conversation(Backend backend, InputStream client, Config config, String user, String database)
            throws IOException, SQLException {
        this.backend = backend;
        this.engine = new Engine(backend, config, user, database);
        this.batch = new Batch(backend);
        this.turns = new Turns(backend, engine, batch, client);
        this.in = new MessageReader(turns.requests(), BUFFER_BYTES, backend::flush);
        this.reader = new StatementReader(engine, batch, backend.state());
        this.portals = new Portals(backend);
        this.takeover = new Takeover(backend, engine, batch, turns, portals, reader);
        this.executions = new Executions(backend, engine, batch, statements, portals, takeover);
        this.queries = new SimpleQueries(backend, batch, reader, portals, executions);
    }

    /** Deals with all the requests that have arrived. False once the client has gone. */
    public boolean step() throws IOException {
        do {
            if (!in.next() || !takeRequest()) {
                return false;
            }
            char type = in.type();
            if (type == FromClient.TERMINATE) {
                backend.pass(in, null);
                backend.flush();
                hasLeft = true;
                return false;
            }
            if (backend.isCopyingIn()) {
                copyIn(type);
            } else if (batch.hasFailed() && type != FromClient.SYNC) {
                in.skip();
            } else {
                dispatch(type);
            }
            isBetweenBatches = !batch.isUnderWay();
        } while (in.hasMore());
        return true;
    }

    /** Whether the client has said goodbye, and has not just gone. */
    public boolean hasLeft() {
        return hasLeft;
    }

    /** Any thread may call it. */
    public void cancel() {
        turns.cancel();
    }

    /** Has it take no more requests, unless one is under way. Any thread may call it. */
    public synchronized boolean stopIfIdle() {
        isStopped |= isBetweenBatches && backend.owesNothing();
        return isStopped;
    }

    public long executed() {
        return executions.executed();
    }

    /** The statements that Braid has run. */
    public long answered() {
        return executions.answered();
    }

    @Override
    public void close() throws SQLException {
        portals.closeAll();
        engine.close();
    }

    private synchronized boolean takeRequest() {
        if (isBetweenBatches) {
            turns.noteNewBatch();
        }
        isBetweenBatches = false;
        return !isStopped;
    }

    private void dispatch(char type) throws IOException {
        // A longer request is relayed unread, in constant memory.
        boolean isRead = in.length() <= Oversized.MAX_LENGTH;
        switch (type) {
            case FromClient.QUERY -> {
                // After an error in the requests before it, the server would skip it.
                if (batch.isUnderWay() && !batch.interrupt(false)) {
                    in.skip();
                    return;
                }
                statements.remove("");
                portals.remove("");
                backend.dropUnnamed();
                if (isRead) {
                    queries.run(in.read());
                } else {
                    passAlone();
                }
                afterBatch();
            }
            case FromClient.FUNCTION_CALL -> passAlone();
            case FromClient.SYNC -> {
                in.skip();
                batch.end();
                afterBatch();
            }
            case FromClient.PARSE, FromClient.BIND -> {
                if (!isRead) {
                    passUnread(type);
                } else if (type == FromClient.PARSE) {
                    parse(in.read());
                } else {
                    bind(in.read());
                }
            }
            case FromClient.DESCRIBE -> describe(small());
            case FromClient.EXECUTE -> execute(small());
            case FromClient.CLOSE -> close(small());
            // The server ignores what is left of a COPY that has failed.
            case FromClient.FLUSH, FromClient.COPY_DATA, FromClient.COPY_DONE, FromClient.COPY_FAIL ->
                backend.pass(in, null);
            default -> throw new ProtocolException("There is no request of the type " + (int) type + ".");
        }
    }

    private Message small() throws IOException {
        if (in.length() > Startup.LONGEST) {
            throw new ProtocolException("A request that holds only a name has over " + Startup.LONGEST + " bytes.");
        }
        return in.read();
    }

    /** A Sync that the server ignores would leave a reply owed for ever. */
    private void copyIn(char type) throws IOException {
        if (type == FromClient.SYNC) {
            in.skip();
            return;
        }
        boolean isEnd = type == FromClient.COPY_DONE || type == FromClient.COPY_FAIL;
        if (isEnd) {
            backend.noteCopyEnd();
        }
        backend.pass(in, null);
        if (isEnd) {
            awaitCopy();
        }
    }

    /** Until it has answered, it is not known whether the server will take the next requests for those of a {@code COPY}. */
    private void awaitCopy() throws IOException {
        backend.send(Message.FLUSH);
        backend.awaitReplies();
    }

    /** For a request that is a batch by itself. */
    private void passAlone() throws IOException {
        batch.commit();
        backend.pass(in, Reply.relayed());
        batch.noteSynced();
    }

    private void passUnread(char type) throws IOException {
        Fields fields = in.beginning().fields();
        String name = fields.string();
        if (type == FromClient.PARSE) {
            statements.remove(name);
        } else {
            portals.remove(name);
            restore(statements.get(fields.string()));
            batch.notePortals(1);
        }
        backend.pass(in, Reply.relayed());
        batch.noteSent();
    }

    private void afterBatch() throws IOException {
        if (portals.haveRows()) {
            backend.awaitReplies();
            portals.sweep();
        }
    }

    private void parse(Message message) throws IOException {
        Parse request = Parse.read(message);
        if (statements.isTaken(request.name()) && !batch.interrupt(false)) {
            return;
        }
        ClientStatement statement =
                reader.read(request.sql(), reader.parts(request.sql()), true).orElse(null);
        if (statement == null) {
            return;
        }
        Message sent = statement.isChanged()
                ? new Parse(request.name(), statement.forServer().whole(), request.types()).message()
                : message;
        Reply reply = statement.reply(Reply.relayed());
        if (!statements.isTaken(request.name())) {
            statements.put(request.name(), new Prepared(statement, request, sent, reply, backend.unnamedGeneration()));
        }
        backend.send(sent, reply);
        batch.noteSent();
    }

    private void bind(Message message) throws IOException {
        Fields fields = message.fields();
        String name = fields.string();
        Prepared prepared = statements.get(fields.string());
        if (!name.isEmpty() && portals.get(name) != null) {
            if (!batch.interrupt(false)) {
                return;
            }
            if (portals.get(name) != null && backend.state().isInTransaction()) {
                // The server will refuse it, unless it has dropped the other unseen.
                Runnable drop = portals.dropping(name);
                restore(prepared);
                backend.send(message, Reply.relayed().onSuccess(drop));
                batch.noteSent();
                return;
            }
        }
        restore(prepared);
        Reply reply = backend.send(message, Reply.relayed());
        batch.noteSent();
        batch.notePortals(1);
        if (prepared == null) {
            portals.remove(name);
        } else {
            portals.put(
                    name, new Portal(new Portal.Binding(name, prepared, message, reply), backend.unnamedGeneration()));
        }
    }

    private void describe(Message message) throws IOException {
        Target target = Target.read(message);
        Portal portal = target.isPortal() ? portals.get(target.name()) : null;
        Portal.OpenRows rows = portal == null ? null : portal.rows();
        if (portal != null && rows != null && !rows.columns().isEmpty()) {
            takeover.describe(portal, rows);
            return;
        }
        if (portal != null) {
            portal.restore(backend, false);
        } else if (!target.isPortal()) {
            restore(statements.get(target.name()));
        }
        backend.send(message, Reply.relayed());
        batch.noteSent();
    }

    private void execute(Message message) throws IOException {
        Fields fields = message.fields();
        Portal portal = portals.get(fields.string());
        int limit = fields.int32();
        batch.notePortals(-1);
        Reply reply = Reply.relayed();
        ClientCommand command =
                portal == null ? ClientCommand.Simple.OTHER : portal.statement().command();
        if (portal != null) {
            boolean isLast = in.isFollowedBy(FromClient.SYNC);
            if (executions.answers(portal, limit > 0 ? limit : Long.MAX_VALUE, isLast)) {
                if (!isLast) {
                    backend.client().flush();
                }
                return;
            }
            if (!batch.handOver(command, reply)) {
                return;
            }
            portal.restore(backend, false);
            executions.follow(portal, portal.statement().reply(reply));
            portal.noteStarted(limit > 0);
        }
        backend.send(message, reply);
        batch.noteExecuted(command);
        if (command == ClientCommand.Simple.COPY) {
            awaitCopy();
        }
    }

    private void close(Message message) throws IOException {
        Target target = Target.read(message);
        Runnable drop = target.isPortal() ? portals.dropping(target.name()) : statements.dropping(target.name());
        backend.send(message, Reply.relayed().onSuccess(drop));
        batch.noteSent();
    }

    private void restore(@Nullable Prepared prepared) throws IOException {
        if (prepared != null) {
            prepared.restore(backend);
        }
    }
}
