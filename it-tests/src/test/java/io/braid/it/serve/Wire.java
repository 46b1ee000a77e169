package io.braid.it.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.testkit.JdbcUrl;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.ref.Reference;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;
import javax.net.SocketFactory;

/** A client that sends the protocol's messages one by one. */
final class Wire implements AutoCloseable {
    static final int VERSION_3_0 = 3 << 16;
    private static final int CANCEL = 80877102;
    private static final int TIMEOUT_MILLIS = 60_000;

    private final Socket socket;
    private final DataInputStream in;
    // pgjdbc would close the socket once this is collected.
    private Connection login;
    private byte[] key;

    /** A message. Its fields are strings, bytes, shorts, integers and arrays of bytes. */
    record Request(char type, List<Object> fields) {
        static Request of(char type, Object... fields) {
            return new Request(type, List.of(fields));
        }
    }

    /** Keeps the socket on which pgjdbc logs in. */
    public static final class Keeper extends SocketFactory {
        static final ThreadLocal<Socket> LAST = new ThreadLocal<>();

        @Override
        public Socket createSocket() {
            LAST.set(new Socket());
            return LAST.get();
        }

        @Override
        public Socket createSocket(String host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
            throw new UnsupportedOperationException();
        }
    }

    private Wire(Socket socket) throws IOException {
        this.socket = socket;
        this.in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        socket.setSoTimeout(TIMEOUT_MILLIS);
    }

    /** It has sent nothing yet. */
    static Wire to(JdbcUrl url) throws IOException {
        return new Wire(new Socket(url.host(), url.port()));
    }

    /** Has pgjdbc log in, at a front or a server. */
    static Wire loggedIn(JdbcUrl url) throws SQLException, IOException {
        Connection login = url.withParameter("sslmode", "disable")
                .withParameter("socketFactory", Keeper.class.getName())
                .connect();
        Wire wire = new Wire(Keeper.LAST.get());
        wire.login = login;
        return wire;
    }

    static Request query(String sql) {
        return Request.of('Q', sql);
    }

    static Request parse(String name, String sql) {
        return Request.of('P', name, sql, (short) 0);
    }

    /** The parameters are integers. */
    static Request bind(String portal, String statement, boolean isBinary, int... values) {
        short format = (short) (isBinary ? 1 : 0);
        List<Object> fields = new ArrayList<>(List.of(portal, statement, (short) 1, format, (short) values.length));
        for (int value : values) {
            byte[] text = String.valueOf(value).getBytes(UTF_8);
            fields.addAll(isBinary ? List.of(Integer.BYTES, value) : List.of(text.length, text));
        }
        fields.addAll(List.of((short) 1, format));
        return new Request('B', fields);
    }

    static Request execute(String portal, int rows) {
        return Request.of('E', portal, rows);
    }

    static Request sync() {
        return Request.of('S');
    }

    /** Logs in at a front, and returns all that it answers. */
    List<String> logIn(JdbcUrl url, int version, String... parameters) throws IOException {
        List<Object> fields =
                new ArrayList<>(List.of(version, "user", url.parameter("user"), "database", url.database()));
        fields.addAll(List.of(parameters));
        fields.add("");
        send(new Request('\0', fields));
        List<String> answers = new ArrayList<>();
        for (String answer = read(); answer != null; answer = read()) {
            answers.add(answer);
            if (answer.equals("R 00000003")) {
                send(Request.of('p', url.parameter("password")));
            } else if (answer.startsWith("Z")) {
                break;
            }
        }
        return answers;
    }

    /** The process id and the secret, after {@link #logIn}. */
    byte[] key() {
        return key.clone();
    }

    /** Returns once the front has dealt with it. */
    static void cancel(JdbcUrl url, byte[] key) throws IOException {
        try (Wire other = to(url)) {
            other.send(Request.of('\0', CANCEL, key));
            assertThat(other.read()).isNull();
        }
    }

    /** The type of a first packet is zero. */
    static byte[] bytes(Request... requests) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        for (Request request : requests) {
            byte[] body = body(request);
            if (request.type != 0) {
                out.write(request.type);
            }
            out.writeInt(Integer.BYTES + body.length);
            out.write(body);
        }
        return bytes.toByteArray();
    }

    void send(Request... requests) throws IOException {
        sendBytes(bytes(requests));
    }

    void sendBytes(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    void stopSending() throws IOException {
        socket.shutdownOutput();
    }

    /** Sends the requests, and returns the answers up to that to the last, which is a Sync or a query. */
    List<String> exchange(Request... requests) throws IOException {
        send(requests);
        long due = Stream.of(requests)
                .filter(request -> request.type == 'S' || request.type == 'Q')
                .count();
        List<String> answers = new ArrayList<>();
        for (; due > 0; due--) {
            answers.addAll(until("Z"));
        }
        return answers;
    }

    List<String> until(String beginning) throws IOException {
        List<String> answers = new ArrayList<>();
        do {
            answers.add(Objects.requireNonNull(read(), () -> "The connection was closed after " + answers));
        } while (!answers.get(answers.size() - 1).startsWith(beginning));
        return answers;
    }

    /** The next message as a text that is equal for two databases with equal rows, or null at the end. */
    String read() throws IOException {
        int type = in.read();
        if (type < 0) {
            return null;
        }
        byte[] body = in.readNBytes(in.readInt() - Integer.BYTES);
        String text = new String(body, UTF_8);
        key = type == 'K' ? body : key;
        return (char) type + " "
                + switch (type) {
                    case 'E', 'N' -> text.replaceFirst("(?s).*?\0C(\\w{5})\0.*", "$1");
                    case 'T' -> columns(ByteBuffer.wrap(body));
                    case 'C', 'Z', 'S' -> text.replace('\0', ' ').strip();
                    case 'A' ->
                        text.substring(text.indexOf("channel"))
                                .replace('\0', ' ')
                                .strip();
                    default -> HexFormat.of().formatHex(body);
                };
    }

    @Override
    public void close() throws IOException {
        try {
            socket.close();
        } finally {
            Reference.reachabilityFence(login);
        }
    }

    /** Without the tables that they come from. */
    private static String columns(ByteBuffer description) {
        StringJoiner columns = new StringJoiner(", ");
        for (int left = description.getShort(); left > 0; left--) {
            StringBuilder name = new StringBuilder();
            for (byte letter = description.get(); letter != 0; letter = description.get()) {
                name.append((char) letter);
            }
            description.position(description.position() + Integer.BYTES + Short.BYTES);
            columns.add("%s %d %d %d %d"
                    .formatted(
                            name,
                            description.getInt(),
                            description.getShort(),
                            description.getInt(),
                            description.getShort()));
        }
        return columns.toString();
    }

    private static byte[] body(Request request) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(body);
        for (Object field : request.fields) {
            if (field instanceof String text) {
                out.write((text + "\0").getBytes(UTF_8));
            } else if (field instanceof Character letter) {
                out.write(letter);
            } else if (field instanceof Short number) {
                out.writeShort(number);
            } else if (field instanceof Integer number) {
                out.writeInt(number);
            } else {
                out.write((byte[]) field);
            }
        }
        return body.toByteArray();
    }
}
