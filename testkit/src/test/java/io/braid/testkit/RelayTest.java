package io.braid.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class RelayTest {
    private static final Duration ROUND_TRIP = Duration.ofMillis(20);
    private static final int WINDOW = 10_000;

    @Test
    void carriesEveryByteAtNoMoreThanAWindowPerRoundTrip() throws Exception {
        byte[] reply = new byte[10 * WINDOW + 1];
        new Random(1).nextBytes(reply);
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Relay relay = Relay.to(urlOf(server), ROUND_TRIP, WINDOW)) {
            FutureTask<Integer> request = new FutureTask<>(() -> answer(server, reply));
            new Thread(request).start();

            long start = System.nanoTime();
            try (Socket client = new Socket(InetAddress.getLoopbackAddress(), relay.port())) {
                client.getOutputStream().write(7);
                assertThat(client.getInputStream().readAllBytes()).isEqualTo(reply);
            }

            // One for the handshake and one for each window begun. A busy machine can only add to this.
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(ROUND_TRIP.multipliedBy(12));
            assertThat(request.get()).isEqualTo(7);
            assertThat(relay.bytesToServer()).isEqualTo(1);
            assertThat(relay.bytesFromServer()).isEqualTo(reply.length);
        }
    }

    private static int answer(ServerSocket server, byte[] reply) throws IOException {
        try (Socket socket = server.accept()) {
            int request = socket.getInputStream().read();
            socket.getOutputStream().write(reply);
            return request;
        }
    }

    private static JdbcUrl urlOf(ServerSocket server) {
        return JdbcUrl.parse("jdbc:any://127.0.0.1:" + server.getLocalPort());
    }
}
