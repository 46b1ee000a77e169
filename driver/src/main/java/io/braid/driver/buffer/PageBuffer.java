package io.braid.driver.buffer;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.sql.SqlState;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Carries pages from readers to the caller in bounded memory, in one queue for each job. A reader that is ahead waits.
 * If the caller stops reading, or needs the connection, the readers go on into a spool, so that they can let go.
 */
public final class PageBuffer implements AutoCloseable {
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(10);
    // The jobs that the caller wants next may pass the budget by this many pages, or the others could starve them.
    private static final int RESERVED_PAGES = 4;

    private final long budget;
    private final Budget.Reservation memory;
    private final Spool spool;

    @GuardedBy("this")
    private final NavigableMap<Integer, Deque<Entry>> queues = new TreeMap<>();

    @GuardedBy("this")
    private final BitSet finished = new BitSet();

    @GuardedBy("this")
    private long held;

    @GuardedBy("this")
    private int wantedFrom;

    @GuardedBy("this")
    private int wantedTo = 1;

    @GuardedBy("this")
    private long lastRead = System.nanoTime();

    @GuardedBy("this")
    private WhenIdle whenIdle;

    @GuardedBy("this")
    private boolean callerWaits;

    @GuardedBy("this")
    private boolean spilling;

    @GuardedBy("this")
    private boolean discarding;

    @GuardedBy("this")
    private @Nullable SQLException failure;

    private record Entry(@Nullable Page page, Spool.@Nullable Entry spilled) {}

    /** What becomes of the readers when the caller has not read for a while. */
    public enum WhenIdle {
        /** They go on into the spool, for as long as that has room. */
        SPILL,
        WAIT,
        /** They are given up, as a cursor is when its transaction has ended. */
        FAIL
    }

    public PageBuffer(long budget, Settings settings, WhenIdle whenIdle) {
        this.budget = budget;
        this.memory = Budget.memory(settings.memoryLimit());
        this.spool = new Spool(settings.spoolLimit());
        this.whenIdle = whenIdle;
    }

    /** Adds a page of a job, waiting for room unless pages are being spilled. */
    public void put(int job, Page page) throws SQLException, InterruptedException {
        while (!putInMemory(job, page)) {
            Spool.Entry spilled = spool.write(page);
            if (spilled != null) {
                add(job, new Entry(null, spilled));
                return;
            }
            awaitDisk();
        }
    }

    /** False if the page is to be spilled instead. */
    private synchronized boolean putInMemory(int job, Page page) throws SQLException, InterruptedException {
        while (!discarding && !hasRoom(job, page)) {
            long left = callerWaits || whenIdle == WhenIdle.WAIT
                    ? PAUSE_NANOS
                    : PAUSE_NANOS - (System.nanoTime() - lastRead);
            if (spilling || (left <= 0 && whenIdle == WhenIdle.SPILL)) {
                return false;
            }
            if (left <= 0) {
                throw new SQLException(
                        "The result's cursor ended with its transaction. Read it before you commit, or set no fetch size.",
                        SqlState.INVALID_CURSOR_NAME.code());
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        add(job, new Entry(page, null));
        return true;
    }

    /** A result that is merely idle can wait. One whose connection is needed cannot. */
    private synchronized void awaitDisk() throws SQLException, InterruptedException {
        if (spilling) {
            throw spool.overLimit();
        }
        TimeUnit.NANOSECONDS.timedWait(this, PAUSE_NANOS);
    }

    public synchronized void whenIdle(WhenIdle policy) {
        whenIdle = policy;
        lastRead = System.nanoTime();
        notifyAll();
    }

    public synchronized void finish(int job) {
        finished.set(job);
        notifyAll();
    }

    /** Waits until {@link #take} would not have to, or the time is up. */
    public synchronized boolean await(int fromJob, int toJob, long nanos) throws InterruptedException {
        if (wantedFrom != fromJob || wantedTo != toJob) {
            wantedFrom = fromJob;
            wantedTo = toJob;
            notifyAll();
        }
        long deadline = System.nanoTime() + nanos;
        callerWaits = true;
        try {
            while (!isReady() && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
            return isReady();
        } finally {
            callerWaits = false;
            lastRead = System.nanoTime();
        }
    }

    /** The next page of the jobs last awaited, or null if they have ended. */
    public @Nullable Page take() throws SQLException {
        Entry entry;
        synchronized (this) {
            throwFailure();
            Map.Entry<Integer, Deque<Entry>> first =
                    queues.subMap(wantedFrom, true, wantedTo, false).firstEntry();
            if (first == null) {
                return null;
            }
            entry = first.getValue().remove();
            if (first.getValue().isEmpty()) {
                queues.remove(first.getKey());
            }
            held -= entry.page == null ? 0 : entry.page.bytes();
            memory.hold(held);
            notifyAll();
        }
        return entry.spilled != null ? spool.read(entry.spilled) : entry.page;
    }

    /** The next page of so many jobs, which have all ended; null after the last. */
    public @Nullable Page takeNow(int jobs) throws SQLException {
        synchronized (this) {
            wantedFrom = 0;
            wantedTo = jobs;
        }
        return take();
    }

    public synchronized void throwFailure() throws SQLException {
        if (failure != null) {
            throw failure;
        }
    }

    /** Whether all of so many jobs have ended, and all their pages have been taken. */
    public synchronized boolean isExhausted(int jobs) {
        return failure == null && queues.isEmpty() && finished.nextClearBit(0) >= jobs;
    }

    /** Whether a reader more would have room to work in. */
    public synchronized boolean hasSpareRoom() {
        return held < Math.min(budget, memory.available()) * 3 / 4;
    }

    /** Lets the readers run to their end, whether or not the caller reads. */
    public synchronized void spill() {
        spilling = true;
        notifyAll();
    }

    /** Drops all pages, now and to come. The first failure is what the caller gets instead. */
    public synchronized void fail(SQLException cause) {
        failure = failure == null ? cause : failure;
        discarding = true;
        queues.clear();
        memory.close();
        notifyAll();
    }

    @Override
    public void close() throws SQLException {
        memory.close();
        spool.close();
    }

    private synchronized void add(int job, Entry entry) {
        if (!discarding) {
            queues.computeIfAbsent(job, unused -> new ArrayDeque<>()).add(entry);
            held += entry.page == null ? 0 : entry.page.bytes();
            memory.hold(held);
            notifyAll();
        }
    }

    @GuardedBy("this")
    private boolean isReady() {
        return failure != null
                || !queues.subMap(wantedFrom, wantedTo).isEmpty()
                || finished.nextClearBit(wantedFrom) >= wantedTo;
    }

    @GuardedBy("this")
    private boolean hasRoom(int job, Page page) {
        if (held + page.bytes() <= Math.min(budget, memory.available())) {
            return true;
        }
        return job >= wantedFrom
                && job < wantedTo
                && queues.subMap(wantedFrom, wantedTo).values().stream()
                                .limit(RESERVED_PAGES)
                                .mapToInt(Deque::size)
                                .sum()
                        < RESERVED_PAGES;
    }
}
