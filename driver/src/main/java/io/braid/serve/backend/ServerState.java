package io.braid.serve.backend;

import io.braid.serve.wire.Fields;
import io.braid.serve.wire.FromServer;
import io.braid.serve.wire.Message;
import java.net.ProtocolException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the server has reported of a session. */
public final class ServerState {
    private static final char IDLE = 'I';
    private static final char ABORTED = 'E';

    private final Map<String, String> settings = new ConcurrentHashMap<>();
    private volatile char status = IDLE;
    private volatile boolean hasFailed;
    private volatile String lastTag = "";
    private volatile @Nullable String whyOnlyRelayed;

    /** Returns the message. */
    Message note(Message message) throws ProtocolException {
        Fields fields = message.fields();
        switch (message.type()) {
            case FromServer.READY -> status = (char) fields.int8();
            case FromServer.COMMAND_COMPLETE -> lastTag = fields.string();
            case FromServer.PARAMETER_STATUS -> {
                settings.put(fields.string(), fields.string());
                whyOnlyRelayed = findWhyOnlyRelayed();
            }
            default -> {}
        }
        return message;
    }

    void noteFailed(boolean failed) {
        hasFailed = failed;
    }

    /** Whether the client has been given an error of the server's since it was last told that the server is ready. */
    public boolean hasFailed() {
        return hasFailed;
    }

    public boolean isInTransaction() {
        return status != IDLE;
    }

    public boolean isAborted() {
        return status == ABORTED;
    }

    /** That of the last statement that the engine has sent. */
    public String lastTag() {
        return lastTag;
    }

    public String setting(String name) {
        return settings.getOrDefault(name, "");
    }

    /** The setting under which the engine cannot read the session's texts; null if there is none. */
    public @Nullable String whyOnlyRelayed() {
        return whyOnlyRelayed;
    }

    Message ready() {
        return Message.of(FromServer.READY).int8(status).build();
    }

    private @Nullable String findWhyOnlyRelayed() {
        // Under SQL_ASCII, the client gets the server's own bytes.
        String encoding =
                setting(setting("client_encoding").equals("SQL_ASCII") ? "server_encoding" : "client_encoding");
        if (!encoding.equals("UTF8")) {
            return "client_encoding is not UTF8";
        }
        if (!setting("DateStyle").startsWith("ISO")) {
            return "DateStyle is not ISO";
        }
        return setting("standard_conforming_strings").equals("off") ? "standard_conforming_strings is off" : null;
    }
}
