package io.braid.spark.join;

import static io.braid.spark.compat.Seqs.list;
import static io.braid.spark.compat.Seqs.seq;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.IndexedSeq;
import scala.collection.immutable.Seq;

/** The join, as a node of Spark's plan. Spark copies a node by passing its product's elements to its constructor. */
public final class RangeJoinExec extends SparkPlan {
    private final SparkPlan points;
    private final SparkPlan ranges;
    private final Keep keep;
    private final Expression point;
    private final Expression low;
    private final Expression high;
    private final Expression condition;
    private final Seq<Attribute> output;

    public RangeJoinExec(
            SparkPlan points,
            SparkPlan ranges,
            Keep keep,
            Expression point,
            Expression low,
            Expression high,
            Expression condition,
            Seq<Attribute> output) {
        this.points = points;
        this.ranges = ranges;
        this.keep = keep;
        this.point = point;
        this.low = low;
        this.high = high;
        this.condition = condition;
        this.output = output;
    }

    @Override
    public Seq<Attribute> output() {
        return output;
    }

    @Override
    public Seq<SparkPlan> children() {
        return seq(List.of(points, ranges));
    }

    @Override
    public Seq<Distribution> requiredChildDistribution() {
        return seq(List.of(UnspecifiedDistribution$.MODULE$, new BroadcastDistribution(sortedRanges())));
    }

    @Override
    public RDD<InternalRow> doExecute() {
        List<Attribute> joined = Stream.concat(
                        list(points.output()).stream(),
                        list(ranges.output()).stream().map(column -> column.withNullability(true)))
                .toList();
        return points.execute()
                .toJavaRDD()
                .mapPartitions(new RangeSearch(
                        ranges.executeBroadcast(),
                        sortedRanges(),
                        ranges.output().size(),
                        SearchKey.of(point, points.output()),
                        keep,
                        condition,
                        seq(joined),
                        seq(List.<Expression>copyOf(list(output)))))
                .rdd();
    }

    // Spark 4 calls this one, and Spark 3.5 the next.
    @SuppressWarnings("MissingOverride")
    public SparkPlan withNewChildrenInternal(scala.collection.immutable.IndexedSeq<SparkPlan> children) {
        return withNewChildrenInternal((IndexedSeq<SparkPlan>) children);
    }

    @SuppressWarnings("MissingOverride")
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new RangeJoinExec(children.apply(0), children.apply(1), keep, point, low, high, condition, output);
    }

    @Override
    public String simpleString(int maxFields) {
        return "BraidRangeJoin " + keep + ", " + condition;
    }

    @Override
    public int productArity() {
        return elements().size();
    }

    @Override
    public Object productElement(int index) {
        return elements().get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof RangeJoinExec;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RangeJoinExec join && elements().equals(join.elements());
    }

    @Override
    public int hashCode() {
        return elements().hashCode();
    }

    private List<Object> elements() {
        return List.of(points, ranges, keep, point, low, high, condition, output);
    }

    private SortedRanges sortedRanges() {
        return new SortedRanges(SearchKey.of(low, ranges.output()), SearchKey.of(high, ranges.output()));
    }
}
