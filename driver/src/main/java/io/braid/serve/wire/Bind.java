package io.braid.serve.wire;

import java.net.ProtocolException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request to make a portal of a statement and its parameters. A list of formats has one for each value, one for all, or none. */
public record Bind(
        String portal,
        String statement,
        List<Integer> formats,
        List<byte @Nullable []> values,
        List<Integer> resultFormats) {
    public static final int BINARY = 1;

    /** What a simple query amounts to. */
    public static final Bind NOTHING = new Bind("", "", List.of(), List.of(), List.of());

    public static Bind read(Message message) throws ProtocolException {
        Fields fields = message.fields();
        return new Bind(fields.string(), fields.string(), fields.int16s(), fields.values(), fields.int16s());
    }

    public boolean hasBinaryValues() {
        return formats.contains(BINARY);
    }

    public boolean isBinaryColumn(int index) {
        int place = resultFormats.size() == 1 ? 0 : index;
        return place < resultFormats.size() && resultFormats.get(place) == BINARY;
    }

    public Bind withResultFormats(List<Integer> others) {
        return new Bind(portal, statement, formats, values, others);
    }

    /** For a portal and a statement that both have this name. */
    public Bind named(String name) {
        return new Bind(name, name, formats, values, resultFormats);
    }

    public Message message() {
        Message.Builder message = Message.of(FromClient.BIND).string(portal).string(statement);
        message.int16(formats.size());
        formats.forEach(message::int16);
        message.int16(values.size());
        for (byte[] value : values) {
            message.value(value);
        }
        message.int16(resultFormats.size());
        resultFormats.forEach(message::int16);
        return message.build();
    }
}
