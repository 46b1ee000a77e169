package io.braid.rewriter.rule.split;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.Selection;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.hint.Hints;
import io.braid.rewriter.sql.syntax.From;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Checked parts take some thirty round trips to start, and have the source read each row twice. This tells whether a scan repays that. */
final class CheckedParts {
    // The size of a result that is only just large, times this, takes as long on one connection as starting the readers
    // does.
    private static final int WORTHWHILE = 6;
    private static final int SAMPLE_ROWS = 2_000;

    private CheckedParts() {}

    static void requireLarge(double bytes, Context context) throws Declined {
        Declined.unless(
                context.settings().isLarge(0, bytes / WORTHWHILE),
                "one connection reads it before the others could start");
    }

    /** The source does not estimate what a filter keeps, so it is tried on the first rows and the last. */
    static void requireLargeWhenFiltered(From.Table table, Hints hints, Selection selection, Context context)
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
        double kept = Double.parseDouble(String.valueOf(context.row(Sql.format("SELECT %s", Sql.join(" + ", counts)))
                        .get(0)))
                / (2 * SAMPLE_ROWS);
        requireLarge(kept * context.estimate(selection.whole()).bytes(), context);
    }
}
