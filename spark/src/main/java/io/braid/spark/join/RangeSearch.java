package io.braid.spark.join;

import io.braid.driver.operator.range.RangeIndex;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import scala.collection.immutable.Seq;

/**
 * One task of the join. The search only proposes pairs; Spark's own code for the whole condition decides.
 *
 * @param joined the columns of a point, and then those of a range
 */
record RangeSearch(
        Broadcast<InternalRow[]> broadcast,
        SortedRanges ranges,
        int rangeColumns,
        SearchKey key,
        Keep keep,
        Expression condition,
        Seq<Attribute> joined,
        Seq<Expression> output)
        implements FlatMapFunction<Iterator<InternalRow>, InternalRow> {
    @Override
    public Iterator<InternalRow> call(Iterator<InternalRow> points) {
        return new Rows(points);
    }

    private final class Rows implements Iterator<InternalRow> {
        private final Iterator<InternalRow> points;
        private final InternalRow[] rows = broadcast.value();
        private final RangeIndex index = ranges.index(rows);
        private final BasePredicate matches = Predicate.create(condition, joined);
        private final UnsafeProjection project = UnsafeProjection.create(output, joined);
        private final InternalRow noRange = new GenericInternalRow(rangeColumns);
        private final JoinedRow pair = new JoinedRow();
        private long point;
        private int candidate = -1;
        private boolean ready;

        Rows(Iterator<InternalRow> points) {
            this.points = points;
            matches.initialize(TaskContext.getPartitionId());
        }

        @Override
        public boolean hasNext() {
            ready = ready || nextPair();
            while (!ready && points.hasNext()) {
                ready = start(points.next());
            }
            return ready;
        }

        @Override
        public InternalRow next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            ready = false;
            return project.apply(pair);
        }

        /** Moves to a point, and tells whether that gives a row. */
        private boolean start(InternalRow row) {
            Long found = rows.length == 0 ? null : key.read(row);
            point = found == null ? 0 : found;
            candidate = found == null ? -1 : index.firstMatch(point);
            pair.withLeft(row);
            if (!nextPair()) {
                pair.withRight(noRange);
                return keep == Keep.PAIRS_AND_LONE_POINTS || keep == Keep.LONE_POINTS;
            }
            if (keep == Keep.MATCHED_POINTS || keep == Keep.LONE_POINTS) {
                candidate = -1;
            }
            return keep != Keep.LONE_POINTS;
        }

        private boolean nextPair() {
            while (candidate >= 0) {
                pair.withRight(rows[index.row(candidate)]);
                candidate = index.nextMatch(candidate, point);
                if (matches.eval(pair)) {
                    return true;
                }
            }
            return false;
        }
    }
}
