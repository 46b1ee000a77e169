package io.braid.serve.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.braid.rewriter.sql.SqlState;
import java.net.ProtocolException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLWarning;
import org.postgresql.util.ServerErrorMessage;

/** An error or a notice. Its texts are kept as bytes, since the server's are in the client's encoding. */
public final class Diagnostic {
    private static final char SEVERITY = 'S';
    private static final char UNTRANSLATED_SEVERITY = 'V';
    private static final char STATE = 'C';
    private static final char TEXT = 'M';
    private static final char HINT = 'H';
    private static final char POSITION = 'P';
    private static final String FATAL = "FATAL";

    private final char type;
    private final Map<Character, byte[]> fields = new LinkedHashMap<>();

    private Diagnostic(char type) {
        this.type = type;
    }

    public static Diagnostic read(Message message) throws ProtocolException {
        Diagnostic diagnostic = new Diagnostic(message.type());
        Fields fields = message.fields();
        for (int code = fields.int8(); code != 0; code = fields.int8()) {
            diagnostic.fields.put((char) code, fields.terminated());
        }
        return diagnostic;
    }

    /** An error that ends the session. */
    public static Diagnostic fatal(SQLException failure) {
        return of(failure).with(SEVERITY, FATAL).with(UNTRANSLATED_SEVERITY, FATAL);
    }

    /** A warning becomes a notice. A server's own keeps its fields, but for the position, which is in a text of Braid's. */
    public static Diagnostic of(SQLException cause) {
        boolean isWarning = cause instanceof SQLWarning;
        ServerErrorMessage server = ofServer(cause);
        String severity = isWarning ? "WARNING" : "ERROR";
        if (isWarning && server != null) {
            severity = String.valueOf(server.getSeverity());
        }
        String state = String.valueOf(cause.getSQLState());
        Diagnostic diagnostic = new Diagnostic(isWarning ? FromServer.NOTICE : FromServer.ERROR)
                .with(SEVERITY, severity)
                .with(UNTRANSLATED_SEVERITY, severity)
                .with(STATE, state.matches("[0-9A-Z]{5}") ? state : SqlState.INTERNAL_ERROR.code())
                .with(TEXT, String.valueOf(server == null ? cause.getMessage() : server.getMessage()));
        return server == null
                ? diagnostic
                : diagnostic
                        .with('D', server.getDetail())
                        .with(HINT, server.getHint())
                        .with('W', server.getWhere())
                        .with('s', server.getSchema())
                        .with('t', server.getTable())
                        .with('c', server.getColumn())
                        .with('d', server.getDatatype())
                        .with('n', server.getConstraint())
                        .with('R', server.getRoutine());
    }

    public String state() {
        return field(STATE);
    }

    public boolean isFatal() {
        return Set.of(FATAL, "PANIC").contains(field(UNTRANSLATED_SEVERITY));
    }

    public Diagnostic withoutPosition() {
        fields.remove(POSITION);
        return this;
    }

    public Diagnostic withHint(String hint) {
        return with(HINT, hint);
    }

    public PSQLException exception() {
        return new PSQLException(new ServerErrorMessage(new String(message().body(), UTF_8)));
    }

    public Message message() {
        Message.Builder message = Message.of(type);
        fields.forEach((code, text) -> message.int8(code).bytes(text).int8(0));
        return message.int8(0).build();
    }

    @Override
    public String toString() {
        return field(TEXT);
    }

    private static @Nullable ServerErrorMessage ofServer(SQLException cause) {
        if (cause instanceof PSQLWarning warning) {
            return warning.getServerErrorMessage();
        }
        return cause instanceof PSQLException failure ? failure.getServerErrorMessage() : null;
    }

    private String field(char code) {
        return new String(fields.getOrDefault(code, new byte[0]), UTF_8);
    }

    private Diagnostic with(char code, @Nullable String text) {
        if (text != null) {
            fields.put(code, text.replace('\0', '\uFFFD').getBytes(UTF_8));
        }
        return this;
    }
}
