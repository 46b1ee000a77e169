package io.braid.driver.range;

import java.util.Arrays;

/**
 * Binary search for many keys at once. One search spends its time on mispredicted branches and on cache misses that each
 * wait for the last. Here every key takes one step before any takes the next, with no branch, so the misses overlap.
 */
public final class BatchSearch {
    private final long[] sorted;

    public BatchSearch(long[] sorted) {
        this.sorted = sorted;
    }

    /** Sets {@code out[i]} to the last index whose value is at most {@code keys[i]}, or to -1. */
    public void floor(long[] keys, int count, int[] out) {
        long[] values = sorted;
        Arrays.fill(out, 0, count, -1);
        // Each answer lies in out[i] .. out[i] + length - 1.
        for (int length = values.length + 1; length > 1; ) {
            int half = length >>> 1;
            for (int i = 0; i < count; i++) {
                int probe = out[i] + half;
                out[i] = probe - (half & lessMask(keys[i], values[probe]));
            }
            length -= half;
        }
    }

    /** The last index in {@code from .. to - 1} whose value is at most the key, or {@code from - 1}. */
    int floor(long key, int from, int to) {
        int found = from - 1;
        for (int length = to - from + 1; length > 1; ) {
            int half = length >>> 1;
            found += half - (half & lessMask(key, sorted[found + half]));
            length -= half;
        }
        return found;
    }

    /** All ones if {@code a < b}, in arithmetic that the compiler cannot turn into a branch, and that survives overflow. */
    private static int lessMask(long a, long b) {
        long difference = a - b;
        return (int) ((difference ^ ((a ^ b) & (difference ^ a))) >> 63);
    }
}
