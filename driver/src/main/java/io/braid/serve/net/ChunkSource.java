package io.braid.serve.net;

import java.io.IOException;
import java.io.InputStream;

/** A stream that needs only to read into an array. */
public abstract class ChunkSource extends InputStream {
    @Override
    public abstract int read(byte[] target, int offset, int most) throws IOException;

    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }
}
