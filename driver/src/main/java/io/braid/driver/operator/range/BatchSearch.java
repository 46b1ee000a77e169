package io.braid.driver.operator.range;

/**
 * Binary search for many keys at once. One search spends its time on mispredicted branches and on cache misses that each
 * wait for the last. Here a table of the leading bits spares most steps, and every key takes one step before any takes
 * the next, with no branch, so the misses overlap. It is for one thread.
 */
public final class BatchSearch {
    // The table spans all but this share of the values at each end, so that an outlier cannot stretch it.
    private static final int OUTLIERS = 256;

    private final long[] sorted;
    private final long least;
    private final long greatest;
    private final int shift;
    // For each slice of the keys, the index of its first value.
    private final int[] slices;
    private int[] lengths = new int[0];
    private int[] unsettled = new int[0];

    public BatchSearch(long[] sorted) {
        int count = sorted.length;
        this.sorted = sorted;
        this.least = count == 0 ? 0 : sorted[count / OUTLIERS];
        this.greatest = count == 0 ? 0 : sorted[count - 1 - count / OUTLIERS];
        int tableBits = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, count / 2));
        this.shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(greatest - least) - tableBits);
        this.slices = new int[slice(greatest) + 2];
        for (long value : sorted) {
            slices[slice(value) + 1]++;
        }
        for (int i = 1; i < slices.length; i++) {
            slices[i] += slices[i - 1];
        }
    }

    private BatchSearch(BatchSearch shared) {
        this.sorted = shared.sorted;
        this.least = shared.least;
        this.greatest = shared.greatest;
        this.shift = shared.shift;
        this.slices = shared.slices;
    }

    /** A search of the same values with room of its own to work in. */
    public BatchSearch forThisThread() {
        return new BatchSearch(this);
    }

    /** Sets {@code out[i]} to the last index whose value is at most {@code keys[i]}, or to -1. */
    public void floor(long[] keys, int count, int[] out) {
        if (lengths.length < count) {
            lengths = new int[count];
            unsettled = new int[count];
        }
        // Each answer lies in out[i] .. out[i] + lengths[i] - 1.
        int open = 0;
        for (int i = 0; i < count; i++) {
            int slice = slice(keys[i]);
            out[i] = slices[slice] - 1;
            lengths[i] = slices[slice + 1] - out[i];
        }
        for (int i = 0; i < count; i++) {
            unsettled[open] = i;
            open += isAboveOne(lengths[i]);
        }
        while (open > 0) {
            int stillOpen = 0;
            for (int next = 0; next < open; next++) {
                int i = unsettled[next];
                int half = lengths[i] >>> 1;
                out[i] += half & ~lessMask(keys[i], sorted[out[i] + half]);
                lengths[i] -= half;
                unsettled[stillOpen] = i;
                stillOpen += isAboveOne(lengths[i]);
            }
            open = stillOpen;
        }
    }

    /** The last index whose value is at most the key, or -1. */
    int floor(long key) {
        int slice = slice(key);
        return floor(key, slices[slice], slices[slice + 1]);
    }

    /** The last index in {@code from .. to - 1} whose value is at most the key, or {@code from - 1}. */
    int floor(long key, int from, int to) {
        int found = from - 1;
        for (int length = to - from + 1; length > 1; ) {
            int half = length >>> 1;
            found += half & ~lessMask(key, sorted[found + half]);
            length -= half;
        }
        return found;
    }

    private int slice(long key) {
        return (int) ((Math.min(Math.max(key, least), greatest) - least) >>> shift);
    }

    private static int isAboveOne(int length) {
        return (1 - length) >>> (Integer.SIZE - 1);
    }

    /** All ones if {@code a < b}, in arithmetic that the compiler cannot turn into a branch, and that survives overflow. */
    private static int lessMask(long a, long b) {
        long difference = a - b;
        return (int) ((difference ^ ((a ^ b) & (difference ^ a))) >> (Long.SIZE - 1));
    }
}
