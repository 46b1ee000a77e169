package io.braid.rewriter.rule.split;

import io.braid.rewriter.cost.Costs;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.Selection;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.Link;
import io.braid.rewriter.spi.SourceMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.hint.Hints;
import io.braid.rewriter.sql.hint.SnapshotMode;
import io.braid.rewriter.sql.syntax.From;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** From far away, parts take dozens of round trips to start. They repay that only where the link holds one connection back. */
public final class DistantParts {
    // What a row takes on the link beyond the size that is estimated for it, and what a value takes beyond its text.
    private static final double TEXT_FACTOR = 1.3;
    private static final int ROW_BYTES = 12;
    // Beside so much, it costs little to find out whether the link is narrower than usual.
    private static final int WORTH_MEASURING_BYTES = 64 << 20;
    private static final int MEASURED_ROWS = 200;
    private static final int WIDEST_MEASURED_BYTES = 2_000;
    private static final int SAMPLE_ROWS = 2_000;

    private DistantParts() {}

    /** Declines unless a scan with no hint would gain from parts. */
    public static void requireGain(Estimate scan, Context context) throws SQLException, Declined {
        requireGain(scan.bytes() * TEXT_FACTOR + scan.rows() * ROW_BYTES, context);
    }

    static boolean areChecked(SnapshotMode asked, Context context) {
        return asked == SnapshotMode.AUTO && context.metadata().checksParts();
    }

    /** A source whose parts are checked estimates neither the width of what is selected, nor what a filter keeps. */
    static void requireGainBySample(From.Table table, Hints hints, Selection selection, Context context)
            throws SQLException, Declined {
        Estimate scan = context.estimate(selection.whole());
        double width = scan.bytes() / Math.max(1, scan.rows());
        if (width < WIDEST_MEASURED_BYTES) {
            width = context.metadata().rows(selection.firstRows(MEASURED_ROWS)).stream()
                    .mapToInt(row -> row.stream()
                                    .mapToInt(value -> value == null ? 1 : 1 + value.length())
                                    .sum()
                            + Integer.BYTES)
                    .average()
                    .orElse(0);
        }
        requireGain(
                scan.rows() * width * (selection.isFiltered() ? keptShare(table, hints, selection, context) : 1),
                context);
    }

    private static void requireGain(double bytes, Context context) throws SQLException, Declined {
        SourceMetadata source = context.metadata();
        Settings settings = context.settings();
        if (source.link().isNear()) {
            return;
        }
        double weighed = bytes * Settings.DEFAULT_THRESHOLD / Math.max(1, settings.threshold());
        boolean areChecked = areChecked(settings.snapshot(), context);
        Declined.unless(
                weighed > WORTH_MEASURING_BYTES
                        || Costs.partsPay(weighed, new Link(source.link().delaySeconds(), 0), areChecked),
                "one connection reads it before the others could start");
        Declined.unless(
                settings.isEager() || Costs.partsPay(weighed, source.measuredLink(), areChecked),
                "one connection carries it about as fast as several would");
    }

    /** The filter is tried on the first rows and the last. */
    private static double keptShare(From.Table table, Hints hints, Selection selection, Context context)
            throws SQLException, Declined {
        Sql key = PartitionColumn.choose(table, hints, context).reference();
        List<Sql> counts = Stream.of("", " DESC")
                .map(order -> Sql.format(
                        "(%s)",
                        selection.count(Sql.format(
                                "(SELECT * FROM %s ORDER BY %s" + order + " LIMIT " + SAMPLE_ROWS + ") AS %s",
                                selection.fromClause(),
                                key,
                                Sql.of(table.exposedName().text())))))
                .toList();
        return Double.parseDouble(String.valueOf(context.row(Sql.format("SELECT %s", Sql.join(" + ", counts)))
                        .get(0)))
                / (2 * SAMPLE_ROWS);
    }
}
