package io.braid.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;

/**
 * A loopback port that behaves like a distant server. Each connection has a round trip and a cap on the bytes in
 * flight, so it carries at most one window per round trip, as TCP does.
 */
public final class Relay implements AutoCloseable {
    private final InetSocketAddress server;
    private final Duration roundTrip;
    private final int windowBytes;
    private final ServerSocketChannel listener;
    private final ExecutorService threads = Executors.newCachedThreadPool(Relay::daemon);
    private final LongAdder bytesToServer = new LongAdder();
    private final LongAdder bytesFromServer = new LongAdder();
    private final LongAdder roundTrips = new LongAdder();
    private final AtomicInteger openConnections = new AtomicInteger();

    private final AtomicInteger accepted = new AtomicInteger();
    private volatile IntPredicate stalled = number -> false;

    private Relay(InetSocketAddress server, Duration roundTrip, int windowBytes) throws IOException {
        this.server = server;
        this.roundTrip = roundTrip;
        this.windowBytes = windowBytes;
        this.listener = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    }

    public static Relay to(JdbcUrl server, Duration roundTrip, int windowBytes) throws IOException {
        Relay relay = new Relay(new InetSocketAddress(server.host(), server.port()), roundTrip, windowBytes);
        relay.threads.execute(relay::accept);
        return relay;
    }

    public int port() {
        return listener.socket().getLocalPort();
    }

    public long bytesToServer() {
        return bytesToServer.sum();
    }

    public long bytesFromServer() {
        return bytesFromServer.sum();
    }

    /** How often a client has sent something after hearing from the server, on all connections together. */
    public long roundTrips() {
        return roundTrips.sum();
    }

    public int openConnections() {
        return openConnections.get();
    }

    /** How many connections have been made so far. */
    public int acceptedConnections() {
        return accepted.get();
    }

    /** Holds back all bytes of these connections, which count from 0, and lets the others' flow. */
    public void stall(IntPredicate connections) {
        stalled = connections;
    }

    /** Cuts every connection. */
    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }

    private void accept() {
        try {
            while (true) {
                SocketChannel client = listener.accept();
                int number = accepted.getAndIncrement();
                threads.execute(() -> serve(client, () -> stalled.test(number)));
            }
        } catch (ClosedChannelException e) {
            // The relay was closed.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void serve(SocketChannel client, BooleanSupplier isStalled) {
        openConnections.incrementAndGet();
        try (client;
                SocketChannel upstream = SocketChannel.open(server)) {
            client.setOption(StandardSocketOptions.TCP_NODELAY, true);
            upstream.setOption(StandardSocketOptions.TCP_NODELAY, true);
            // A real connect would have waited this long for the handshake.
            TimeUnit.NANOSECONDS.sleep(roundTrip.toNanos());
            AtomicBoolean isAnswered = new AtomicBoolean(true);
            IntConsumer up = length -> {
                bytesToServer.add(length);
                roundTrips.add(isAnswered.getAndSet(false) ? 1 : 0);
            };
            IntConsumer down = length -> {
                bytesFromServer.add(length);
                isAnswered.set(true);
            };
            carry(
                    new DelayLine(client, upstream, roundTrip, windowBytes, up, isStalled),
                    new DelayLine(upstream, client, roundTrip, windowBytes, down, isStalled));
        } catch (IOException e) {
            System.getLogger(Relay.class.getName()).log(Level.WARNING, "Could not relay to " + server, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            openConnections.decrementAndGet();
        }
    }

    /** Returns once either side has hung up and its last bytes have arrived. */
    private void carry(DelayLine up, DelayLine down) throws InterruptedException {
        CompletionService<Boolean> deliveries = new ExecutorCompletionService<>(threads);
        List<Future<?>> tasks = List.of(
                threads.submit(up::receive),
                threads.submit(down::receive),
                deliveries.submit(up::deliver, true),
                deliveries.submit(down::deliver, true));
        try {
            Future<?> unused = deliveries.take();
        } finally {
            tasks.forEach(task -> task.cancel(true));
        }
    }

    private static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "relay");
        thread.setDaemon(true);
        return thread;
    }
}
