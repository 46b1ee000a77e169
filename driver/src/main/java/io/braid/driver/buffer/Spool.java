package io.braid.driver.buffer;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.rewriter.sql.SqlState;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A private file that holds pages for which memory has no room. It is made on first use and leaves nothing behind. */
final class Spool implements AutoCloseable {
    private final Budget.Reservation disk;

    @GuardedBy("this")
    private @Nullable FileChannel file;

    @GuardedBy("this")
    private int unread;

    @GuardedBy("this")
    private long end;

    @GuardedBy("this")
    private boolean closed;

    /** Where a page was written. */
    record Entry(long position, int dataBytes, int rows) {}

    Spool(long limit) {
        this.disk = Budget.disk(limit);
    }

    /** Null if the process's spools are at their limit. */
    synchronized @Nullable Entry write(Page page) throws SQLException {
        if (!disk.tryHold(end + page.bytes())) {
            return null;
        }
        unread++;
        ByteBuffer starts = ByteBuffer.allocate(page.rows() * Integer.BYTES);
        starts.asIntBuffer().put(page.rowStarts());
        Entry entry = new Entry(end, page.data().length, page.rows());
        try {
            for (ByteBuffer buffer : List.of(starts, ByteBuffer.wrap(page.data()))) {
                while (buffer.hasRemaining()) {
                    end += file().write(buffer, end);
                }
            }
        } catch (IOException e) {
            throw failure(e);
        }
        return entry;
    }

    synchronized Page read(Entry entry) throws SQLException {
        ByteBuffer starts = ByteBuffer.allocate(entry.rows * Integer.BYTES);
        ByteBuffer data = ByteBuffer.allocate(entry.dataBytes);
        long position = entry.position;
        // An interrupted thread would close the channel, and the vendor's result ignores interrupts.
        boolean interrupted = Thread.interrupted();
        try {
            for (ByteBuffer buffer : List.of(starts, data)) {
                while (buffer.hasRemaining()) {
                    int read = file().read(buffer, position);
                    if (read < 0) {
                        throw new EOFException();
                    }
                    position += read;
                }
            }
            if (--unread == 0) {
                end = 0;
                file().truncate(0);
                disk.hold(0);
            }
        } catch (IOException e) {
            throw failure(e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        int[] rowStarts = new int[entry.rows];
        starts.flip().asIntBuffer().get(rowStarts);
        return new Page(data.array(), rowStarts);
    }

    @Override
    public synchronized void close() throws SQLException {
        closed = true;
        disk.close();
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    SQLException overLimit() {
        return new SQLException(
                "Cannot keep the rest of the result: the open results of this process would take more than braid.spoolLimit ("
                        + (disk.ceiling() >> 20)
                        + " MB) of temporary disk. Read a large result to its end, or close it, before you use its connection again; or raise the limit.",
                SqlState.CONFIGURATION_LIMIT_EXCEEDED.code());
    }

    @GuardedBy("this")
    private FileChannel file() throws IOException {
        if (closed) {
            throw new ClosedChannelException();
        }
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile("braid-", ".spool"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        return file;
    }

    private static SQLException failure(IOException cause) {
        return new SQLException(
                "Cannot keep the rest of the result in " + System.getProperty("java.io.tmpdir") + ": " + cause
                        + ". Free some space there, or set java.io.tmpdir.",
                SqlState.IO_ERROR.code(),
                cause);
    }
}
