package io.braid.serve;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.driver.support.Threads;
import io.braid.serve.backend.Upstream;
import io.braid.serve.net.ChannelSocket;
import io.braid.serve.net.Reactor;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Listens for clients of PostgreSQL's protocol, and gives each a connection of its own to the server. */
public final class Front {
    private static final Duration GRACE = Duration.ofSeconds(60);
    private static final Duration CLEANUP = Duration.ofSeconds(5);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    // Beyond the clients, there is room for those that have yet to say who they are, and for cancels.
    private static final int SPARE_SOCKETS = 100;

    private final Upstream upstream;
    private final Policy policy;
    private final Consumer<String> log;
    private final ServerSocketChannel listener = ServerSocketChannel.open();
    private final Reactor reactor = new Reactor();
    private final Set<Client> connected = ConcurrentHashMap.newKeySet();

    @GuardedBy("this")
    private final Set<Client> admitted = new HashSet<>();

    /** Binds the address. {@code log} gets a line for each client, from any thread. */
    public Front(Upstream upstream, Policy policy, Consumer<String> log) throws IOException {
        if (!policy.isLoopback() && policy.tls() == null) {
            throw new IOException("Beyond loopback, passwords need TLS. Give --tls-cert and --tls-key.");
        }
        this.upstream = upstream;
        this.policy = policy;
        this.log = log;
        try {
            listener.bind(policy.address(), policy.maxClients() + SPARE_SOCKETS);
        } catch (IOException e) {
            throw new IOException(
                    "Cannot listen on " + policy.address().getHostString() + ":"
                            + policy.address().getPort() + ": " + e.getMessage(),
                    e);
        }
    }

    public int port() {
        return listener.socket().getLocalPort();
    }

    /** Returns once {@link #stop} has begun. */
    public void serve() {
        while (listener.isOpen()) {
            try {
                start(listener.accept());
            } catch (IOException e) {
                if (listener.isOpen()) {
                    // Such as for want of file descriptors, which clients that leave give back.
                    log.accept("Cannot accept a client: " + e.getMessage());
                    LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
                }
            }
        }
    }

    /** Takes no more clients, and sends each away once its statement has ended, or after a minute. */
    public void stop() {
        try {
            listener.close();
        } catch (IOException e) {
            log.accept("Cannot stop listening: " + e.getMessage());
        }
        untilNoClients(GRACE, Client::stopIfIdle);
        untilNoClients(CLEANUP, client -> client.abort("was cut off by the shutdown"));
    }

    Reactor reactor() {
        return reactor;
    }

    /** Counts a client in, unless there are too many. */
    synchronized boolean tryAdmit(Client client) {
        return admitted.size() < policy.maxClients() && admitted.add(client);
    }

    synchronized void dismiss(Client client) {
        admitted.remove(client);
    }

    void cancel(byte[] key) {
        connected.forEach(client -> client.cancel(key));
    }

    void log(String line) {
        log.accept(line);
    }

    private void start(SocketChannel socket) throws IOException {
        if (connected.size() >= policy.maxClients() + SPARE_SOCKETS) {
            socket.close();
            return;
        }
        Client client = new Client(this, upstream, policy, new ChannelSocket(socket));
        connected.add(client);
        Threads.executor("braid-client").execute(() -> {
            try {
                client.run();
            } finally {
                connected.remove(client);
            }
        });
    }

    private void untilNoClients(Duration most, Consumer<Client> action) {
        long start = System.nanoTime();
        while (!connected.isEmpty() && System.nanoTime() - start < most.toNanos()) {
            connected.forEach(action);
            LockSupport.parkNanos(POLL_NANOS);
        }
    }
}
