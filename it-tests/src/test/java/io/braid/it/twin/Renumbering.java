package io.braid.it.twin;

import io.braid.testkit.JdbcUrl;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;

/** A loopback port before a MySQL server, whose greeting gives each client a thread's number of the test's choosing. */
final class Renumbering implements AutoCloseable {
    private static final int HEADER_BYTES = 4;

    private final JdbcUrl server;
    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();

    Renumbering(JdbcUrl server, int thread) throws IOException {
        this.server = server;
        start(() -> {
            while (true) {
                Socket client = listener.accept();
                start(() -> serve(client, thread));
            }
        });
    }

    JdbcUrl url() {
        return new JdbcUrl(
                server.scheme(),
                listener.getInetAddress().getHostAddress(),
                listener.getLocalPort(),
                server.database(),
                server.parameters());
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }

    /** The number follows the server's version, which ends in a zero. */
    private long serve(Socket client, int thread) throws IOException {
        try (client;
                Socket upstream = new Socket(server.host(), server.port())) {
            byte[] header = upstream.getInputStream().readNBytes(HEADER_BYTES);
            byte[] greeting = upstream.getInputStream().readNBytes(Byte.toUnsignedInt(header[0]));
            ByteBuffer.wrap(greeting)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(new String(greeting, StandardCharsets.ISO_8859_1).indexOf(0) + 1, thread);
            client.getOutputStream().write(header);
            client.getOutputStream().write(greeting);
            start(() -> client.getInputStream().transferTo(upstream.getOutputStream()));
            return upstream.getInputStream().transferTo(client.getOutputStream());
        }
    }

    private void start(Callable<Long> task) {
        threads.execute(new FutureTask<>(task));
    }
}
