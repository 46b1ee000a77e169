package io.braid.serve.wire;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.util.LinkedHashMap;
import java.util.Map;

/** A connection's first packet, which has no type, but a code that is a request or the protocol's version. */
public record Startup(int code, Message content) {
    public static final int CANCEL = 80877102;
    public static final int TLS = 80877103;
    public static final int GSS = 80877104;

    /** PostgreSQL's own limit. */
    public static final int LONGEST = 10_000;

    private static final int HEADER_BYTES = 2 * Integer.BYTES;

    public static Startup of(int code, byte[] content) {
        return new Startup(code, new Message('\0', content));
    }

    public static Startup of(int version, Map<String, String> parameters) {
        Message.Builder content = Message.of('\0');
        parameters.forEach((name, value) -> content.string(name).string(value));
        return new Startup(version, content.int8(0).build());
    }

    /** It reads no byte too many, as what follows a request for TLS must not pass for encrypted. */
    public static Startup read(InputStream stream) throws IOException {
        DataInputStream in = new DataInputStream(stream);
        int length = in.readInt();
        if (length < HEADER_BYTES || length > LONGEST) {
            throw new ProtocolException("The first packet is not PostgreSQL's, or has over " + LONGEST + " bytes.");
        }
        int code = in.readInt();
        byte[] content = new byte[length - HEADER_BYTES];
        in.readFully(content);
        return of(code, content);
    }

    public int majorVersion() {
        return code >>> Short.SIZE;
    }

    public Map<String, String> parameters() throws ProtocolException {
        Map<String, String> parameters = new LinkedHashMap<>();
        Fields fields = content.fields();
        for (String name = fields.string(); !name.isEmpty(); name = fields.string()) {
            parameters.put(name, fields.string());
        }
        return parameters;
    }

    public void writeTo(OutputStream stream) throws IOException {
        stream.write(Message.of('\0')
                .int32(HEADER_BYTES + content.body().length)
                .int32(code)
                .bytes(content.body())
                .build()
                .body());
    }
}
