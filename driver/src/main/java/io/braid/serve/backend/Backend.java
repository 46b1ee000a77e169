package io.braid.serve.backend;

import io.braid.serve.net.Reactor;
import io.braid.serve.wire.FromClient;
import io.braid.serve.wire.Message;
import io.braid.serve.wire.MessageReader;
import io.braid.serve.wire.MessageWriter;
import io.braid.serve.wire.Target;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One client's connection to the server. Only the client's own thread sends on it, unless it is lent to the engine. */
public final class Backend implements Closeable {
    private static final int REQUEST_BUFFER_BYTES = 8 << 10;

    private final Greeting greeting;
    private final MessageWriter server;
    private final MessageWriter client;
    private final ReplyQueue replies = new ReplyQueue();
    private final Pipe toEngine = new Pipe();
    private final Downstream downstream;
    private volatile boolean isLent;
    private volatile boolean hasStaleUnnamed;
    private final AtomicLong unnamedGeneration = new AtomicLong();

    public Backend(Greeting greeting, OutputStream toClient) throws IOException {
        this.greeting = greeting;
        this.server = new MessageWriter(greeting.socket().getOutputStream(), REQUEST_BUFFER_BYTES);
        this.client = new MessageWriter(toClient, Downstream.BUFFER_BYTES);
        this.downstream = new Downstream(greeting.socket().getInputStream(), client, toEngine.sink(), replies, state());
    }

    /** Passes on the server's messages until either side has closed its connection. */
    public CompletableFuture<Void> relayReplies(Reactor reactor) throws IOException {
        return reactor.watch(greeting.plainSocket(), downstream::step);
    }

    /** The front may write here only when no reply is owed, or its messages would overtake the server's. */
    public MessageWriter client() {
        return client;
    }

    public ServerState state() {
        return greeting.state();
    }

    public int processId() {
        return greeting.processId();
    }

    public Reply send(Message request, Reply reply) throws IOException {
        expect(request.type(), reply);
        server.send(request);
        return reply;
    }

    /** For a request that has no reply. */
    public void send(Message request) throws IOException {
        server.send(request);
    }

    /** Passes on the request whose header has been read. The reply is null if it has none. */
    public void pass(MessageReader request, @Nullable Reply reply) throws IOException {
        if (reply != null) {
            expect(request.type(), reply);
        }
        request.copyTo(server);
    }

    public void flush() throws IOException {
        server.flush();
    }

    /** Waits for every reply, or until the server waits for rows. The last request must have been one that the server flushes. */
    public void awaitReplies() throws IOException {
        flush();
        replies.await(reply -> true);
    }

    /** Waits until the {@link #state} is that of the last Sync or query that has been sent. */
    public void awaitState() throws IOException {
        flush();
        replies.await(Reply::endsWithReady);
    }

    public boolean owesNothing() {
        return replies.isSettled();
    }

    /** Tells the client what the server would answer to a Sync. No reply may be owed. */
    public void sayReady() throws IOException {
        downstream.endBatch();
        client.send(state().ready());
        client.flush();
    }

    /** It grows each time that the client is told that no transaction is open. */
    public long transaction() {
        return replies.transaction();
    }

    /** It grows each time that the server drops its unnamed statement and portal for a simple query or for the engine. */
    public long unnamedGeneration() {
        return unnamedGeneration.get();
    }

    /** Has the server drop its unnamed statement and portal before their next use, as it would have for a simple query. */
    public void dropUnnamed() {
        hasStaleUnnamed = true;
    }

    /** Whether the server is reading the rows of a {@code COPY}, and so ignores a Sync. */
    public boolean isCopyingIn() {
        return replies.isCopyingIn();
    }

    public void noteCopyEnd() {
        replies.noteCopyingIn(false);
    }

    /** Returns once the server has passed the cancel to this session, so that it cannot hit a later statement. */
    public void cancel() throws IOException {
        greeting.server().cancel(greeting.key());
    }

    @Override
    public void close() throws IOException {
        replies.close();
        toEngine.close();
        greeting.plainSocket().close();
    }

    void noteLent(boolean lent) {
        isLent = lent;
        downstream.noteLent(lent);
    }

    InputStream engineInput() {
        return toEngine;
    }

    void sendForEngine(byte[] data, int offset, int length) throws IOException {
        if (!isLent) {
            throw new IOException("The engine has used the connection out of turn.");
        }
        unnamedGeneration.incrementAndGet();
        hasStaleUnnamed = true;
        server.lock();
        try {
            server.write(data, offset, length);
            server.flush();
        } finally {
            server.unlock();
        }
    }

    private void expect(char type, Reply reply) throws IOException {
        // The client could run what the engine has left, and a portal holds its tables.
        if (hasStaleUnnamed && type != FromClient.SYNC && type != FromClient.QUERY) {
            hasStaleUnnamed = false;
            send(Target.portal("").close(), Reply.hidden());
            send(Target.statement("").close(), Reply.hidden());
        }
        if (type == FromClient.QUERY) {
            unnamedGeneration.incrementAndGet();
            hasStaleUnnamed = false;
        }
        reply.noteRequest(type);
        replies.add(reply);
    }
}
