package io.braid.serve;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.sql.SqlState;
import io.braid.serve.backend.Greeting;
import io.braid.serve.backend.ServerLogin;
import io.braid.serve.wire.FromClient;
import io.braid.serve.wire.FromServer;
import io.braid.serve.wire.Message;
import io.braid.serve.wire.MessageReader;
import io.braid.serve.wire.MessageWriter;
import io.braid.serve.wire.Startup;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PushbackInputStream;
import java.net.ProtocolException;
import java.net.Socket;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocket;

/** A client's side of its login: TLS, its start-up parameters and its password. */
final class Admission implements ServerLogin.Applicant {
    static final int PROTOCOL = 3;

    private static final int TLS_HANDSHAKE = 0x16;
    private static final int ASK_FOR_CLEARTEXT = 3;
    private static final Pattern BRAIDS_PROPERTY = Pattern.compile("(?i)(^|[\\s=]|--|-c)braid\\.");

    private final Policy policy;
    private Socket socket;

    Admission(Socket socket, Policy policy) {
        this.socket = socket;
        this.policy = policy;
    }

    /** It is encrypted once the client has asked for that. */
    Socket socket() {
        return socket;
    }

    /** The packet that follows any requests for encryption. */
    Startup readStartup() throws IOException {
        PushbackInputStream plain = new PushbackInputStream(socket.getInputStream());
        int first = plain.read();
        if (first == TLS_HANDSHAKE && policy.tls() != null) {
            encrypt(new byte[] {TLS_HANDSHAKE});
            return Startup.read(socket.getInputStream());
        }
        if (first >= 0) {
            plain.unread(first);
        }
        Startup startup = Startup.read(plain);
        Set<Integer> unasked = new HashSet<>(Set.of(Startup.TLS, Startup.GSS));
        while (unasked.remove(startup.code())) {
            boolean encrypts = startup.code() == Startup.TLS && policy.tls() != null;
            socket.getOutputStream().write(encrypts ? 'S' : 'N');
            if (encrypts) {
                encrypt(new byte[0]);
            }
            startup = Startup.read(socket.getInputStream());
        }
        return startup;
    }

    /** Throws unless the server may be asked about this login. */
    void check(Startup startup) throws IOException, SQLException {
        if (startup.majorVersion() != PROTOCOL) {
            throw new SQLException(
                    "Braid speaks only version 3 of the protocol.", SqlState.FEATURE_NOT_SUPPORTED.code());
        }
        Map<String, String> parameters = startup.parameters();
        if (!policy.isLoopback() && !(socket instanceof SSLSocket)) {
            throw refusal("Braid takes only connections with TLS here. Set sslmode to require or verify-full.");
        }
        if (!policy.users().contains(parameters.getOrDefault("user", ""))) {
            throw refusal("This login is not among those that Braid was started for, with -u or --users.");
        }
        if (!parameters.getOrDefault("replication", "off").matches("(?i)off|false|no|0")) {
            throw refusal("Braid does not relay replication. Connect to the server itself.");
        }
        if (Stream.concat(parameters.keySet().stream(), Stream.ofNullable(parameters.get("options")))
                .anyMatch(BRAIDS_PROPERTY.asPredicate())) {
            throw refusal("A client cannot set Braid's properties. They are given when serve is started.");
        }
    }

    /** The server takes each client for this process, which it may trust. */
    void check(Greeting greeting) throws SQLException {
        if (!policy.isLoopback() && greeting.password() == null) {
            throw refusal("The server accepts this login from Braid with no password, so Braid cannot tell who you are."
                    + " Have pg_hba.conf ask for one.");
        }
    }

    /** The engine's readers log in too, so an exchange that hides the password would not do. */
    @Override
    public String askForPassword() throws IOException, SQLException {
        send(Message.of(FromServer.AUTHENTICATION).int32(ASK_FOR_CLEARTEXT).build());
        Message answer = MessageReader.readOne(socket.getInputStream(), Startup.LONGEST);
        if (answer.type() != FromClient.PASSWORD) {
            throw new ProtocolException("A password was due.");
        }
        String password = answer.fields().string();
        if (password.isEmpty()) {
            throw new SQLException("The password is empty.", SqlState.INVALID_PASSWORD.code());
        }
        return password;
    }

    @Override
    public void negotiate(Message versions) throws IOException {
        send(versions);
    }

    void send(Message message) throws IOException {
        MessageWriter out = new MessageWriter(socket.getOutputStream(), Startup.LONGEST);
        out.send(message);
        out.flush();
    }

    private void encrypt(byte[] consumed) throws IOException {
        SSLSocket encrypted = (SSLSocket) requireNonNull(policy.tls())
                .getSocketFactory()
                .createSocket(socket, new ByteArrayInputStream(consumed), true);
        encrypted.setHandshakeApplicationProtocolSelector(
                (unused, offered) -> offered.contains("postgresql") ? "postgresql" : null);
        socket = encrypted;
        encrypted.startHandshake();
    }

    private static SQLException refusal(String message) {
        return new SQLException(message, SqlState.INVALID_AUTHORIZATION.code());
    }
}
