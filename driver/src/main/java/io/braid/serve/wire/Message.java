package io.braid.serve.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** One whole message. */
public final class Message {
    public static final Message SYNC = of(FromClient.SYNC).build();
    public static final Message FLUSH = of(FromClient.FLUSH).build();

    private final char type;
    private final byte[] body;

    public Message(char type, byte[] body) {
        this.type = type;
        this.body = body;
    }

    public static Builder of(char type) {
        return new Builder(type);
    }

    public static Message query(String sql) {
        return of(FromClient.QUERY).string(sql).build();
    }

    public char type() {
        return type;
    }

    public byte[] body() {
        return body;
    }

    public Fields fields() {
        return new Fields(body);
    }

    /** Takes a message's fields in their order. */
    public static final class Builder {
        private final char type;
        private final ByteArrayOutputStream body = new ByteArrayOutputStream();

        private Builder(char type) {
            this.type = type;
        }

        public Builder int8(int value) {
            body.write(value);
            return this;
        }

        public Builder int16(int value) {
            return int8(value >> Byte.SIZE).int8(value);
        }

        public Builder int32(int value) {
            return int16(value >> Short.SIZE).int16(value);
        }

        public Builder bytes(byte[] value) {
            body.writeBytes(value);
            return this;
        }

        /** A length, which is -1 for NULL, and so many bytes. */
        public Builder value(byte @Nullable [] value) {
            return value == null ? int32(-1) : int32(value.length).bytes(value);
        }

        /** A zero would end the text early, and the rest would be read as other fields. */
        public Builder string(String value) {
            return bytes(value.replace('\0', '\uFFFD').getBytes(UTF_8)).int8(0);
        }

        public Message build() {
            return new Message(type, body.toByteArray());
        }
    }
}
