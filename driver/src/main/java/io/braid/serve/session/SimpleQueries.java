package io.braid.serve.session;

import io.braid.rewriter.sql.syntax.ClientCommand;
import io.braid.rewriter.sql.syntax.Scripts;
import io.braid.serve.backend.Backend;
import io.braid.serve.backend.Reply;
import io.braid.serve.wire.Diagnostic;
import io.braid.serve.wire.Message;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Relays a simple query whole, or else runs its statements one by one, as a batch. */
record SimpleQueries(Backend backend, Batch batch, StatementReader reader, Portals portals, Executions executions) {
    void run(Message message) throws IOException {
        String text = message.fields().string();
        List<StatementReader.Part> parts = reader.parts(text);
        List<ClientCommand> commands =
                parts.stream().map(StatementReader.Part::command).toList();
        // Bytes that are no UTF-8 could not be sent again, and no part may wait for the client's rows.
        boolean staysWhole = !StatementReader.isText(text) || commands.contains(ClientCommand.Simple.COPY);
        if (staysWhole) {
            batch.commit();
        }
        boolean isDivided = parts.size() > 1
                && !staysWhole
                && (batch.ownsTransaction()
                        || commands.stream().anyMatch(command -> portals.fetchedBy(command) != null)
                        || reader.isWorthDividing(parts));
        if (isDivided) {
            for (int i = 0; i < parts.size() && !batch.hasFailed(); i++) {
                if (Batch.controlsTransaction(commands.get(i)) || batch.interrupt(true)) {
                    String part = Scripts.withComments(parts.get(i).statement());
                    Optional<Portal> left = offer(part, reader.parts(part));
                    if (left.isPresent()) {
                        relayPart(left.get(), Reply.partial().worded(Diagnostic::withoutPosition));
                    }
                }
            }
            batch.end();
            return;
        }
        Portal left = offer(text, parts).orElse(null);
        if (left != null && !batch.ownsTransaction()) {
            ClientStatement statement = left.statement();
            Reply reply = executions.follow(left, statement.reply(Reply.relayed()));
            if (parts.size() > 1) {
                List<Runnable> drops =
                        commands.stream().map(executions::dropping).toList();
                reply.then(ended -> drops.stream().limit(ended.completed()).forEach(Runnable::run));
            }
            backend.send(
                    statement.isChanged() ? Message.query(statement.forServer().whole()) : message, reply);
            batch.noteSynced();
            if (commands.contains(ClientCommand.Simple.COPY)) {
                backend.awaitReplies();
            }
            return;
        }
        if (left != null) {
            relayPart(left, left.statement().reply(Reply.partial()));
        }
        batch.end();
    }

    /** Gives the portal of a simple query, unless the client has been answered. */
    private Optional<Portal> offer(String text, List<StatementReader.Part> parts) throws IOException {
        Optional<Portal> portal =
                reader.read(text, parts, false).map(statement -> new Portal(statement, backend.transaction()));
        return portal.isEmpty() || executions.answers(portal.get(), Long.MAX_VALUE, true) ? Optional.empty() : portal;
    }

    private void relayPart(Portal portal, Reply reply) throws IOException {
        if (batch.handOver(portal.statement().command(), reply)) {
            backend.send(Message.query(portal.statement().forServer().whole()), executions.follow(portal, reply));
            batch.interrupt(false);
        }
    }
}
