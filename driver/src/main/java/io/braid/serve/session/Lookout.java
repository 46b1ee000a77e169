package io.braid.serve.session;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.driver.support.Threads;
import io.braid.serve.net.ChunkSource;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A client's stream, which can be watched for its end while the client's own thread is busy with a statement. */
final class Lookout extends ChunkSource {
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final InputStream stream;
    private final Runnable whenEnded;

    @GuardedBy("this")
    private @Nullable Future<?> timer;

    // The next byte, if another thread has begun to read it.
    private volatile @Nullable CompletableFuture<Integer> ahead;

    Lookout(InputStream stream, Runnable whenEnded) {
        this.stream = stream;
        this.whenEnded = whenEnded;
    }

    /** Nothing may be read until {@link #stop}. */
    synchronized void start() {
        timer = Threads.schedule(this::readAhead, PATIENCE_NANOS);
    }

    synchronized void stop() {
        requireNonNull(timer).cancel(false);
        timer = null;
    }

    /** A byte that another thread is waiting for counts, as no reactor will see it arrive. */
    @Override
    public int available() throws IOException {
        return ahead == null ? stream.available() : 1;
    }

    @Override
    public int read(byte[] target, int offset, int most) throws IOException {
        CompletableFuture<Integer> next = ahead;
        if (next == null) {
            return stream.read(target, offset, most);
        }
        ahead = null;
        int first = next.join();
        if (first < 0) {
            return -1;
        }
        target[offset] = (byte) first;
        return 1;
    }

    private synchronized void readAhead() {
        if (timer != null && ahead == null) {
            ahead = CompletableFuture.supplyAsync(this::awaitByte, Threads.executor("braid-lookout"));
        }
    }

    private int awaitByte() {
        int next;
        try {
            next = stream.read();
        } catch (IOException lost) {
            next = -1;
        }
        if (next < 0) {
            whenEnded.run();
        }
        return next;
    }
}
