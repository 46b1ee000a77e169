package io.braid.serve.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a message's fields in their order. No length that it finds is trusted. */
public final class Fields {
    private final byte[] body;
    private int position;

    Fields(byte[] body) {
        this.body = body;
    }

    public int int8() throws ProtocolException {
        require(1);
        return Byte.toUnsignedInt(body[position++]);
    }

    /** Unsigned, as counts are. */
    public int int16() throws ProtocolException {
        return int8() << Byte.SIZE | int8();
    }

    public int int32() throws ProtocolException {
        return int16() << Short.SIZE | int16();
    }

    public byte[] bytes(int count) throws ProtocolException {
        require(count);
        position += count;
        return Arrays.copyOfRange(body, position - count, position);
    }

    public byte[] rest() throws ProtocolException {
        return bytes(body.length - position);
    }

    /** A length, which is -1 for NULL, and so many bytes. */
    public byte @Nullable [] value() throws ProtocolException {
        int length = int32();
        return length == -1 ? null : bytes(length);
    }

    /** A count, and so many values. */
    public List<byte @Nullable []> values() throws ProtocolException {
        List<byte @Nullable []> values = new ArrayList<>();
        for (int left = int16(); left > 0; left--) {
            values.add(value());
        }
        return values;
    }

    /** A count, and so many formats. */
    public List<Integer> int16s() throws ProtocolException {
        List<Integer> numbers = new ArrayList<>();
        for (int left = int16(); left > 0; left--) {
            numbers.add(int16());
        }
        return numbers;
    }

    /** A count, and so many types. */
    public List<Integer> int32s() throws ProtocolException {
        List<Integer> numbers = new ArrayList<>();
        for (int left = int16(); left > 0; left--) {
            numbers.add(int32());
        }
        return numbers;
    }

    /** A text in any encoding, without the zero that ends it. */
    public byte[] terminated() throws ProtocolException {
        byte[] text = bytes(terminator() - position);
        position++;
        return text;
    }

    /** Each byte that is not UTF-8 becomes U+FFFD. */
    public String string() throws ProtocolException {
        int start = position;
        int end = terminator();
        position = end + 1;
        return end == start ? "" : new String(body, start, end - start, UTF_8);
    }

    private int terminator() throws ProtocolException {
        int end = position;
        while (end < body.length && body[end] != 0) {
            end++;
        }
        require(end + 1 - position);
        return end;
    }

    private void require(int count) throws ProtocolException {
        if (count < 0 || count > body.length - position) {
            throw new ProtocolException("A message ends in the middle of a field.");
        }
    }
}
