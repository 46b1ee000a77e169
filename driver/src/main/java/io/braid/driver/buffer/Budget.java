package io.braid.driver.buffer;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The bytes of one kind that the process's queries hold. Each connection may have its own idea of how many is too many. */
public final class Budget {
    private static final Budget MEMORY = new Budget();
    private static final Budget DISK = new Budget();
    // Memory that has not moved for so long is held by results that the program has left open.
    private static final long STILL_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    @GuardedBy("this")
    private long used;

    Budget() {}

    /** Memory, of which all queries together get half the heap, or the limit of one query if that is more. */
    public static Reservation memory(long queryLimit) {
        return MEMORY.reservation(Math.max(Runtime.getRuntime().maxMemory() / 2, queryLimit));
    }

    public static Reservation disk(long limit) {
        return DISK.reservation(limit);
    }

    /** Throws if the wait is to end. */
    public interface Check {
        void run() throws SQLException;
    }

    /** Waits, with nothing held, until other queries have left so much, or the query's own limit. False if they are not going to. */
    public static boolean awaitMemory(long bytes, long queryLimit, Check check) throws SQLException {
        long seen = memoryInUse();
        for (long moved = System.nanoTime();
                System.nanoTime() - moved < STILL_NANOS;
                LockSupport.parkNanos(POLL_NANOS)) {
            check.run();
            if (memory(queryLimit).available() >= Math.min(queryLimit, bytes)) {
                return true;
            }
            long used = memoryInUse();
            moved = used == seen ? moved : System.nanoTime();
            seen = used;
        }
        return false;
    }

    public static long memoryInUse() {
        return MEMORY.used();
    }

    public static long diskInUse() {
        return DISK.used();
    }

    private synchronized long used() {
        return used;
    }

    Reservation reservation(long ceiling) {
        return new Reservation(ceiling);
    }

    /** One holder's part, which starts empty. Once it is closed it counts for nothing. */
    public final class Reservation implements AutoCloseable {
        private final long ceiling;
        private long held;
        private boolean closed;

        private Reservation(long ceiling) {
            this.ceiling = ceiling;
        }

        /** The most that the process may hold. */
        public long ceiling() {
            return ceiling;
        }

        public long held() {
            synchronized (Budget.this) {
                return held;
            }
        }

        /** The most that this holder could have now. */
        public long available() {
            synchronized (Budget.this) {
                return Math.max(held, ceiling - used + held);
            }
        }

        /** Holds at least so many bytes, if the process can spare them. */
        public boolean tryHold(long bytes) {
            synchronized (Budget.this) {
                boolean fits = bytes <= available();
                if (fits && bytes > held) {
                    hold(bytes);
                }
                return fits;
            }
        }

        /** Holds exactly so many bytes, whether or not the process can spare them. */
        public void hold(long bytes) {
            synchronized (Budget.this) {
                long change = (closed ? 0 : bytes) - held;
                used += change;
                held += change;
            }
        }

        @Override
        public void close() {
            synchronized (Budget.this) {
                closed = true;
                hold(0);
            }
        }
    }
}
