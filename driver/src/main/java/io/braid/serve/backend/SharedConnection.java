package io.braid.serve.backend;

import io.braid.serve.net.ChunkSink;
import io.braid.serve.net.StreamSocket;
import io.braid.serve.wire.FromServer;
import io.braid.serve.wire.Message;
import io.braid.serve.wire.MessageWriter;
import io.braid.serve.wire.Target;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.lang.reflect.Field;
import java.net.Socket;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import org.postgresql.PGProperty;
import org.postgresql.core.QueryExecutorBase;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PgConnection;
import org.postgresql.util.HostSpec;

/**
 * A connection of pgjdbc's to the session that a client has opened, so that the engine runs in the client's transaction and with its
 * settings. Its login is played back to it, and it may be used only during a {@link Loan}.
 */
public final class SharedConnection {
    // A client that is itself pgjdbc counts its statements and portals from 1.
    private static final long FIRST_NAME = 1L << 62;

    private final Backend backend;
    private final PgConnection connection;
    private final QueryExecutorBase executor;
    private final Field nextName;
    private long closedNames = FIRST_NAME;
    private volatile boolean isAttached;

    /** The time during which the server's answers go to pgjdbc. */
    public interface Loan extends Closeable {}

    public SharedConnection(Backend backend, String user, String database) throws IOException, SQLException {
        this.backend = backend;
        Properties properties = new Properties();
        PGProperty.USER.set(properties, user);
        PGProperty.PG_DBNAME.set(properties, database);
        PGProperty.SSL_MODE.set(properties, "disable");
        PGProperty.GSS_ENC_MODE.set(properties, "disable");
        PGProperty.ASSUME_MIN_SERVER_VERSION.set(properties, "12");
        PGProperty.BINARY_TRANSFER.set(properties, false);
        // The client may drop every prepared statement at any time.
        PGProperty.PREPARE_THRESHOLD.set(properties, 0);
        PGProperty.PREPARED_STATEMENT_CACHE_QUERIES.set(properties, 0);
        Socket session = StreamSocket.of(
                new SequenceInputStream(new ByteArrayInputStream(login()), backend.engineInput()),
                new ChunkSink(this::send));
        AtomicBoolean isFirst = new AtomicBoolean(true);
        new GivenSockets(() -> isFirst.getAndSet(false) ? session : cancelling()).putInto(properties);
        this.connection =
                new PgConnection(new HostSpec[] {new HostSpec("localhost", 0)}, properties, "jdbc:postgresql:");
        this.executor = (QueryExecutorBase) connection.getQueryExecutor();
        this.isAttached = true;
        try {
            this.nextName = executor.getClass().getDeclaredField("nextUniqueID");
            nextName.setAccessible(true);
            nextName.setLong(executor, FIRST_NAME);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("serve needs the pgjdbc that braid-all.jar comes with", e);
        }
    }

    public PgConnection connection() {
        return connection;
    }

    /** Has pgjdbc's goodbye go nowhere, as the session is the client's to end. */
    public void detach() {
        isAttached = false;
    }

    /** No reply may be owed. */
    public Loan lend() throws SQLException {
        catchUp();
        backend.noteLent(true);
        return () -> {
            backend.noteLent(false);
            closeNames();
        };
    }

    /** Tells pgjdbc of a transaction that the client or the front has begun or ended. It must not be running a statement. */
    public void catchUp() throws SQLException {
        ServerState state = backend.state();
        // Otherwise a change of autocommit would commit.
        executor.setTransactionState(TransactionState.IDLE);
        connection.setAutoCommit(!state.isInTransaction());
        connection.clearWarnings();
        if (state.isInTransaction()) {
            executor.setTransactionState(state.isAborted() ? TransactionState.FAILED : TransactionState.OPEN);
        }
    }

    /** pgjdbc closes a portal only with its next statement, and until then the client could not alter the table. */
    private void closeNames() throws IOException {
        long next;
        try {
            next = nextName.getLong(executor);
        } catch (IllegalAccessException e) {
            throw new AssertionError("The field was made accessible", e);
        }
        if (closedNames < next) {
            for (; closedNames < next; closedNames++) {
                backend.send(Target.portal("C_" + closedNames).close(), Reply.hidden());
                backend.send(Target.statement("S_" + closedNames).close(), Reply.hidden());
            }
            backend.send(Message.SYNC, Reply.hidden());
            backend.awaitReplies();
        }
    }

    private byte[] login() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        MessageWriter out = new MessageWriter(bytes, Byte.MAX_VALUE);
        out.send(Message.of(FromServer.AUTHENTICATION).int32(0).build());
        Map<String, String> settings = Map.of(
                "server_version", backend.state().setting("server_version"),
                "client_encoding", "UTF8",
                "DateStyle", "ISO",
                "standard_conforming_strings", "on");
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            out.send(Message.of(FromServer.PARAMETER_STATUS)
                    .string(setting.getKey())
                    .string(setting.getValue())
                    .build());
        }
        out.send(Message.of(FromServer.BACKEND_KEY)
                .int32(backend.processId())
                .int32(0)
                .build());
        out.send(backend.state().ready());
        out.flush();
        return bytes.toByteArray();
    }

    private void send(byte[] data, int offset, int length) throws IOException {
        if (isAttached) {
            backend.sendForEngine(data, offset, length);
        }
    }

    /** pgjdbc opens another socket only to cancel. */
    private Socket cancelling() {
        return StreamSocket.of(
                InputStream.nullInputStream(), new ChunkSink((data, offset, length) -> backend.cancel()));
    }
}
