package io.braid.serve.backend;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.serve.net.ChunkSink;
import io.braid.serve.net.ChunkSource;
import io.braid.serve.net.Reactor;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/** A few buffers between two threads. Unlike the JDK's pipe, it outlives the threads that use it, and wakes them at once. */
final class Pipe extends ChunkSource {
    private static final int MOST_CHUNKS = 4;

    @GuardedBy("this")
    private final Deque<ByteBuffer> chunks = new ArrayDeque<>();

    @GuardedBy("this")
    private boolean isClosed;

    OutputStream sink() {
        return new ChunkSink(this::add);
    }

    @Override
    public synchronized int read(byte[] target, int offset, int most) {
        awaitChange(true);
        ByteBuffer first = chunks.peek();
        if (first == null) {
            return -1;
        }
        int count = Math.min(most, first.remaining());
        first.get(target, offset, count);
        if (!first.hasRemaining()) {
            chunks.remove();
            notifyAll();
        }
        return count;
    }

    @Override
    public synchronized int available() {
        return chunks.stream().mapToInt(ByteBuffer::remaining).sum();
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        notifyAll();
    }

    private synchronized void add(byte[] data, int offset, int length) {
        if (chunks.size() == MOST_CHUNKS) {
            Reactor.beforeBlocking();
        }
        awaitChange(false);
        if (!isClosed) {
            chunks.add(ByteBuffer.wrap(Arrays.copyOfRange(data, offset, offset + length)));
            notifyAll();
        }
    }

    /** As a socket does, it leaves an interrupt for later. */
    @GuardedBy("this")
    private void awaitChange(boolean forReading) {
        boolean wasInterrupted = false;
        while (!isClosed && chunks.size() == (forReading ? 0 : MOST_CHUNKS)) {
            try {
                wait();
            } catch (InterruptedException e) {
                wasInterrupted = true;
            }
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
