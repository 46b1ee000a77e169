package io.braid.serve.wire;

import java.net.ProtocolException;

/** The prepared statement or the portal that is to be described or closed. */
public record Target(boolean isPortal, String name) {
    public static Target statement(String name) {
        return new Target(false, name);
    }

    public static Target portal(String name) {
        return new Target(true, name);
    }

    public static Target read(Message message) throws ProtocolException {
        Fields fields = message.fields();
        return new Target(fields.int8() == 'P', fields.string());
    }

    public Message describe() {
        return message(FromClient.DESCRIBE);
    }

    public Message close() {
        return message(FromClient.CLOSE);
    }

    private Message message(char type) {
        return Message.of(type).int8(isPortal ? 'P' : 'S').string(name).build();
    }
}
