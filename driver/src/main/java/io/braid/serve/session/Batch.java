package io.braid.serve.session;

import io.braid.rewriter.sql.syntax.ClientCommand;
import io.braid.serve.backend.Backend;
import io.braid.serve.backend.Reply;
import io.braid.serve.wire.Diagnostic;
import io.braid.serve.wire.Message;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A client's requests up to a Sync, or its simple query. Outside a transaction block they succeed or fail together. The engine's own Syncs would
 * commit them early, so where that could be seen, a block is begun for the batch and committed at its end.
 */
final class Batch {
    private static final Message ABORT =
            Message.query("SELECT CAST('Braid has failed a statement of this transaction' AS integer)");

    private final Backend backend;

    // These four tell what the server has been sent since it last had a Sync.
    private boolean isOpen;
    private boolean hasWork;
    private int idlePortals;
    private Block block = Block.AS_REPORTED;

    private boolean ownsTransaction;
    private @Nullable Reply handedOver;
    private boolean hasFailed;

    private enum Block {
        AS_REPORTED,
        BEGUN,
        ENDED
    }

    Batch(Backend backend) {
        this.backend = backend;
    }

    /** Whether the client has been given an error that the server no longer remembers, so that all is to be skipped up to its Sync. */
    boolean hasFailed() {
        return hasFailed;
    }

    boolean isUnderWay() {
        return isOpen || ownsTransaction || hasFailed;
    }

    boolean ownsTransaction() {
        return ownsTransaction;
    }

    void noteSent() {
        isOpen = true;
    }

    /** Notes a portal that has been bound, or with -1 one that is about to run. */
    void notePortals(int change) {
        idlePortals = Math.max(0, idlePortals + change);
    }

    void noteExecuted(ClientCommand command) {
        isOpen = true;
        hasWork = command != ClientCommand.Simple.END;
        if (command == ClientCommand.Simple.END) {
            block = Block.ENDED;
        } else if (command == ClientCommand.Simple.BEGIN || command == ClientCommand.Simple.CHAIN) {
            block = Block.BEGUN;
        }
    }

    /** Notes a request that the server answers with its state. */
    void noteSynced() {
        isOpen = false;
        hasWork = false;
        idlePortals = 0;
        block = Block.AS_REPORTED;
    }

    /**
     * Waits until the server has answered all that it has been sent, so that the front may use the connection and write to the client. False if the
     * batch has failed.
     *
     * @param goesOn whether later requests are to share a transaction with what the front is about to run
     */
    boolean interrupt(boolean goesOn) throws IOException {
        Reply begun = null;
        if ((goesOn || hasWork || idlePortals > 0) && !ownsTransaction && !isInBlock()) {
            begun = backend.send(Message.query("BEGIN"), Reply.quiet());
        }
        if (isOpen) {
            backend.send(Message.SYNC, Reply.quiet());
        }
        backend.awaitReplies();
        noteSynced();
        ownsTransaction |= begun != null && begun.succeeded();
        hasFailed |= backend.state().hasFailed();
        return !hasFailed;
    }

    /** Leaves the block that the front has begun to a client that begins or ends one. False if the batch has failed. */
    boolean handOver(ClientCommand command, Reply reply) throws IOException {
        if (!ownsTransaction || !controlsTransaction(command)) {
            return true;
        }
        ownsTransaction = !interrupt(false);
        handedOver = ownsTransaction ? null : reply;
        if (command == ClientCommand.Simple.BEGIN) {
            // The server warns that a block is already open.
            reply.withoutNotices();
        }
        return !hasFailed;
    }

    static boolean controlsTransaction(ClientCommand command) {
        return command == ClientCommand.Simple.BEGIN
                || command == ClientCommand.Simple.END
                || command == ClientCommand.Simple.CHAIN;
    }

    /** Gives the client an error, which aborts its transaction as one of the server's does. No reply may be owed. */
    void fail(SQLException failure) throws IOException {
        if (backend.state().isInTransaction() && !backend.state().isAborted()) {
            backend.send(ABORT, Reply.hidden());
            backend.awaitReplies();
        }
        hasFailed = true;
        backend.client().send(Diagnostic.of(failure).message());
        backend.client().flush();
    }

    /** Ends the block that the front has begun. The server rolls one back that has failed. */
    void commit() throws IOException {
        Reply taking = handedOver;
        handedOver = null;
        if (taking != null) {
            interrupt(false);
            ownsTransaction |= taking.failed() && backend.state().isInTransaction();
        }
        if (ownsTransaction) {
            interrupt(false);
            ownsTransaction = false;
            backend.send(Message.query("COMMIT"), Reply.quiet());
            backend.awaitReplies();
        }
    }

    /** Has the client told that the server is ready. */
    void end() throws IOException {
        commit();
        if (isOpen || !backend.owesNothing()) {
            backend.send(Message.SYNC, Reply.relayed());
        } else {
            backend.sayReady();
        }
        noteSynced();
        hasFailed = false;
    }

    private boolean isInBlock() throws IOException {
        if (block != Block.AS_REPORTED) {
            return block == Block.BEGUN;
        }
        backend.awaitState();
        return backend.state().isInTransaction();
    }
}
