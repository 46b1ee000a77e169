package io.braid.serve.backend;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ongres.scram.client.ScramClient;
import com.ongres.scram.common.StringPreparation;
import com.ongres.scram.common.exception.ScramException;
import com.ongres.scram.common.util.TlsServerEndpoint;
import io.braid.rewriter.sql.SqlState;
import io.braid.serve.net.ChannelSocket;
import io.braid.serve.wire.Diagnostic;
import io.braid.serve.wire.Fields;
import io.braid.serve.wire.FromClient;
import io.braid.serve.wire.FromServer;
import io.braid.serve.wire.Message;
import io.braid.serve.wire.MessageReader;
import io.braid.serve.wire.MessageWriter;
import io.braid.serve.wire.Startup;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;
import org.postgresql.util.MD5Digest;

/** Logs in at the server with a client's own start-up parameters. pgjdbc would add its own, which outlast a {@code RESET}. */
public final class ServerLogin {
    private static final int LONGEST_MESSAGE = 1 << 16;
    private static final int ACCEPTED = 0;
    private static final int CLEARTEXT = 3;
    private static final int MD5 = 5;
    private static final int SASL = 10;
    private static final int SASL_CONTINUE = 11;
    private static final int SASL_FINAL = 12;
    private static final char NEGOTIATE_VERSION = 'v';

    private final Upstream server;
    private final ChannelSocket plainSocket;
    private final Socket socket;
    private final MessageWriter out;
    private final Applicant client;
    private @Nullable String password;
    private boolean isBound;

    /** The client, as far as a login needs it. */
    public interface Applicant {
        String askForPassword() throws IOException, SQLException;

        /** Takes the server's answer to a version or an option of the protocol that it lacks. */
        void negotiate(Message versions) throws IOException;
    }

    private ServerLogin(Upstream server, ChannelSocket plainSocket, Applicant client) throws IOException, SQLException {
        this.server = server;
        this.plainSocket = plainSocket;
        this.socket = server.open(plainSocket);
        this.client = client;
        this.out = new MessageWriter(socket.getOutputStream(), Startup.LONGEST);
    }

    /** The socket is not yet connected, and is the caller's to close. */
    public static Greeting run(Upstream server, ChannelSocket socket, Startup startup, Applicant client)
            throws IOException, SQLException {
        ServerLogin login = new ServerLogin(server, socket, client);
        startup.writeTo(login.out);
        login.authenticate(startup.parameters().getOrDefault("user", ""));
        return login.greeting();
    }

    private void authenticate(String user) throws IOException, SQLException {
        Fields request = challenge();
        int method = request.int32();
        if (method != SASL) {
            requireBindingIfAsked();
        }
        switch (method) {
            case ACCEPTED -> {
                return;
            }
            case CLEARTEXT ->
                out.send(Message.of(FromClient.PASSWORD).string(password()).build());
            case MD5 ->
                out.send(Message.of(FromClient.PASSWORD)
                        .bytes(MD5Digest.encode(user.getBytes(UTF_8), password().getBytes(UTF_8), request.rest()))
                        .int8(0)
                        .build());
            case SASL -> scram(request);
            default ->
                throw new SQLException(
                        "The server asks for a kind of login that Braid cannot pass on. Use a password.",
                        SqlState.INVALID_AUTHORIZATION.code());
        }
        challenge(ACCEPTED);
    }

    private void scram(Fields request) throws IOException, SQLException {
        List<String> mechanisms = new ArrayList<>();
        for (String name = request.string(); !name.isEmpty(); name = request.string()) {
            mechanisms.add(name);
        }
        try {
            ScramClient.FinalBuildStage builder = ScramClient.builder()
                    .advertisedMechanisms(mechanisms)
                    .username("*")
                    .password(password().toCharArray())
                    .stringPreparation(StringPreparation.POSTGRESQL_PREPARATION);
            if (socket instanceof SSLSocket tls
                    && !server.option(PGProperty.CHANNEL_BINDING).equals("disable")) {
                builder = builder.channelBinding(
                        TlsServerEndpoint.TLS_SERVER_END_POINT,
                        TlsServerEndpoint.getChannelBindingHash(
                                (X509Certificate) tls.getSession().getPeerCertificates()[0]));
            }
            ScramClient scram = builder.build();
            isBound = scram.getScramMechanism().isPlus();
            requireBindingIfAsked();
            out.send(Message.of(FromClient.PASSWORD)
                    .string(scram.getScramMechanism().getName())
                    .value(scram.clientFirstMessage().toString().getBytes(UTF_8))
                    .build());
            scram.serverFirstMessage(new String(challenge(SASL_CONTINUE), UTF_8));
            out.send(new Message(
                    FromClient.PASSWORD, scram.clientFinalMessage().toString().getBytes(UTF_8)));
            scram.serverFinalMessage(new String(challenge(SASL_FINAL), UTF_8));
        } catch (ScramException | GeneralSecurityException | IllegalArgumentException e) {
            throw new SQLException(
                    "The login at the server has failed: " + e.getMessage(), SqlState.INVALID_AUTHORIZATION.code(), e);
        }
    }

    private void requireBindingIfAsked() throws SQLException {
        if (!isBound && server.option(PGProperty.CHANNEL_BINDING).equals("require")) {
            throw new SQLException(
                    "The URL requires channel binding, which the server does not offer.",
                    SqlState.INVALID_AUTHORIZATION.code());
        }
    }

    private String password() throws IOException, SQLException {
        password = client.askForPassword();
        return password;
    }

    private byte[] challenge(int due) throws IOException, SQLException {
        Fields request = challenge();
        if (request.int32() != due) {
            throw new ProtocolException("The server has broken off the exchange of the password.");
        }
        return request.rest();
    }

    private Fields challenge() throws IOException, SQLException {
        Message message = next();
        if (message.type() == NEGOTIATE_VERSION) {
            client.negotiate(message);
            message = next();
        }
        if (message.type() != FromServer.AUTHENTICATION) {
            throw new ProtocolException("The server does not answer as PostgreSQL does.");
        }
        return message.fields();
    }

    private Greeting greeting() throws IOException, SQLException {
        ServerState state = new ServerState();
        List<Message> messages = new ArrayList<>();
        Message key = Message.of(FromServer.BACKEND_KEY).int32(0).int32(0).build();
        for (Message message = next(); message.type() != FromServer.READY; message = next()) {
            if (message.type() == FromServer.BACKEND_KEY) {
                key = message;
            } else {
                messages.add(state.note(message));
            }
        }
        return new Greeting(server, socket, plainSocket, state, messages, key, password);
    }

    private Message next() throws IOException, SQLException {
        out.flush();
        Message message = MessageReader.readOne(socket.getInputStream(), LONGEST_MESSAGE);
        if (message.type() == FromServer.ERROR) {
            throw Diagnostic.read(message).exception();
        }
        return message;
    }
}
