package io.braid.driver.connector.postgres;

import io.braid.driver.spi.Progress;
import io.braid.driver.spi.Volume;
import io.braid.rewriter.plan.Caps;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Stands between pgjdbc and its socket, and turns the rows of a result aside once they have passed its caps. pgjdbc holds a result whole, and a
 * query that was cut off could not safely run again. This way it runs once, with the bytes that the stock driver would send, and pgjdbc still sees
 * how it ends.
 */
final class RowValve extends InputStream {
    private static final byte DATA_ROW = 'D';
    private static final byte COMMAND_COMPLETE = 'C';
    // A message has its type, and then a length that counts itself.
    private static final int HEADER_BYTES = 1 + Integer.BYTES;

    private final InputStream socket;

    // The driver reads under a lock of its own, which guards these.
    private int headerRead;
    private byte type;
    private int length;
    private int left;
    private @Nullable ByteBuffer diverted;

    private volatile @Nullable Watch watch;

    /** Takes the body of a {@code DataRow} message. It must not throw, or the driver would lose its place among the messages. */
    interface Sink {
        void add(ByteBuffer row);
    }

    /** The rows that one thread's query has received. */
    static final class Watch {
        private final Thread thread = Thread.currentThread();
        private final Caps caps;
        private final Sink sink;
        private final Progress progress;
        private long rows;
        private long bytes;
        private boolean hasEnded;

        private Watch(Caps caps, Sink sink, Progress progress) {
            this.caps = caps;
            this.sink = sink;
            this.progress = progress;
        }

        private boolean isFull() {
            return rows >= caps.rows() || bytes >= caps.bytes();
        }

        private void count(int rowLength) {
            rows++;
            bytes += rowLength;
        }

        Volume volume() {
            return new Volume(rows, bytes);
        }
    }

    RowValve(InputStream socket) {
        this.socket = socket;
    }

    /** Until {@link #stopWatching}, applies caps to the first result with rows that this thread reads. */
    Watch watch(Caps caps, Sink sink, Progress progress) {
        Watch started = new Watch(caps, sink, progress);
        watch = started;
        return started;
    }

    void stopWatching() {
        watch = null;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] target, int offset, int most) throws IOException {
        while (true) {
            int count = socket.read(target, offset, most);
            int kept = count <= 0 ? count : sift(target, offset, offset + count) - offset;
            if (kept != 0 || count == 0) {
                return kept;
            }
        }
    }

    @Override
    public int available() throws IOException {
        return socket.available();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    /** Takes the diverted rows out of these bytes, and returns the end of what is left. */
    private int sift(byte[] data, int start, int end) {
        int kept = start;
        for (int position = start; position < end; ) {
            int passed = headerRead == 0 && kept == position ? passRows(data, position, end) : position;
            if (passed > position) {
                position = passed;
                kept = passed;
                continue;
            }
            int count = 1;
            if (headerRead == 0) {
                begin(data[position]);
            } else if (headerRead < HEADER_BYTES) {
                length = length << Byte.SIZE | Byte.toUnsignedInt(data[position]);
            } else {
                count = Math.min(left, end - position);
            }
            if (diverted == null) {
                if (kept != position) {
                    System.arraycopy(data, position, data, kept, count);
                }
                kept += count;
            } else if (headerRead == HEADER_BYTES) {
                diverted.put(data, position, count);
            }
            position += count;
            advance(count);
        }
        Watch current = watching();
        if (current != null) {
            current.progress.noteBytes(current.bytes);
        }
        return kept;
    }

    /** Counts the rows that are here whole and within the caps, which is nearly all of them, and returns where they end. */
    private int passRows(byte[] data, int start, int end) {
        Watch current = watching();
        ByteBuffer bytes = ByteBuffer.wrap(data);
        int position = start;
        while (end - position >= HEADER_BYTES && data[position] == DATA_ROW && (current == null || !current.isFull())) {
            int rowLength = bytes.getInt(position + 1);
            if (rowLength >= end - position) {
                break;
            }
            position += 1 + rowLength;
            if (current != null) {
                current.count(rowLength);
            }
        }
        return position;
    }

    private void begin(byte first) {
        type = first;
        length = 0;
        Watch current = first == DATA_ROW ? watching() : null;
        diverted = current != null && current.isFull() ? ByteBuffer.allocate(0) : null;
    }

    private void advance(int count) {
        if (headerRead == HEADER_BYTES) {
            left -= count;
        } else if (++headerRead == HEADER_BYTES) {
            left = length - Integer.BYTES;
            diverted = diverted == null ? null : ByteBuffer.allocate(left);
        }
        if (headerRead == HEADER_BYTES && left == 0) {
            headerRead = 0;
            Watch current = watching();
            if (current != null && type == DATA_ROW) {
                current.count(length);
                if (diverted != null) {
                    current.sink.add(diverted.flip());
                }
            } else if (current != null && type == COMMAND_COMPLETE) {
                current.hasEnded = current.rows > 0;
            }
            diverted = null;
        }
    }

    private @Nullable Watch watching() {
        Watch current = watch;
        return current != null && !current.hasEnded && current.thread.equals(Thread.currentThread()) ? current : null;
    }
}
