package io.braid.serve.backend;

import io.braid.serve.net.ChannelSocket;
import io.braid.serve.wire.Message;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A login that the server has accepted.
 *
 * @param socket what to read and write, which may be encrypted
 * @param plainSocket the one under it, which closes without waiting for a write to end
 * @param messages the settings and the notices that the client is to be sent
 * @param key the message with which the server's session can be cancelled
 * @param password null if the server asked for none
 */
public record Greeting(
        Upstream server,
        Socket socket,
        ChannelSocket plainSocket,
        ServerState state,
        List<Message> messages,
        Message key,
        @Nullable String password) {
    public int processId() {
        return ByteBuffer.wrap(key.body()).getInt();
    }

    public int secretLength() {
        return key.body().length - Integer.BYTES;
    }

    @Override
    public String toString() {
        return "process " + processId();
    }
}
