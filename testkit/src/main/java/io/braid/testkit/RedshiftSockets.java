package io.braid.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Set;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/** Lets Redshift's driver talk to PostgreSQL, which refuses its start-up parameters and two of its aliases. */
public final class RedshiftSockets extends SocketFactory {
    private static final int PROTOCOL_3 = 3 << 16;
    private static final Set<String> KNOWN_PARAMETERS =
            Set.of("user", "database", "client_encoding", "DateStyle", "TimeZone", "extra_float_digits");

    @Override
    public Socket createSocket() {
        return new Socket() {
            private @Nullable OutputStream messages;

            @Override
            public OutputStream getOutputStream() throws IOException {
                messages = messages == null ? new Messages(super.getOutputStream()) : messages;
                return messages;
            }
        };
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        throw connectsItself();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        throw connectsItself();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
        throw connectsItself();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
        throw connectsItself();
    }

    private static IOException connectsItself() {
        return new IOException("The driver is expected to connect its sockets itself");
    }

    /** The driver flushes only whole messages. */
    private static final class Messages extends ByteArrayOutputStream {
        private final OutputStream server;
        private boolean started;

        Messages(OutputStream server) {
            this.server = server;
        }

        @Override
        public synchronized void flush() throws IOException {
            ByteBuffer messages = ByteBuffer.wrap(toByteArray());
            reset();
            ByteArrayOutputStream mended = new ByteArrayOutputStream();
            while (messages.hasRemaining()) {
                int type = started ? messages.get() : 0;
                byte[] bytes = new byte[messages.getInt() - Integer.BYTES];
                messages.get(bytes);
                String body = new String(bytes, ISO_8859_1);
                if (started) {
                    mended.write(type);
                    body = type == 'P' ? withPlainAliases(body) : body;
                } else if (ByteBuffer.wrap(bytes).getInt() == PROTOCOL_3) {
                    body = body.substring(0, Integer.BYTES) + knownParameters(body.substring(Integer.BYTES));
                    started = true;
                }
                mended.writeBytes(ByteBuffer.allocate(Integer.BYTES)
                        .putInt(body.length() + Integer.BYTES)
                        .array());
                mended.writeBytes(body.getBytes(ISO_8859_1));
            }
            mended.writeTo(server);
        }

        private static String knownParameters(String parameters) {
            String[] fields = parameters.split("\0", -1);
            StringBuilder known = new StringBuilder();
            for (int i = 0; i + 1 < fields.length; i += 2) {
                if (KNOWN_PARAMETERS.contains(fields[i])) {
                    known.append(fields[i]).append('\0').append(fields[i + 1]).append('\0');
                }
            }
            return known + "\0";
        }

        /** {@code getTables} uses the select list's names in its {@code WHERE}. */
        private static String withPlainAliases(String query) {
            return query.replace(" AND TABLE_SCHEM LIKE ", " AND n.nspname LIKE ")
                    .replace(" AND TABLE_NAME LIKE ", " AND c.relname LIKE ");
        }
    }
}
