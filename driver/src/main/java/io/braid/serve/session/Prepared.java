package io.braid.serve.session;

import io.braid.serve.backend.Backend;
import io.braid.serve.backend.Reply;
import io.braid.serve.wire.Message;
import io.braid.serve.wire.Parse;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that a client has asked the server to prepare. */
final class Prepared {
    private final ClientStatement statement;
    private final List<Integer> types;
    // Only an unnamed one may have to be sent again.
    private final @Nullable Message unnamed;
    private final Reply reply;
    private long generation;
    private Reply restoring;
    private volatile boolean isDropped;
    private volatile @Nullable Prepared replaced;

    /** {@code sent} is what the server is given for the request, in the client's own encoding. */
    Prepared(ClientStatement statement, Parse request, Message sent, Reply reply, long generation) {
        this.statement = statement;
        this.types = request.types();
        this.unnamed = request.name().isEmpty() ? sent : null;
        this.reply = reply;
        this.restoring = reply;
        this.generation = generation;
    }

    ClientStatement statement() {
        return statement;
    }

    List<Integer> types() {
        return types;
    }

    /** As far as the server has answered. */
    boolean isLive() {
        return !isDropped && !reply.failed();
    }

    /** Notes the unnamed statement that this one is to replace, which is forgotten once it has. */
    void noteReplaces(@Nullable Prepared earlier) {
        replaced = earlier == null ? null : earlier.current();
        reply.then(ended -> replaced = ended.succeeded() ? null : replaced);
    }

    /** The statement that has this one's name: itself, unless the server has skipped it after an error. */
    @Nullable
    Prepared current() {
        Prepared found = this;
        while (found != null && found.reply.failed() && found.reply.error() == null) {
            found = found.replaced;
        }
        return found;
    }

    void noteDropped() {
        isDropped = true;
    }

    /** Prepares an unnamed statement again that the server has dropped through the front's doing. */
    void restore(Backend backend) throws IOException {
        if (unnamed != null && (generation != backend.unnamedGeneration() || restoring.failed())) {
            generation = backend.unnamedGeneration();
            restoring = backend.send(unnamed, statement.reply(Reply.quiet()));
        }
    }
}
