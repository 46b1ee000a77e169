package io.braid.spark.join;

import static java.util.Objects.requireNonNull;

import io.braid.driver.operator.range.RangeIndex;
import io.braid.spark.compat.Seqs;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastMode;
import scala.Option;
import scala.collection.Iterator;

/** Broadcasts the ranges in the order of their starts, less those with a NULL end, which match nothing. */
record SortedRanges(SearchKey low, SearchKey high) implements BroadcastMode, Serializable {
    // Spark broadcasts only rows, so each executor builds the index, once for all its tasks.
    private static final Map<InternalRow[], RangeIndex> INDEXES = Collections.synchronizedMap(new WeakHashMap<>());

    @Override
    public Object transform(InternalRow[] rows) {
        record Started(long start, InternalRow row) {}
        return Stream.of(rows)
                .filter(row -> low.read(row) != null && high.read(row) != null)
                .map(row -> new Started(requireNonNull(low.read(row)), row))
                .sorted(Comparator.comparingLong(Started::start))
                .map(Started::row)
                .toArray(InternalRow[]::new);
    }

    @Override
    public Object transform(Iterator<InternalRow> rows, Option<Object> sizeHint) {
        List<InternalRow> all = new ArrayList<>();
        Seqs.iterator(rows).forEachRemaining(all::add);
        return transform(all.toArray(InternalRow[]::new));
    }

    @Override
    public BroadcastMode canonicalized() {
        return this;
    }

    RangeIndex index(InternalRow[] broadcast) {
        return INDEXES.computeIfAbsent(broadcast, rows -> RangeIndex.of(keys(low, rows), keys(high, rows)));
    }

    @Override
    public String toString() {
        return "SortedRanges(" + low.bound() + ", " + high.bound() + ")";
    }

    private static long[] keys(SearchKey key, InternalRow[] rows) {
        return Stream.of(rows).mapToLong(row -> requireNonNull(key.read(row))).toArray();
    }
}
