package io.braid.serve.backend;

import io.braid.serve.wire.Diagnostic;
import io.braid.serve.wire.FromServer;
import io.braid.serve.wire.Message;
import io.braid.serve.wire.MessageReader;
import io.braid.serve.wire.MessageWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Reads all that the server sends, whatever the client is doing, and gives each message to the client, the front or the engine. */
final class Downstream {
    static final int BUFFER_BYTES = 32 << 10;

    private final MessageReader server;
    private final MessageWriter client;
    private final ReplyQueue replies;
    private final ServerState state;
    private final MessageWriter engine;
    private volatile boolean isLent;
    private @Nullable Reply current;

    /** {@code toEngine} gets the answers to what the engine has sent. */
    Downstream(
            InputStream fromServer,
            MessageWriter client,
            OutputStream toEngine,
            ReplyQueue replies,
            ServerState state) {
        this.client = client;
        this.engine = new MessageWriter(toEngine, BUFFER_BYTES);
        this.replies = replies;
        this.state = state;
        this.server = new MessageReader(fromServer, BUFFER_BYTES, this::flush);
    }

    void noteLent(boolean lent) {
        isLent = lent;
    }

    /** Deals with all that has arrived. False once the server has closed the connection. */
    boolean step() throws IOException {
        do {
            if (!server.next()) {
                return false;
            }
            Reply reply = current == null ? replies.first() : current;
            current = reply;
            switch (server.type()) {
                case FromServer.NOTIFICATION -> server.copyTo(client);
                case FromServer.PARAMETER_STATUS -> client.send(state.note(server.read()));
                case FromServer.ERROR -> fail(reply, Diagnostic.read(server.read()));
                default -> {
                    if (reply != null) {
                        answer(reply);
                    } else if (isLent) {
                        toEngine();
                    } else {
                        server.copyTo(client);
                    }
                }
            }
        } while (server.hasMore());
        return true;
    }

    private void answer(Reply reply) throws IOException {
        char type = server.type();
        switch (type) {
            case FromServer.DATA_ROW, FromServer.COPY_DATA -> {
                boolean hasRoom = reply.noteRow(server.length());
                pass(reply.passesResults(), hasRoom ? reply : null);
            }
            case FromServer.NOTICE -> pass(reply.passesNotices(), null);
            case FromServer.READY -> {
                Message ready = state.note(server.read());
                if (reply.passesReady()) {
                    endBatch();
                }
                end(reply, ready, reply.passesReady());
            }
            case FromServer.COPY_IN -> {
                replies.noteCopyingIn(true);
                pass(true, null);
            }
            case FromServer.COMMAND_COMPLETE -> {
                Message complete = server.read();
                reply.noteTag(complete.body());
                if (reply.endsWithReady()) {
                    give(reply, complete, reply.passesResults());
                } else {
                    end(reply, complete, reply.passesResults());
                }
            }
            default -> {
                if (isLast(type, reply)) {
                    end(reply, server.read(), reply.passesResults());
                } else {
                    pass(reply.passesResults(), reply);
                }
            }
        }
    }

    /** For when the client is told that the server is ready. */
    void endBatch() {
        state.noteFailed(false);
        if (!state.isInTransaction()) {
            replies.noteTransactionEnd();
        }
    }

    private static boolean isLast(char type, Reply reply) {
        return switch (type) {
            case FromServer.PARSE_COMPLETE,
                    FromServer.BIND_COMPLETE,
                    FromServer.CLOSE_COMPLETE,
                    FromServer.PORTAL_SUSPENDED,
                    FromServer.NO_DATA -> true;
            case FromServer.ROW_DESCRIPTION, FromServer.EMPTY_QUERY -> !reply.endsWithReady();
            default -> false;
        };
    }

    private void fail(@Nullable Reply reply, Diagnostic error) throws IOException {
        replies.noteCopyingIn(false);
        if (reply == null || error.isFatal()) {
            (isLent && !error.isFatal() ? engine : client).send(error.message());
            return;
        }
        if (reply.passesErrors()) {
            state.noteFailed(true);
        }
        Message message = reply.noteError(error).message();
        if (reply.endsWithReady()) {
            give(reply, message, reply.passesErrors());
        } else {
            end(reply, message, reply.passesErrors());
        }
    }

    private void toEngine() throws IOException {
        if (server.type() == FromServer.READY || server.type() == FromServer.COMMAND_COMPLETE) {
            engine.send(state.note(server.read()));
        } else {
            server.copyTo(engine);
        }
    }

    private void pass(boolean toClient, @Nullable Reply keeper) throws IOException {
        if (toClient) {
            server.copyTo(client);
        } else if (keeper != null) {
            keeper.keep(server.read());
        } else {
            server.skip();
        }
    }

    private void give(Reply reply, Message message, boolean toClient) throws IOException {
        if (toClient) {
            client.send(message);
        } else {
            reply.keep(message);
        }
    }

    private void end(Reply reply, Message last, boolean toClient) throws IOException {
        if (!toClient) {
            reply.keep(last);
        }
        reply.end(false, replies.transaction());
        if (toClient) {
            client.send(last);
        }
        current = replies.removeFirst();
    }

    private void flush() throws IOException {
        if (isLent) {
            engine.flush();
        }
        client.flush();
    }
}
