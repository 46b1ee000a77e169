package io.braid.driver.operator.range;

import io.braid.driver.scan.Rows;
import io.braid.driver.scan.SourceRows;
import io.braid.rewriter.plan.Plan;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Streams points past a table of ranges. A batch is a list of pairs, in which -1 stands for an outer join's NULLs. */
public final class RangeJoinRows implements Rows {
    private static final int BATCH = 1024;

    private final SourceRows points;
    private final RangeTable table;
    private final RangeIndex index;
    private final Plan.RangeJoin join;
    private final boolean[] ofRanges;
    private final int[] positions;
    private final BitSet matchedRanges = new BitSet();

    // The points being matched: a window of the input's batch.
    private final long[] keys = new long[BATCH];
    private final boolean[] isNull = new boolean[BATCH];
    private final int[] groups = new int[BATCH];
    private final int[] candidates = new int[BATCH];
    private int inputSize;
    private int windowStart;
    private int windowSize;
    private int nextInWindow;
    private boolean pointsEnded;
    private int nextUnmatched;

    private int[] pairPoints = new int[2 * BATCH];
    private int[] pairRanges = new int[2 * BATCH];
    private int pairs;
    private int current;
    private boolean isPrefetched;
    private @Nullable ResultSet pointRow;
    private @Nullable ResultSet rangeRow;

    public RangeJoinRows(SourceRows points, RangeTable table, Plan.RangeJoin join) {
        this.points = points;
        this.table = table;
        this.index = table.index();
        this.join = join;
        this.ofRanges = new boolean[join.outputs().size() + 1];
        this.positions = new int[ofRanges.length];
        for (int column = 1; column < ofRanges.length; column++) {
            ofRanges[column] = join.outputs().get(column - 1).ofRanges();
            positions[column] = join.outputs().get(column - 1).slot() + 1;
        }
    }

    @Override
    public int nextBatch() throws SQLException {
        pairs = 0;
        while (pairs == 0 && !pointsEnded) {
            if (nextInWindow == windowSize) {
                searchNextWindow();
            }
            // One point can match every range, so a batch ends as soon as it is full.
            while (nextInWindow < windowSize && pairs < BATCH) {
                match(nextInWindow++);
            }
        }
        if (pairs == 0 && join.ranges().preserved()) {
            addUnmatchedRanges();
        }
        isPrefetched = false;
        return pairs;
    }

    @Override
    public void seek(int pair) throws SQLException {
        seek(pair, true);
    }

    /** Without {@code withRange}, only the point's columns may then be read. */
    void seek(int pair, boolean withRange) throws SQLException {
        current = pair;
        pointRow = null;
        if (pairPoints[pair] >= 0) {
            points.seek(pairPoints[pair]);
            pointRow = points.row();
        }
        if (withRange && !isPrefetched) {
            table.rows().prefetch(pairRanges, pairs);
            isPrefetched = true;
        }
        rangeRow = !withRange || pairRanges[pair] < 0 ? null : table.rows().row(pairRanges[pair]);
    }

    /** How many ranges there are. */
    int ranges() {
        return table.rows().size();
    }

    /** The number of a pair's range, or -1. */
    int range(int pair) {
        return pairRanges[pair];
    }

    @Override
    public @Nullable ResultSet holder(int column) {
        return ofRanges[column] ? rangeRow : pointRow;
    }

    @Override
    public int position(int column) {
        return positions[column];
    }

    @Override
    public PinnedRow pin() throws SQLException {
        ResultSet point = pointRow == null ? null : points.pin().holder(1);
        ResultSet range = rangeRow == null ? null : table.rows().pin(pairRanges[current]);
        return column -> ofRanges[column] ? range : point;
    }

    private void searchNextWindow() throws SQLException {
        windowStart += windowSize;
        if (windowStart == inputSize) {
            inputSize = points.nextBatch();
            windowStart = 0;
            pointsEnded = inputSize == 0;
        }
        windowSize = Math.min(BATCH, inputSize - windowStart);
        nextInWindow = 0;
        for (int i = 0; i < windowSize; i++) {
            points.seek(windowStart + i);
            ResultSet row = points.row();
            keys[i] = table.point(row);
            isNull[i] = row.wasNull();
            groups[i] = table.groupOfPoint(row);
        }
        index.candidates(keys, groups, windowSize, candidates);
        for (int i = 0; i < windowSize; i++) {
            candidates[i] = index.firstMatch(candidates[i], keys[i]);
        }
    }

    private void match(int i) {
        int before = pairs;
        int point = windowStart + i;
        if (isNull[i]) {
            table.unboundedRows(groups[i]).forEach(row -> add(point, row));
        } else {
            for (int range = candidates[i]; range >= 0; range = index.nextMatch(range, keys[i])) {
                add(point, index.row(range));
            }
        }
        if (pairs == before && join.points().preserved()) {
            add(point, -1);
        }
    }

    private void addUnmatchedRanges() {
        while (pairs < BATCH
                && (nextUnmatched = matchedRanges.nextClearBit(nextUnmatched))
                        < table.rows().size()) {
            add(-1, nextUnmatched);
        }
    }

    private void add(int point, int range) {
        if (pairs == pairPoints.length) {
            pairPoints = Arrays.copyOf(pairPoints, pairs * 2);
            pairRanges = Arrays.copyOf(pairRanges, pairs * 2);
        }
        pairPoints[pairs] = point;
        pairRanges[pairs++] = range;
        if (range >= 0 && join.ranges().preserved()) {
            matchedRanges.set(range);
        }
    }
}
