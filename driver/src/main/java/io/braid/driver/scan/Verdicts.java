package io.braid.driver.scan;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.driver.spi.Referee;
import java.util.BitSet;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What has become of each job of a read that has a {@link Referee}, and what that reader is to do next. */
final class Verdicts {
    private static final int MOST_CHECKED_AT_ONCE = 16;
    // Once so many parts have differed, and more than have not, reading the others twice would only crowd the link.
    private static final int PATIENCE = 8;

    private final int jobs;

    @GuardedBy("this")
    private final BitSet settled = new BitSet();

    @GuardedBy("this")
    private final BitSet referred = new BitSet();

    @GuardedBy("this")
    private final NavigableMap<Integer, CompletableFuture<String>> wanted = new TreeMap<>();

    @GuardedBy("this")
    private int agreed;

    @GuardedBy("this")
    private int differed;

    @GuardedBy("this")
    private boolean isStopped;

    sealed interface Task {}

    record Read(int job) implements Task {}

    /** Each checksum is to be completed, with an empty text if it cannot be had. */
    record Check(SortedMap<Integer, CompletableFuture<String>> checksums) implements Task {}

    Verdicts(int jobs) {
        this.jobs = jobs;
    }

    synchronized boolean isWorthReading() {
        return differed < PATIENCE || differed <= agreed;
    }

    synchronized CompletableFuture<String> checksumOf(int job) {
        notifyAll();
        return isStopped
                ? CompletableFuture.completedFuture("")
                : wanted.computeIfAbsent(job, unused -> new CompletableFuture<>());
    }

    synchronized void judge(int job, boolean agrees) {
        agreed += agrees ? 1 : 0;
        differed += agrees ? 0 : 1;
        (agrees ? settled : referred).set(job);
        notifyAll();
    }

    /** Leaves a job to the referee. */
    synchronized void refer(int job) {
        referred.set(job);
        notifyAll();
    }

    synchronized int referred() {
        return referred.cardinality();
    }

    /**
     * Waits for the referee's next task; null when it has none left. It reads a job only when all before it are settled, as it may then
     * have to wait for the caller, who must not be waiting for a checksum.
     */
    synchronized @Nullable Task next() throws InterruptedException {
        for (int first = settled.nextClearBit(0); first < jobs && !isStopped; first = settled.nextClearBit(0)) {
            if (referred.get(first)) {
                settled.set(first);
                return new Read(first);
            }
            if (!wanted.isEmpty()) {
                SortedMap<Integer, CompletableFuture<String>> batch = new TreeMap<>();
                while (!wanted.isEmpty() && batch.size() < MOST_CHECKED_AT_ONCE) {
                    batch.put(wanted.firstKey(), wanted.pollFirstEntry().getValue());
                }
                return new Check(batch);
            }
            wait();
        }
        return null;
    }

    synchronized void stop() {
        isStopped = true;
        wanted.values().forEach(checksum -> checksum.complete(""));
        notifyAll();
    }
}
