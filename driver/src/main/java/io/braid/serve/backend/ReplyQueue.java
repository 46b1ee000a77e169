package io.braid.serve.backend;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.serve.net.Reactor;
import io.braid.serve.wire.FromClient;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The replies that the server owes, in the order in which it will give them. */
final class ReplyQueue {
    @GuardedBy("this")
    private final Deque<Reply> due = new ArrayDeque<>();

    // After an error, the server skips all up to a Sync.
    @GuardedBy("this")
    private boolean isSkipping;

    @GuardedBy("this")
    private boolean isClosed;

    @GuardedBy("this")
    private boolean isAwaited;

    private volatile boolean isCopyingIn;
    private final AtomicLong transaction = new AtomicLong();

    synchronized void add(Reply reply) {
        isSkipping &= reply.request() != FromClient.SYNC;
        if (isSkipping) {
            reply.end(true, transaction());
        } else {
            due.add(reply);
        }
    }

    synchronized @Nullable Reply first() {
        return due.peek();
    }

    /** Ends the first reply, whose last message the client has been given, and returns the next. */
    synchronized @Nullable Reply removeFirst() {
        Reply ended = due.remove();
        if (ended.error() != null && !ended.endsWithReady()) {
            while (!due.isEmpty() && due.element().request() != FromClient.SYNC) {
                due.remove().end(true, transaction());
            }
            isSkipping = due.isEmpty();
        }
        if (isAwaited) {
            notifyAll();
        }
        return due.peek();
    }

    /** Whether the server waits for nothing but a new request. */
    synchronized boolean isSettled() {
        return due.isEmpty() && !isSkipping;
    }

    long transaction() {
        return transaction.get();
    }

    void noteTransactionEnd() {
        transaction.incrementAndGet();
    }

    boolean isCopyingIn() {
        return isCopyingIn;
    }

    synchronized void noteCopyingIn(boolean copies) {
        isCopyingIn = copies;
        notifyAll();
    }

    /** Waits until no such reply is owed, or until the server waits for the rows of a {@code COPY}. */
    synchronized void await(Predicate<Reply> isWanted) throws IOException {
        Reactor.beforeBlocking();
        isAwaited = true;
        try {
            while (!isClosed && !isCopyingIn && due.stream().anyMatch(isWanted)) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } finally {
            isAwaited = false;
        }
        if (isClosed) {
            throw new EOFException("The server has closed the connection.");
        }
    }

    synchronized void close() {
        isClosed = true;
        notifyAll();
    }
}
