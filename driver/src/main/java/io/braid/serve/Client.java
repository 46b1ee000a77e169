package io.braid.serve;

import io.braid.driver.support.Resources;
import io.braid.driver.support.Threads;
import io.braid.rewriter.sql.SqlState;
import io.braid.serve.backend.Backend;
import io.braid.serve.backend.Greeting;
import io.braid.serve.backend.ServerLogin;
import io.braid.serve.backend.Upstream;
import io.braid.serve.net.ChannelSocket;
import io.braid.serve.session.Conversation;
import io.braid.serve.wire.Diagnostic;
import io.braid.serve.wire.FromServer;
import io.braid.serve.wire.Message;
import io.braid.serve.wire.MessageWriter;
import io.braid.serve.wire.Startup;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection to the front, from its first byte until all that it held is given back. */
final class Client {
    private static final Logger LOG = LoggerFactory.getLogger(Client.class);
    private static final SecureRandom SECRETS = new SecureRandom();
    private static final int LONGEST_LOGGED = 200;

    private final Front front;
    private final Upstream upstream;
    private final Policy policy;
    private final ChannelSocket socket;
    private volatile @Nullable ChannelSocket toServer;
    private final Admission admission;
    private final long startedNanos = System.nanoTime();
    private Map<String, String> parameters = Map.of();
    private volatile byte[] key = {};
    private volatile @Nullable Backend backend;
    private volatile @Nullable Conversation conversation;
    // Why another thread has closed its sockets.
    private volatile @Nullable String ending;

    Client(Front front, Upstream upstream, Policy policy, ChannelSocket socket) {
        this.front = front;
        this.upstream = upstream;
        this.policy = policy;
        this.socket = socket;
        this.admission = new Admission(socket, policy);
    }

    void run() {
        Future<?> deadline = Threads.schedule(
                () -> abort("did not log in within " + policy.loginTime().toSeconds() + " s"),
                policy.loginTime().toNanos());
        String outcome;
        try {
            Startup startup = admission.readStartup();
            if (startup.code() == Startup.CANCEL) {
                front.cancel(startup.content().body());
                return;
            }
            outcome = converse(logIn(startup), deadline) ? "left" : "vanished";
        } catch (ProtocolException e) {
            outcome = refuse(new SQLException(e.getMessage(), SqlState.PROTOCOL_VIOLATION.code()));
        } catch (SQLException e) {
            outcome = refuse(e);
        } catch (IOException e) {
            outcome = backend == null ? "left before it had logged in" : "vanished";
        } catch (RuntimeException e) {
            LOG.error("A client's session has failed", e);
            outcome = refuse(Resources.asSqlException(e));
        } finally {
            deadline.cancel(false);
            front.dismiss(this);
            closeSockets();
        }
        front.log(logLine(Objects.requireNonNullElse(ending, outcome)));
    }

    /** Cancels its statement if this is its key. */
    void cancel(byte[] given) {
        Conversation current = conversation;
        if (current != null && MessageDigest.isEqual(key, given)) {
            current.cancel();
        }
    }

    /** Ends the session unless a statement is running. It does not block. */
    void stopIfIdle() {
        Conversation current = conversation;
        if (ending == null && (current == null || current.stopIfIdle())) {
            ending = "was sent away by the shutdown";
            Threads.executor("braid-stop").execute(() -> {
                if (current != null) {
                    refuse(new SQLException("Braid is shutting down.", SqlState.SHUTDOWN.code()));
                }
                closeSockets();
            });
        }
    }

    /** Ends the session now. It does not block. */
    void abort(String why) {
        ending = ending == null ? why : ending;
        closeSockets();
    }

    private Greeting logIn(Startup startup) throws IOException, SQLException {
        if (startup.majorVersion() == Admission.PROTOCOL) {
            parameters = upstream.withDefaults(startup.parameters());
        }
        admission.check(startup);
        if (!front.tryAdmit(this)) {
            throw new SQLException(
                    "Braid already has " + policy.maxClients() + " clients, which is its --max-clients.",
                    SqlState.TOO_MANY_CONNECTIONS.code());
        }
        ChannelSocket opened = new ChannelSocket(SocketChannel.open());
        toServer = opened;
        Greeting greeting = ServerLogin.run(upstream, opened, Startup.of(startup.code(), parameters), admission);
        admission.check(greeting);
        return greeting;
    }

