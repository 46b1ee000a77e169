package io.braid.driver.page;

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
    private final Spool spool = new Spool();
    private final NavigableMap<Integer, Deque<Entry>> queues = new TreeMap<>();
    private final BitSet finished = new BitSet();
    private long held;
    private int wantedFrom;
    private int wantedTo = 1;
    private long lastRead = System.nanoTime();
    private boolean callerWaits;
    private boolean spilling;
    private boolean discarding;
    private @Nullable SQLException failure;

    private record Entry(@Nullable Page page, Spool.@Nullable Entry spilled) {}

    public PageBuffer(long budget) {
        this.budget = budget;
    }

    /** Adds a page of a job, waiting for room unless pages are being spilled. */
    public void put(int job, Page page) throws SQLException, InterruptedException {
        synchronized (this) {
            while (!discarding && !spilling && !hasRoom(job, page)) {
                long left = callerWaits ? PAUSE_NANOS : PAUSE_NANOS - (System.nanoTime() - lastRead);
                spilling = left <= 0;
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
            if (discarding || hasRoom(job, page)) {
                add(job, new Entry(page, null));
                return;
            }
        }
        add(job, new Entry(null, spool.write(page)));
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
            notifyAll();
        }
        return entry.spilled != null ? spool.read(entry.spilled) : entry.page;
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
        return held < budget * 3 / 4;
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
        notifyAll();
    }

    @Override
    public void close() throws SQLException {
        spool.close();
    }

    private synchronized void add(int job, Entry entry) {
        if (!discarding) {
            queues.computeIfAbsent(job, unused -> new ArrayDeque<>()).add(entry);
            held += entry.page == null ? 0 : entry.page.bytes();
            notifyAll();
        }
    }

    private boolean isReady() {
        return failure != null
                || !queues.subMap(wantedFrom, wantedTo).isEmpty()
                || finished.nextClearBit(wantedFrom) >= wantedTo;
    }

    private boolean hasRoom(int job, Page page) {
        if (held + page.bytes() <= budget) {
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
