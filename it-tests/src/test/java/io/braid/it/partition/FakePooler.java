package io.braid.it.partition;

import io.braid.it.Target;
import io.braid.testkit.JdbcUrl;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Passes one connection on to the server. Like a pooler, it greets the client with a connection number of its own. */
final class FakePooler implements AutoCloseable {
    // No real connection has a number with this in its highest byte.
    private static final byte HIGH_BYTE = 0x7F;

    private final Target target;
    private final JdbcUrl server;
    private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();

    FakePooler(Target target, JdbcUrl server) throws IOException {
        this.target = target;
        this.server = server;
        Future<?> unused = threads.submit(this::serve);
    }

    /** Without encryption, which would hide the greeting. */
    JdbcUrl url() {
        String host = listener.getInetAddress().getHostAddress();
        JdbcUrl url =
                new JdbcUrl(server.scheme(), host, listener.getLocalPort(), server.database(), server.parameters());
        return target == Target.POSTGRES ? url.withParameter("sslmode", "disable") : url;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }

    private long serve() throws IOException {
        try (Socket client = listener.accept();
                Socket upstream = new Socket(server.host(), server.port())) {
            client.setTcpNoDelay(true);
            Future<?> unused = threads.submit(() -> client.getInputStream().transferTo(upstream.getOutputStream()));
            DataInputStream in = new DataInputStream(upstream.getInputStream());
            DataOutputStream out = new DataOutputStream(client.getOutputStream());
            if (target == Target.POSTGRES) {
                renumberBackendKeyData(in, out);
            } else {
                renumberHandshake(in, out);
            }
            return in.transferTo(out);
        }
    }

    private static void renumberBackendKeyData(DataInputStream in, DataOutputStream out) throws IOException {
        byte type;
        do {
            type = in.readByte();
            byte[] body = in.readNBytes(in.readInt() - Integer.BYTES);
            if (type == 'K') {
                body[0] = HIGH_BYTE;
            }
            out.writeByte(type);
            out.writeInt(body.length + Integer.BYTES);
            out.write(body);
        } while (type != 'K');
    }

    /** The number, lowest byte first, follows a header of five bytes and the server's version. */
    private static void renumberHandshake(DataInputStream in, DataOutputStream out) throws IOException {
        out.write(in.readNBytes(5));
        byte letter;
        do {
            letter = in.readByte();
            out.writeByte(letter);
        } while (letter != 0);
        byte[] number = in.readNBytes(Integer.BYTES);
        number[Integer.BYTES - 1] = HIGH_BYTE;
        out.write(number);
    }
}
