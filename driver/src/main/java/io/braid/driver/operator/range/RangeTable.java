package io.braid.driver.operator.range;

import io.braid.driver.operator.Keys;
import io.braid.driver.scan.StoredRows;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.RangeKeys;
import io.braid.rewriter.spi.KeyType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The ranges of a join, indexed. A <em>group</em> is the ranges that have the same equality keys. */
public final class RangeTable {
    private static final int BYTES_PER_BOXED_KEY = 128;

    private final StoredRows rows;
    private final Plan.RangeJoin join;
    private final KeyReader scale;
    private final Map<List<Object>, Integer> groups = new HashMap<>();
    // The rows that are open at both ends, by group. No comparison is left to fail, so they match even a NULL point.
    private final Map<Integer, List<Integer>> unbounded = new HashMap<>();
    private final RangeIndex index;

    /** What each range costs in memory besides its row. */
    public static int bytesPerRange(RangeKeys keys) {
        return RangeIndex.BYTES_PER_RANGE
                + BYTES_PER_BOXED_KEY * (keys.equalKeys().size() + (keys.point().type() == KeyType.DECIMAL ? 2 : 0));
    }

    public RangeTable(StoredRows rows, Plan.RangeJoin join) throws SQLException {
        this.rows = rows;
        this.join = join;
        this.scale = KeyReader.of(join.keys(), rows);
        this.index = load();
    }

    StoredRows rows() {
        return rows;
    }

    RangeIndex index() {
        return index;
    }

    /** After the call, {@code wasNull} tells whether the point was NULL. */
    long point(ResultSet row) throws SQLException {
        return scale.read(row, join.keys().point());
    }

    /** The group in which a point's row may find matches, or -1. */
    int groupOfPoint(ResultSet row) throws SQLException {
        if (!passes(join.points(), row)) {
            return -1;
        }
        return join.keys().equalKeys().isEmpty()
                ? 0
                : groups.getOrDefault(equalKeys(row, RangeKeys.EqualKey::point), -1);
    }

    List<Integer> unboundedRows(int group) {
        return unbounded.getOrDefault(group, List.of());
    }

    private RangeIndex load() throws SQLException {
        RangeKeys.Edge lowEdge = join.keys().low();
        RangeKeys.Edge highEdge = join.keys().high();
        long[] lows = new long[rows.size()];
        long[] highs = new long[rows.size()];
        int[] groupOf = new int[rows.size()];
        int[] rowOf = new int[rows.size()];
        int count = 0;
        for (int i = 0; i < rows.size(); i++) {
            ResultSet row = rows.row(i);
            long low = scale.read(row, lowEdge.key());
            boolean noLow = row.wasNull();
            long high = scale.read(row, highEdge.key());
            boolean noHigh = row.wasNull();
            boolean lowAdmits = noLow ? lowEdge.nullIsOpen() : !(lowEdge.strict() && low == Long.MAX_VALUE);
            boolean highAdmits = noHigh ? highEdge.nullIsOpen() : !(highEdge.strict() && high == Long.MIN_VALUE);
            long first = lowEdge.strict() ? low + 1 : low;
            long last = highEdge.strict() ? high - 1 : high;
            lows[count] = noLow ? Long.MIN_VALUE : first;
            highs[count] = noHigh ? Long.MAX_VALUE : last;
            int group = lowAdmits && highAdmits && lows[count] <= highs[count] ? groupOfRange(row) : -1;
            if (group >= 0) {
                groupOf[count] = group;
                rowOf[count++] = i;
                if (noLow && noHigh) {
                    unbounded
                            .computeIfAbsent(group, unused -> new ArrayList<>())
                            .add(i);
                }
            }
        }
        return new RangeIndex(lows, highs, groupOf, rowOf, count, Math.max(1, groups.size()));
    }

    private int groupOfRange(ResultSet row) throws SQLException {
        if (!passes(join.ranges(), row)) {
            return -1;
        }
        if (join.keys().equalKeys().isEmpty()) {
            return 0;
        }
        List<Object> keys = equalKeys(row, RangeKeys.EqualKey::range);
        return keys.isEmpty() ? -1 : groups.computeIfAbsent(keys, unused -> groups.size());
    }

    /** Empty if any key is NULL, which equals nothing. */
    private List<Object> equalKeys(ResultSet row, Function<RangeKeys.EqualKey, RangeKeys.Key> side)
            throws SQLException {
        List<Object> values = new ArrayList<>(join.keys().equalKeys().size());
        for (RangeKeys.EqualKey pair : join.keys().equalKeys()) {
            RangeKeys.Key key = side.apply(pair);
            Object value = Keys.readEquatable(key.type(), row, key.slot() + 1);
            if (value == null) {
                return List.of();
            }
            values.add(value);
        }
        return values;
    }

    private static boolean passes(Plan.RangeJoin.Side side, ResultSet row) throws SQLException {
        return side.gate() < 0 || row.getInt(side.gate() + 1) != 0;
    }
}
