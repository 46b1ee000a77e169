package io.braid.testkit;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;

/**
 * One direction of a relayed connection. Bytes wait in a ring for half a round trip, and their room in it is free
 * again after the other half, when an acknowledgement would have come back. One thread receives and one delivers.
 */
final class DelayLine {
    /** Servers flush a large result in pieces of at least this size. */
    private static final int BULK_BYTES = 8192;

    private static final int END_OF_STREAM = -1;

    private record Segment(int length, long dueNanos) {}

    private final SocketChannel from;
    private final SocketChannel to;
    private final long oneWayNanos;
    private final ByteBuffer ring;
    private final IntConsumer onBytes;
    private final BooleanSupplier stalled;
    private final BlockingQueue<Segment> inFlight = new LinkedBlockingQueue<>();
    private final BlockingQueue<Segment> acknowledgements = new LinkedBlockingQueue<>();

    DelayLine(
            SocketChannel from,
            SocketChannel to,
            Duration roundTrip,
            int windowBytes,
            IntConsumer onBytes,
            BooleanSupplier stalled) {
        this.stalled = stalled;
        this.from = from;
        this.to = to;
        this.oneWayNanos = roundTrip.toNanos() / 2;
        this.ring = ByteBuffer.allocateDirect(windowBytes);
        this.onBytes = onBytes;
    }

    void receive() {
        int room = ring.capacity();
        int position = 0;
        try {
            while (true) {
                room += room == 0 ? await(acknowledgements) : 0;
                room += takeDue(acknowledgements);
                int wanted = Math.min(room, ring.capacity() - position);
                int length = from.read(ring.slice(position, wanted));
                if (length == END_OF_STREAM) {
                    return;
                }
                onBytes.accept(length);
                inFlight.add(afterOneWay(length));
                room -= length;
                position = (position + length) % ring.capacity();
                if (length >= BULK_BYTES && length < wanted) {
                    // Letting a stream pile up briefly saves a wake-up of both threads for each of its pieces.
                    LockSupport.parkNanos(oneWayNanos / 10);
                }
            }
        } catch (IOException | InterruptedException e) {
            // A broken connection ends the stream, as a closed one does.
        } finally {
            inFlight.add(afterOneWay(END_OF_STREAM));
        }
    }

    void deliver() {
        int position = 0;
        try {
            for (int length = await(inFlight); length != END_OF_STREAM; length = await(inFlight)) {
                while (stalled.getAsBoolean()) {
                    TimeUnit.MILLISECONDS.sleep(10);
                }
                ByteBuffer bytes = ring.slice(position, length);
                while (bytes.hasRemaining()) {
                    to.write(bytes);
                }
                acknowledgements.add(afterOneWay(length));
                position = (position + length) % ring.capacity();
            }
        } catch (IOException | InterruptedException e) {
            // Nobody is left to deliver to.
        }
    }

    private Segment afterOneWay(int length) {
        return new Segment(length, System.nanoTime() + oneWayNanos);
    }

    private static int await(BlockingQueue<Segment> queue) throws InterruptedException {
        Segment next = queue.take();
        // Thread.sleep would round up to whole milliseconds.
        for (long left; (left = next.dueNanos() - System.nanoTime()) > 0; ) {
            LockSupport.parkNanos(left);
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
        }
        return next.length();
    }

    private static int takeDue(BlockingQueue<Segment> queue) {
        long now = System.nanoTime();
        int bytes = 0;
        for (Segment next = queue.peek(); next != null && next.dueNanos() - now <= 0; next = queue.peek()) {
            bytes += queue.remove().length();
        }
        return bytes;
    }
}
