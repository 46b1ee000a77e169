package io.braid.rewriter.rule.split;

import io.braid.rewriter.plan.Split;
import io.braid.rewriter.query.Feature;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.ResultSize;
import io.braid.rewriter.rule.Selection;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.hint.Hint;
import io.braid.rewriter.sql.hint.Hints;
import io.braid.rewriter.sql.hint.SnapshotMode;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.TableNames;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Divides a scan of one table among several connections, if that is asked for or would pay, and is exact. */
public final class Partitioner {

    // Small enough that every reader can hold one while it waits its turn; large enough to hide a round trip.
    public static final int AUTOMATIC_PART_BYTES = 3 << 20;
    private static final int MAX_AUTOMATIC_PARTS = 1 << 20;

    private Partitioner() {}

    /**
     * Splits the selection, or notes why not.
     *
     * @param text the user's text that the readers would run
     */
    public static Optional<Split> split(Selection selection, Span text, boolean sorted, Context context)
            throws SQLException {
        try {
            return selection.from() instanceof From.Table table
                    ? split(table, selection, text, sorted, context)
                    : Optional.empty();
        } catch (Declined declined) {
            report(declined, context);
            return Optional.empty();
        }
    }

    public static void report(Declined declined, Context context) {
        context.decline("Partitions", declined);
        context.hints().noteSplitObstacle(declined.reason());
    }

    /** Declines unless the text has the same value in any statement on the same data. */
    public static void requireRepeatable(Span text, Context context) throws SQLException, Declined {
        context.query().traits(text).requireRepeatable();
        for (int number : new Splice().render(text).parameters()) {
            if (context.metadata().parameter(number) instanceof String value) {
                Declined.unless(
                        !context.dialect().isRelativeTime(value), "a parameter may be read as the present time");
            }
        }
    }

    /** The tables that readers of this text must share, provided that they would compute what the user's connection does. */
    public static List<TableMetadata> requireReaders(Span text, SnapshotMode mode, boolean hinted, Context context)
            throws SQLException, Declined {
        context.settings().require(Feature.PARALLEL_READ);
        context.query().traits(text).requireRowByRow();
        requireRepeatable(text, context);
        context.tables().foresee(TableNames.in(text));
        context.metadata().requireReaders(mode, hinted);
        context.metadata().overloads().requireNoneIn(text);
        Declined.unless(
                PartSource.timeTravel(mode, context).isEmpty()
                        || TableNames.in(text).size() == 1,
                "readers here can share a snapshot of one table only (set braid.snapshot=none if the data does not change while it is read)");
        return context.tables().requireSameEverywhere(TableNames.in(text), mode);
    }

    private static Optional<Split> split(
            From.Table table, Selection selection, Span text, boolean sorted, Context context)
            throws SQLException, Declined {
        Hints hints = context.hints().of(table);
        boolean hinted = hints.asksForPartitions();
        if (!hinted
                && (hints.count(Hint.NUM_PARTITIONS).isPresent()
                        || !ResultSize.isLargeScan(selection.whole(), context))) {
            return Optional.empty();
        }
        Declined.unless(table.modifiers().isEmpty(), "each part would apply " + table.modifiers() + " by itself");
        Declined.unless(!TokenHeuristics.hasSubquery(text) || hinted, "each part would run the subquery again");
        Declined.unless(
                context.settings().readers() > 1, "braid.parallelism or braid.maxConnections allows no second reader");
        SnapshotMode asked = hints.snapshot(context.settings().snapshot());
        SnapshotMode mode = !hinted && DistantParts.areChecked(asked, context) ? SnapshotMode.CHECKED : asked;
        if (!hinted) {
            DistantParts.requireGain(context.estimate(selection.whole()), context);
        }
        List<TableMetadata> tables = requireReaders(text, mode, hinted, context);
        TableMetadata metadata = context.tables().get(table.name());

        if (mode == SnapshotMode.CHECKED) {
            DistantParts.requireGainBySample(table, hints, selection, context);
        }
        int count = hinted
                ? hintedCount(hints, table, context)
                : automaticCount(context.estimate(selection.whole()), context);
        count = sorted ? Math.min(count, context.settings().readers()) : count;
        Declined.unless(
                count > 1,
                hinted
                        ? table.name() + " fits one partition (lower partition_size_in_mb, or give numPartitions)"
                        : "one part is enough");
        boolean byKey = hints.partitionColumn().isPresent()
                || hints.bound(Hint.LOWER_BOUND).isPresent()
                || hints.bound(Hint.UPPER_BOUND).isPresent();
        // A merge needs a reader for each part, and each leaf is a part at least.
        boolean byPage = !byKey
                && !sorted
                && !metadata.leaves().isEmpty()
                && !TokenHeuristics.hasSubquery(text)
                && context.estimate(selection.whole()).fullScan();
        Declined.unless(
                byPage || hinted || context.dialect().heapSyntax().isEmpty(), table.name() + " cannot be read by page");
        PartSource source = byPage ? null : PartSource.of(table, selection.fromClause(), text, mode, context);
        Parts parts = source == null
                ? PageParts.of(table, metadata, count, selection, context)
                : KeyParts.of(table, source, hints, count, selection, context);
        Declined.unless(parts.size() > 1, "the bounds leave room for one partition only");
        Split.Order order;
        if (sorted) {
            order = Split.Order.SORTED;
        } else {
            order = hinted ? Split.Order.ANY : Split.Order.PARTS;
        }
        return Optional.of(new Split(
                parts.description(), parts, order, hinted, mode, tables, source != null && source.mayGainTables()));
    }

    private static int hintedCount(Hints hints, From.Table table, Context context) throws SQLException, Declined {
        if (hints.count(Hint.NUM_PARTITIONS).isPresent()) {
            return hints.count(Hint.NUM_PARTITIONS).getAsInt();
        }

        double size = (double) hints.partitionBytes();
        return (int) Math.min(Hints.MAX_PARTITIONS, Math.ceil(context.metadata().size(table.name()) / size));
    }

    public static int automaticCount(Estimate estimate, Context context) {
        double parts = Math.ceil(estimate.bytes() / AUTOMATIC_PART_BYTES);
        int fewest = context.settings().isEager() ? context.settings().readers() : 1;
        return (int) Math.min(MAX_AUTOMATIC_PARTS, Math.max(parts, fewest));
    }
}
