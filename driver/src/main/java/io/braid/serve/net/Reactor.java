package io.braid.serve.net;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs each connection's next step when bytes have arrived for it. A thread for each would be woken twice for every statement, which takes longer than
 * to relay one. So one thread leads, and runs the steps itself. A step that is about to block keeps that thread, and another takes the lead.
 */
public final class Reactor {
    private static final long IDLE_THREAD_SECONDS = 2;

    // On a busy machine every client waits while a new leader is scheduled. So after a step has blocked, so many more
    // get other threads from the start.
    private static final int STEPS_ASIDE = 32;

    private final Selector selector = Selector.open();
    private final Executor threads = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, IDLE_THREAD_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), Worker::new);

    // It belongs to whichever thread leads.
    private final Deque<Watch> ready = new ArrayDeque<>();

    /** Deals with all that has arrived, and returns false once the connection's work is over. */
    public interface Step {
        boolean run() throws IOException;
    }

    public Reactor() throws IOException {
        threads.execute(this::lead);
    }

    /** A step must call this before it waits for anything, or works for long. On any other thread it does nothing. */
    public static void beforeBlocking() {
        if (Thread.currentThread() instanceof Worker worker && worker.running != null) {
            worker.running.stepsAside = STEPS_ASIDE;
            if (worker.leads) {
                worker.leads = false;
                worker.running.handOver();
            }
        }
    }

    /** Runs the step now, and then whenever bytes have arrived, until it ends or the socket is closed. */
    public CompletableFuture<Void> watch(ChannelSocket socket, Step step) throws IOException {
        Watch watch = new Watch(socket.register(selector), step);
        socket.whenClosed(watch::endIfIdle);
        watch.runAside();
        return watch.end;
    }

    private void lead() {
        Worker worker = (Worker) Thread.currentThread();
        Consumer<SelectionKey> note = key -> ready.add((Watch) key.attachment());
        worker.leads = true;
        while (true) {
            Watch next = ready.poll();
            if (next == null) {
                select(note);
            } else if (next.stepsAside > 0) {
                next.stepsAside--;
                next.runAside();
            } else {
                next.run();
                if (!worker.leads) {
                    next.resume();
                    return;
                }
            }
        }
    }

    private void select(Consumer<SelectionKey> note) {
        try {
            selector.select(note);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Worker extends Thread {
        private @Nullable Watch running;
        private boolean leads;

        Worker(Runnable task) {
            super(task, "braid-relay");
            setDaemon(true);
        }
    }

    private final class Watch {
        private final SelectionKey key;
        private final Step step;
        private final CompletableFuture<Void> end = new CompletableFuture<>();

        // Set while its step runs, and for good once it has ended.
        private final AtomicBoolean isTaken = new AtomicBoolean();

        // It passes between threads with the key's interest.
        private int stepsAside;

        Watch(SelectionKey key, Step step) {
            this.key = key;
            this.step = step;
            key.attach(this);
        }

        void run() {
            if (!isTaken.compareAndSet(false, true)) {
                return;
            }
            Worker worker = (Worker) Thread.currentThread();
            worker.running = this;
            try {
                if (step.run()) {
                    isTaken.set(false);
                    if (!key.isValid()) {
                        endIfIdle();
                    }
                    return;
                }
                key.cancel();
                end.complete(null);
            } catch (IOException | RuntimeException | Error e) {
                key.cancel();
                end.completeExceptionally(e);
            } finally {
                worker.running = null;
            }
        }

        void runAside() {
            listenFor(0);
            threads.execute(() -> {
                run();
                resume();
            });
        }

        void handOver() {
            listenFor(0);
            threads.execute(Reactor.this::lead);
        }

        void resume() {
            listenFor(SelectionKey.OP_READ);
            selector.wakeup();
        }

        /** The system keeps a closed socket until the selector has let go of it. */
        void endIfIdle() {
            if (isTaken.compareAndSet(false, true)) {
                end.complete(null);
            }
            selector.wakeup();
        }

        private void listenFor(int operations) {
            try {
                key.interestOps(operations);
            } catch (CancelledKeyException closed) {
                endIfIdle();
            }
        }
    }
}
