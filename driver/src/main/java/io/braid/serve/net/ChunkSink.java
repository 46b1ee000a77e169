package io.braid.serve.net;

import java.io.IOException;
import java.io.OutputStream;

/** A stream that gives each write to a function. */
public final class ChunkSink extends OutputStream {
    private final Receiver receiver;

    public interface Receiver {
        void accept(byte[] data, int offset, int length) throws IOException;
    }

    public ChunkSink(Receiver receiver) {
        this.receiver = receiver;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] data, int offset, int length) throws IOException {
        receiver.accept(data, offset, length);
    }
}
