package io.braid.serve.wire;

import io.braid.serve.net.Reactor;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Buffers messages for a stream. Two threads may share it, so whoever writes a message in parts holds its lock. */
public final class MessageWriter extends OutputStream {
    private final OutputStream stream;
    private final byte[] buffer;
    private final Lock lock = new ReentrantLock();
    private int size;

    public MessageWriter(OutputStream stream, int bufferSize) {
        this.stream = stream;
        this.buffer = new byte[bufferSize];
    }

    public void lock() {
        if (!lock.tryLock()) {
            // Its holder may be waiting for a slow client.
            Reactor.beforeBlocking();
            lock.lock();
        }
    }

    public void unlock() {
        lock.unlock();
    }

    public void send(Message message) throws IOException {
        lock();
        try {
            header(message.type(), message.body().length);
            write(message.body());
        } finally {
            unlock();
        }
    }

    public void header(char type, int bodyLength) throws IOException {
        write(type);
        int32(bodyLength + Integer.BYTES);
    }

    public void int16(int value) throws IOException {
        write(value >> Byte.SIZE);
        write(value);
    }

    public void int32(int value) throws IOException {
        int16(value >> Short.SIZE);
        int16(value);
    }

    @Override
    public void write(int value) throws IOException {
        if (size == buffer.length) {
            flush();
        }
        buffer[size++] = (byte) value;
    }

    @Override
    public void write(byte[] data, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            if (size == buffer.length) {
                flush();
            }
            int count = Math.min(length - done, buffer.length - size);
            System.arraycopy(data, offset + done, buffer, size, count);
            size += count;
            done += count;
        }
    }

    @Override
    public void flush() throws IOException {
        lock();
        try {
            if (size > 0) {
                stream.write(buffer, 0, size);
                size = 0;
            }
        } finally {
            unlock();
        }
    }
}
