package io.braid.rewriter.rule.range;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.cost.Costs;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.RowQuery;
import io.braid.rewriter.rule.Selection;
import io.braid.rewriter.rule.split.Partitioner;
import io.braid.rewriter.spi.Carrier;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.hint.SnapshotMode;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.TableNames;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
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
 *
 * <p>The pairs are either the rows of the {@code query}, or are gathered into {@code groups}.
 */
record JoinRangesInMemory(
        Block block,
        RangeJoinInputs inputs,
        @Nullable RowQuery query,
        @Nullable GroupedJoin groups,
        Context context) {
    // The least that a range takes up in the driver.
    private static final int BYTES_PER_RANGE = 100;
    // Groups are sent back to the source, which pays only if each stands for many points.
    private static final int POINTS_PER_GROUP = 8;
    private static final int FEW_GROUPS = 2_000;
    private static final int MOST_GROUPS = 200_000;

    /** The {@code blocks} are those that may have a range join. */
    static JoinRangesInMemory find(List<Block> blocks, Context context) throws SQLException, Declined {
        context.requireStreamable();
        context.requireMemory();
        Block only = blocks.get(0);
        Optional<Carrier> carrier = context.metadata().carrier();
        if (carrier.isPresent()
                && blocks.size() == 1
                && only.from() instanceof From.Join join
                && GroupedJoin.groups(only, context.dialect())) {
            RangeJoinInputs inputs = RangeJoinInputs.of(only, join, List.of(), context);
            return new JoinRangesInMemory(
                    only, inputs, null, GroupedJoin.of(only, inputs, carrier.get(), context), context);
        }
        RowQuery query = RowQuery.of(context);
        Block block = query.block();
        Declined.unless(!query.tail().isSorted(), "the source must sort the joined rows");
        if (!(block.from() instanceof From.Join join)) {
            throw new Declined("the join is inside a subquery");
        }
        return new JoinRangesInMemory(
                block, RangeJoinInputs.of(block, join, block.items(), context), query, null, context);
    }

    /** What the join would cost as typed if the source tried every pair. */
    double pairs() throws SQLException, Declined {
        return points() * ranges().rows();
    }

    double seconds() throws SQLException, Declined {
        Declined.unless(
                ranges().rows() * BYTES_PER_RANGE <= context.settings().memoryLimit(),
                "the ranges need more than braid.memoryLimit");
        if (groups == null) {
            return Costs.inMemory(points(), ranges());
        }
        SourceMetadata source = context.metadata();
        return Costs.groupedInMemory(
                points(),
                ranges(),
                source.link(),
                source.mayHaveReaders(context.settings().snapshot()));
    }

    Plan plan() throws SQLException, Declined {
        context.tables().requireHarmlessViews();
        context.query().requireExactTranslation(context.metadata()::parameter);
        Split split = pointsSplit();
        // A column that * leaves out, as an invisible one, passes for a keyword and may have gone to the wrong side.
        for (Selection side : List.of(inputs.points(), inputs.ranges())) {
            if (side.isFiltered()) {
                context.describe(side.part(side.fromClause(), List.of(Sql.of("1 = 0"))));
            }
        }
        if (groups != null) {
            return groups.plan(inputs.join(JoinRangesAtSource.withoutRows(context.query()), split), (int)
                    Math.min(MOST_GROUPS, Math.max(FEW_GROUPS, points() / POINTS_PER_GROUP)));
        }
        Splice splice = context.query().splice();
        // With the user's conditions, so that the source rejects whatever it would have rejected as typed.
        Sql description = Sql.format(
                "%s WHERE 1 = 0%s",
                splice.render(block.span().through(block.fromClause())),
                block.where() == null
                        ? Sql.EMPTY
                        : Sql.format(" AND (%s)", splice.render(block.where().span())));
        return requireNonNull(query).limit(inputs.join(description, split));
    }

    /** Under a limit, either way stops after about that many points. */
    private double points() throws SQLException, Declined {
        double needed = query != null && query.limit().isPresent()
                ? (double) query.limit().getAsLong() + query.offset()
                : Double.POSITIVE_INFINITY;
        return Math.min(needed, context.estimate(inputs.points().whole()).rows());
    }

    private Estimate ranges() throws SQLException, Declined {
        return context.estimate(inputs.ranges().whole());
    }

    /** Both inputs must be read as of one moment: by readers that share a snapshot, or else on the user's connection. */
    private @Nullable Split pointsSplit() throws SQLException, Declined {
        Span text = query != null ? query.body() : block.fromOn();
        if (groups != null) {
            for (Term value : groups.computedByScans()) {
                Partitioner.requireRepeatable(value.span(), context);
            }
        }
        SnapshotMode mode = context.hints()
                .of(inputs.points().from())
                .snapshot(context.settings().snapshot());
        context.tables().requireSnapshots(TableNames.in(text), mode);
        Optional<Split> split = Partitioner.split(inputs.points(), text, false, context);
        if (split.isPresent() || mode == SnapshotMode.NONE || context.metadata().canHoldSnapshot()) {
            return split.orElse(null);
        }
        try {
            return new Split(
                    "nothing",
                    List.of(inputs.points().whole()),
                    Split.Order.ANY,
                    false,
                    mode,
                    Partitioner.requireReaders(text, mode, false, context),
                    false);
        } catch (Declined noReaders) {
            throw new Declined(
                    "its two inputs cannot be read as of one moment here (use autocommit or REPEATABLE READ, or set braid.snapshot=none)");
        }
    }
}
