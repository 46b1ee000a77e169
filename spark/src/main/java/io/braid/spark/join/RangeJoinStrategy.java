package io.braid.spark.join;

import static io.braid.spark.compat.Seqs.list;
import static io.braid.spark.compat.Seqs.seq;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/** Takes the joins of a point to a range for which Spark would test every pair of rows. */
final class RangeJoinStrategy extends SparkStrategy {
    static final String ENABLED = "spark.braid.rangeJoin.enabled";
    private static final BigInteger SURELY_BROADCAST_BYTES = BigInteger.ONE.shiftLeft(30);

    private final SparkSession session;

    /** {@code smaller} is at most {@code larger}, or below it. */
    private record Ordered(Expression smaller, Expression larger) {}

    RangeJoinStrategy(SparkSession session) {
        this.session = session;
    }

    @Override
    public Seq<SparkPlan> apply(LogicalPlan plan) {
        if (!(plan instanceof Join join)
                || join.isStreaming()
                || join.condition().isEmpty()
                || !join.condition().get().deterministic()
                || ExtractEquiJoinKeys.unapply(join).isDefined()
                || session.conf().get(ENABLED, "true").strip().equalsIgnoreCase("false")) {
            return seq(List.of());
        }
        return seq(plan(join, true).or(() -> plan(join, false)).stream().toList());
    }

    private Optional<SparkPlan> plan(Join join, boolean pointsLeft) {
        LogicalPlan points = pointsLeft ? join.left() : join.right();
        LogicalPlan ranges = pointsLeft ? join.right() : join.left();
        Keep keep = keep(join.joinType().sql(), pointsLeft);
        if (keep == null || !mayBroadcast(join, points, ranges, pointsLeft)) {
            return Optional.empty();
        }
        Expression condition = join.condition().get();
        List<Ordered> pairs = ordered(condition).toList();
        for (Ordered above : pairs) {
            for (Ordered below : pairs) {
                if (above.larger.semanticEquals(below.smaller)
                        && isKeyOf(points, above.larger)
                        && isKeyOf(ranges, above.smaller)
                        && isKeyOf(ranges, below.larger)) {
                    return Optional.of(new RangeJoinExec(
                            planLater(points),
                            planLater(ranges),
                            keep,
                            above.larger,
                            above.smaller,
                            below.larger,
                            condition,
                            seq(list(join.output()))));
                }
            }
        }
        return Optional.empty();
    }

    private static @Nullable Keep keep(String joinType, boolean pointsLeft) {
        return switch (joinType) {
            case "INNER", "CROSS" -> Keep.PAIRS;
            case "LEFT OUTER" -> pointsLeft ? Keep.PAIRS_AND_LONE_POINTS : null;
            case "RIGHT OUTER" -> pointsLeft ? null : Keep.PAIRS_AND_LONE_POINTS;
            case "LEFT SEMI" -> pointsLeft ? Keep.MATCHED_POINTS : null;
            case "LEFT ANTI" -> pointsLeft ? Keep.LONE_POINTS : null;
            default -> null;
        };
    }

    /** Spark is left to it where the user has chosen another way, or where it could broadcast a smaller side. */
    private static boolean mayBroadcast(Join join, LogicalPlan points, LogicalPlan ranges, boolean pointsLeft) {
        String ofPoints =
                strategy(pointsLeft ? join.hint().leftHint() : join.hint().rightHint());
        String ofRanges =
                strategy(pointsLeft ? join.hint().rightHint() : join.hint().leftHint());
        BigInteger bytes = ranges.stats().sizeInBytes().bigInteger();
        return ofRanges.equals("broadcast")
                || ((ofPoints + ofRanges).isEmpty()
                        && bytes.compareTo(SURELY_BROADCAST_BYTES.max(
                                        points.stats().sizeInBytes().bigInteger()))
                                <= 0);
    }

    /** Adaptive execution adds hints of its own, which say only what not to do. */
    private static String strategy(Option<HintInfo> hint) {
        String name = hint.isDefined() && hint.get().strategy().isDefined()
                ? hint.get().strategy().get().displayName()
                : "";
        return name.equals("broadcast") || name.equals("shuffle_replicate_nl") ? name : "";
    }

    private static Stream<Ordered> ordered(Expression condition) {
        if (condition instanceof And) {
            return list(condition.children()).stream().flatMap(RangeJoinStrategy::ordered);
        }
        if (!(condition instanceof BinaryComparison comparison)) {
            return Stream.empty();
        }
        return switch (comparison.symbol()) {
            case "<", "<=" -> Stream.of(new Ordered(comparison.left(), comparison.right()));
            case ">", ">=" -> Stream.of(new Ordered(comparison.right(), comparison.left()));
            default -> Stream.empty();
        };
    }

    private static boolean isKeyOf(LogicalPlan side, Expression key) {
        return SearchKey.suits(key.dataType())
                && key.references().nonEmpty()
                && key.references().subsetOf(side.outputSet())
                && !SubqueryExpression.hasSubquery(key);
    }
}
