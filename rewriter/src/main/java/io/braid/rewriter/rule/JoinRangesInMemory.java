package io.braid.rewriter.rule;

import io.braid.rewriter.Declined;
import io.braid.rewriter.analysis.Glance;
import io.braid.rewriter.analysis.TableNames;
import io.braid.rewriter.facts.Estimate;
import io.braid.rewriter.hint.SnapshotMode;
import io.braid.rewriter.lex.Span;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.syntax.Block;
import io.braid.rewriter.syntax.From;
import io.braid.rewriter.syntax.Predicate;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins two inputs by binary search in the driver, where the source would compare every point with every range.
 *
 * <pre>
 * SELECT h.id, g.country FROM hits h LEFT JOIN geo g ON h.ip BETWEEN g.ipstart AND g.ipend WHERE h.bytes > 0
 *
 * RangeJoin   points: SELECT h.id, h.ip FROM hits h WHERE h.bytes > 0
 *             ranges: SELECT g.country, g.ipstart, g.ipend FROM geo g
 * </pre>
 */
public final class JoinRangesInMemory implements Rule {
    // Sending a row to the driver costs about as much as testing this many pairs at the source.
    private static final int PAIRS_PER_ROW = 10;
    private static final int SETUP_ROWS_PER_THRESHOLD = 2;

    @Override
    public String name() {
        return "RangeJoin";
    }

    @Override
    public Optional<Plan> apply(Context context) throws SQLException, Declined {
        Span statement = context.query().statement();
        Block block =
                Glance.mayHaveRangeJoin(statement) ? context.query().tree().blockAt(statement) : null;
        if (block == null
                || !(block.from() instanceof From.Join join)
                || !PointInRange.mayBeIn(
                        Stream.concat(Predicate.conjuncts(join.on()).stream(), block.conjuncts().stream())
                                .toList())) {
            return Optional.empty();
        }
        context.requireStreamable();
        RowQuery query = RowQuery.of(context);
        Declined.unless(query.tail().orderBy().isEmpty(), "the source must sort the joined rows");
        RangeJoinInputs inputs = RangeJoinInputs.of(block, join, context);
        requireWorthwhile(inputs, context);
        context.tables().requireHarmlessViews();
        context.query().requireExactTranslation(context.facts()::parameter);
        Sql shape = Sql.format(
                "%s WHERE 1 = 0", context.query().splice().render(block.span().through(block.fromClause())));
        return Optional.of(query.limit(inputs.join(shape, pointsSplit(inputs, block, context))));
    }

    private static void requireWorthwhile(RangeJoinInputs inputs, Context context) throws SQLException, Declined {
        if (context.settings().threshold() == 0
                || context.hints().of(inputs.points().from()).asksForPartitions()) {
            return;
        }
        double asTyped;
        try {
            asTyped = context.estimate(context.query().sql()).work();
        } catch (Declined noEstimates) {
            return;
        }
        double setup = (double) context.settings().threshold() * SETUP_ROWS_PER_THRESHOLD;
        Declined.unless(asTyped > setup, "the source is fast enough for so few rows");
        Estimate points = context.estimate(inputs.points().whole());
        Estimate ranges = context.estimate(inputs.ranges().whole());
        double inMemory = setup + points.work() + ranges.work() + (points.rows() + ranges.rows()) * PAIRS_PER_ROW;
        Declined.unless(
                asTyped > inMemory, "the source is fast enough: it has few points, few ranges or a selective key");
    }

    /** Both inputs must be read as of one moment: by readers that share a snapshot, or else on the user's connection. */
    private static @Nullable Split pointsSplit(RangeJoinInputs inputs, Block block, Context context)
            throws SQLException, Declined {
        Span text = block.span().slice(0, block.span().size() - block.tail().size());
        SnapshotMode mode = context.hints()
                .of(inputs.points().from())
                .snapshot(context.settings().snapshot());
        context.tables().requireSnapshots(TableNames.in(text), mode);
        Optional<Split> split = Partitioner.split(inputs.points(), text, false, context);
        if (split.isPresent() || mode == SnapshotMode.NONE || context.facts().canHoldSnapshot()) {
            return split.orElse(null);
        }
        try {
            return new Split(
                    "nothing",
                    List.of(inputs.points().whole()),
                    Split.Order.ANY,
                    false,
                    mode,
                    Partitioner.requireReaders(text, mode, false, context));
        } catch (Declined noReaders) {
            throw new Declined(
                    "its two inputs cannot be read as of one moment here (use autocommit or REPEATABLE READ, or set braid.snapshot=none)");
        }
    }
}
