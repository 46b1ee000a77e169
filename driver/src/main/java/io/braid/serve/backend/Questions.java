package io.braid.serve.backend;

import io.braid.rewriter.sql.SqlState;
import io.braid.serve.wire.Bind;
import io.braid.serve.wire.ColumnDescription;
import io.braid.serve.wire.Diagnostic;
import io.braid.serve.wire.FromClient;
import io.braid.serve.wire.FromServer;
import io.braid.serve.wire.Message;
import io.braid.serve.wire.Parse;
import io.braid.serve.wire.Target;
import java.io.IOException;
import java.net.ProtocolException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the front itself asks on a client's connection. It leaves the client's unnamed statement and portal alone. */
public record Questions(Backend backend) {
    private static final String NAME = "braid_front";
    private static final Message EXECUTE =
            Message.of(FromClient.EXECUTE).string(NAME).int32(0).build();

    /** The types of a statement's parameters, and its columns if it gives rows. */
    public record Description(
            List<Integer> parameters, @Nullable List<ColumnDescription> columns) {
        public static Description of(Reply described) throws ProtocolException {
            Message parameters =
                    described.kept(FromServer.PARAMETER_DESCRIPTION).orElse(null);
            Message columns = described.kept(FromServer.ROW_DESCRIPTION).orElse(null);
            return new Description(
                    parameters == null ? List.of() : parameters.fields().int32s(),
                    columns == null ? null : ColumnDescription.read(columns));
        }
    }

    /** Sends the requests that describe a statement, with no Sync. {@code parsed} takes any error. */
    public Reply sendDescribe(String sql, List<Integer> types, Reply parsed, Reply described) throws IOException {
        parse(sql, types, parsed);
        backend.send(Target.statement(NAME).describe(), described);
        backend.send(Target.statement(NAME).close(), Reply.hidden());
        return described;
    }

    /** Sends the requests that run a query with no parameters, with no Sync. */
    public Reply sendQuery(String sql) throws IOException {
        parse(sql, List.of(), Reply.quiet());
        backend.send(Bind.NOTHING.named(NAME).message(), Reply.quiet());
        Reply executed = backend.send(EXECUTE, Reply.quiet());
        close();
        return executed;
    }

    public Description describe(String sql) throws IOException, SQLException {
        Reply parsed = Reply.hidden();
        Reply described = sendDescribe(sql, List.of(), parsed, Reply.hidden());
        sync();
        requireSuccess(parsed, described);
        return Description.of(described);
    }

    /** Runs one statement, and returns all that the server sends for it. */
    public Reply run(String sql, List<Integer> types, Bind values) throws IOException, SQLException {
        Reply parsed = parse(sql, types, Reply.hidden());
        Reply bound = backend.send(values.named(NAME).message(), Reply.hidden());
        Reply executed = backend.send(EXECUTE, Reply.hidden());
        backend.send(Message.SYNC, Reply.hidden());
        close();
        sync();
        requireSuccess(parsed, bound, executed);
        return executed;
    }

    public List<List<byte @Nullable []>> rows(String sql, List<Integer> types, Bind values)
            throws IOException, SQLException {
        List<List<byte @Nullable []>> rows = new ArrayList<>();
        for (Message message : run(sql, types, values).kept()) {
            if (message.type() == FromServer.DATA_ROW) {
                rows.add(message.fields().values());
            }
        }
        return rows;
    }

    /** Runs statements that have no parameters and no rows, as a simple query. */
    public void execute(String sql) throws IOException, SQLException {
        Reply reply = backend.send(Message.query(sql), Reply.hidden());
        backend.awaitReplies();
        requireSuccess(reply);
    }

    private Reply parse(String sql, List<Integer> types, Reply reply) throws IOException {
        // After an error, the last ones may not have been closed.
        close();
        return backend.send(new Parse(NAME, sql, types).message(), reply);
    }

    private void close() throws IOException {
        backend.send(Target.portal(NAME).close(), Reply.hidden());
        backend.send(Target.statement(NAME).close(), Reply.hidden());
    }

    private void sync() throws IOException {
        backend.send(Message.SYNC, Reply.hidden());
        backend.awaitReplies();
    }

    private static void requireSuccess(Reply... replies) throws SQLException {
        for (Reply reply : replies) {
            Diagnostic error = reply.error();
            if (error != null) {
                throw error.exception();
            }
            if (reply.failed()) {
                throw new SQLException(
                        "The server's answer to a question of Braid's is too large.",
                        SqlState.PROGRAM_LIMIT_EXCEEDED.code());
            }
        }
    }
}
