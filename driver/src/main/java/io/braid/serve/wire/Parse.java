package io.braid.serve.wire;

import java.net.ProtocolException;
import java.util.List;

/**
 * A request to prepare a statement.
 *
 * @param types those of its first parameters, with 0 for one that the server is to infer
 */
public record Parse(String name, String sql, List<Integer> types) {
    public static Parse read(Message message) throws ProtocolException {
        Fields fields = message.fields();
        return new Parse(fields.string(), fields.string(), fields.int32s());
    }

    public Message message() {
        Message.Builder message =
                Message.of(FromClient.PARSE).string(name).string(sql).int16(types.size());
        types.forEach(message::int32);
        return message.build();
    }
}