    /** Returns whether the client has said goodbye. */
    private boolean converse(Greeting greeting, Future<?> deadline) throws IOException, SQLException {
        Backend server = new Backend(greeting, admission.socket().getOutputStream());
        backend = server;
        greet(server.client(), greeting);
        CompletableFuture<Void> replies =
                server.relayReplies(front.reactor()).whenComplete((unused, failure) -> closeSockets());
        boolean hasLeft = false;
        try (Conversation started = new Conversation(
                server,
                admission.socket().getInputStream(),
                upstream.configFor(parameters, greeting.password()),
                parameter("user"),
                parameter("database"))) {
            conversation = started;
            deadline.cancel(false);
            server.sayReady();
            await(front.reactor().watch(socket, started::step));
            hasLeft = started.hasLeft();
        } finally {
            if (hasLeft) {
                // The server ends what it was sent before the goodbye.
                replies.exceptionally(lost -> null).join();
            } else if (!server.owesNothing()) {
                server.cancel();
            }
        }
        return hasLeft;
    }

    /** The key is the front's own, as the server's would reach only one of the connections that a statement may use. */
    private void greet(MessageWriter out, Greeting greeting) throws IOException {
        out.send(Message.of(FromServer.AUTHENTICATION).int32(0).build());
        for (Message message : greeting.messages()) {
            out.send(message);
        }
        byte[] secret = new byte[greeting.secretLength()];
        SECRETS.nextBytes(secret);
        Message own = Message.of(FromServer.BACKEND_KEY)
                .int32(greeting.processId())
                .bytes(secret)
                .build();
        key = own.body();
        out.send(own);
    }

    private static void await(CompletableFuture<Void> work) throws IOException {
        try {
            work.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof IOException lost) {
                throw lost;
            }
            throw e;
        }
    }

    private String refuse(SQLException failure) {
        Diagnostic fatal = Diagnostic.fatal(failure);
        Backend server = backend;
        // A client that does not read must not keep its thread.
        Future<?> deadline =
                Threads.schedule(this::closeSockets, policy.loginTime().toNanos());
        try {
            if (server == null) {
                admission.send(fatal.message());
            } else {
                server.client().send(fatal.message());
                server.client().flush();
            }
        } catch (IOException e) {
            LOG.debug("A client has gone before its refusal", e);
        } finally {
            deadline.cancel(false);
        }
        return "was refused: " + quoted(fatal.toString());
    }

    private void closeSockets() {
        try (socket;
                ChannelSocket opened = toServer) {
            Backend server = backend;
            if (server != null) {
                server.close();
            }
        } catch (IOException e) {
            LOG.debug("A socket has failed as it was closed", e);
        }
    }

    private String logLine(String outcome) {
        Conversation ended = conversation;
        return String.format(
                Locale.ROOT,
                "%s from=%s user=%s database=%s application=%s seconds=%.1f statements=%d by_braid=%d %s",
                Instant.now().truncatedTo(ChronoUnit.SECONDS),
                socket.getInetAddress().getHostAddress(),
                quoted(parameter("user")),
                quoted(parameter("database")),
                quoted(parameter("application_name")),
                (System.nanoTime() - startedNanos) / 1e9,
                ended == null ? 0 : ended.executed(),
                ended == null ? 0 : ended.answered(),
                outcome);
    }

    private String parameter(String name) {
        return parameters.getOrDefault(name, "");
    }

    /** A client's text cannot start a line of its own, or steer a terminal. */
    private static String quoted(String text) {
        return '"'
                + text.substring(0, Math.min(text.length(), LONGEST_LOGGED))
                        .replace('"', '\'')
                        .replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?")
                + '"';
    }
}
