package io.braid.driver.operator.range;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Closed ranges of longs, sorted by group and start. A search finds the last range that starts at or before a point;
 * the matches are then those, from there back, that also end at or after it.
 */
public final class RangeIndex {
    /** Roughly what a range costs here, with the arrays that sorting needs for a while. */
    static final int BYTES_PER_RANGE = 80;

    private final BatchSearch starts;
    private final int[] groupStarts;
    // For each range: its end; the greatest end before it in its group; its row, and whether it is its group's first.
    private final long[] entries;
    // A binary tree of greatest ends, to skip any run of ranges that have all ended. Only overlaps need it.
    private final long[] greatestEnds;

    private static final int END = 0;
    private static final int REACH = 1;
    private static final int ROW = 2;
    private static final int FIELDS = 3;
    private static final long FIRST_OF_GROUP = 1L << Integer.SIZE;

    /** Takes the first {@code count} ranges of the arrays. */
    RangeIndex(long[] low, long[] high, int[] group, int[] row, int count, int groups) {
        this.groupStarts = new int[groups + 1];
        int[] order = byGroup(byValue(low, count), group, groupStarts);
        long[] sortedStarts = new long[count];
        this.entries = new long[Math.multiplyExact(count, FIELDS)];
        boolean overlaps = false;
        long reach = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            int range = order[i];
            boolean first = i == groupStarts[group[range]];
            reach = first ? Long.MIN_VALUE : reach;
            overlaps |= !first && reach >= low[range];
            sortedStarts[i] = low[range];
            entries[i * FIELDS + END] = high[range];
            entries[i * FIELDS + REACH] = reach;
            entries[i * FIELDS + ROW] = row[range] | (first ? FIRST_OF_GROUP : 0);
            reach = Math.max(reach, high[range]);
        }
        this.starts = new BatchSearch(sortedStarts);
        this.greatestEnds = overlaps ? tree(count) : new long[0];
    }

    /** Ranges of one group, whose rows are their places in the arrays. */
    public static RangeIndex of(long[] low, long[] high) {
        return new RangeIndex(
                low, high, new int[low.length], IntStream.range(0, low.length).toArray(), low.length, 1);
    }

    /** In an index of one group, the last range that holds the point, or -1. Any number of threads may search so. */
    public int firstMatch(long point) {
        return firstMatch(starts.floor(point), point);
    }

    /** Finds each point's candidate, or -1. A point whose group is negative has none. */
    void candidates(long[] points, int[] groups, int count, int[] out) {
        if (groupStarts.length == 2) {
            starts.floor(points, count, out);
            for (int i = 0; i < count; i++) {
                out[i] = groups[i] < 0 ? -1 : out[i];
            }
            return;
        }
        for (int i = 0; i < count; i++) {
            int group = groups[i];
            int found = group < 0 ? -1 : starts.floor(points[i], groupStarts[group], groupStarts[group + 1]);
            out[i] = group >= 0 && found >= groupStarts[group] ? found : -1;
        }
    }

    /** The last range at or before a candidate that holds the point, or -1. */
    int firstMatch(int candidate, long point) {
        return candidate < 0 || entries[candidate * FIELDS + END] >= point ? candidate : nextMatch(candidate, point);
    }

    /** The last range before this one that holds the point, or -1. */
    public int nextMatch(int range, long point) {
        if (entries[range * FIELDS + REACH] < point || entries[range * FIELDS + ROW] >= FIRST_OF_GROUP) {
            return -1;
        }
        int leaves = greatestEnds.length / 2;
        int node = leaves + range;
        // Climb until the subtree just to the left holds such an end, and then take its last.
        while ((node & 1) == 0 || greatestEnds[node - 1] < point) {
            node >>= 1;
        }
        node--;
        while (node < leaves) {
            node = greatestEnds[2 * node + 1] >= point ? 2 * node + 1 : 2 * node;
        }
        return node - leaves;
    }

    public int row(int range) {
        return (int) entries[range * FIELDS + ROW];
    }

    private long[] tree(int count) {
        int leaves = Integer.highestOneBit(count - 1) * 2;
        long[] tree = new long[2 * leaves];
        for (int i = 0; i < leaves; i++) {
            tree[leaves + i] = i < count ? entries[i * FIELDS + END] : Long.MIN_VALUE;
        }
        for (int node = leaves - 1; node > 0; node--) {
            tree[node] = Math.max(tree[2 * node], tree[2 * node + 1]);
        }
        return tree;
    }

    /** The indexes of the values in ascending order, with no boxing: sort a copy, and look each value up in it. */
    private static int[] byValue(long[] values, int count) {
        long[] sorted = Arrays.copyOf(values, count);
        Arrays.sort(sorted);
        if (Arrays.equals(sorted, 0, count, values, 0, count)) {
            return IntStream.range(0, count).toArray();
        }
        int[] last = new int[count];
        new BatchSearch(sorted).floor(values, count, last);
        int[] taken = new int[count];
        int[] order = new int[count];
        for (int i = 0; i < count; i++) {
            order[last[i] - taken[last[i]]++] = i;
        }
        return order;
    }

    /** A stable counting sort, which also fills in where each group starts. */
    private static int[] byGroup(int[] order, int[] group, int[] groupStarts) {
        for (int range : order) {
            groupStarts[group[range] + 1]++;
        }
        for (int i = 1; i < groupStarts.length; i++) {
            groupStarts[i] += groupStarts[i - 1];
        }
        int[] next = groupStarts.clone();
        int[] grouped = new int[order.length];
        for (int range : order) {
            grouped[next[group[range]]++] = range;
        }
        return grouped;
    }
}
