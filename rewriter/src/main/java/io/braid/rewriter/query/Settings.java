package io.braid.rewriter.query;

import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.hint.Hints;
import io.braid.rewriter.sql.hint.SnapshotMode;
import io.braid.rewriter.sql.syntax.Name;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The connection properties that planning reads.
 *
 * @param fetchSize rows a batch, or 0 to size batches by bytes
 * @param spoolLimit the most temporary disk for all the open results of the process
 * @param readers the most readers that one query may have
 * @param threshold the rows from which a result counts as large; 0 lets every rule fire
 * @param tableHints by lower-case table name, with or without its schema
 */
public record Settings(
        int fetchSize,
        SnapshotMode snapshot,
        long memoryLimit,
        long spoolLimit,
        int readers,
        int threshold,
        JoinAt joinAt,
        Map<String, Hints> tableHints,
        Set<Feature> disabled) {
    public static final int DEFAULT_THRESHOLD = 50_000;

    /** Whether a result is big enough for Braid's work to pay for itself. */
    public boolean isLarge(double rows, double bytes) {
        return rows >= threshold || bytes >= (double) threshold * Estimate.TYPICAL_ROW_BYTES;
    }

    /** Whether the user has asked for Braid to act on smaller results than usual, whatever it costs to start. */
    public boolean isEager() {
        return threshold < DEFAULT_THRESHOLD;
    }

    public boolean allows(Feature feature) {
        return !disabled.contains(feature);
    }

    public void require(Feature feature) throws Declined {
        Declined.unless(allows(feature), "braid.disable has " + feature, "take it out of braid.disable");
    }

    /** Caps at the size from which a result of such rows is large. */
    public Caps capsFor(double rowBytes) {
        double bytes = (double) threshold * Estimate.TYPICAL_ROW_BYTES;
        return new Caps(
                (int) Math.max(Caps.FEWEST_ROWS, bytes / Math.max(Estimate.TYPICAL_ROW_BYTES, rowBytes)),
                (long) bytes,
                0);
    }

    /** The hints that properties give to a table. */
    public Hints hintsFor(Name table) {
        List<String> parts = table.parts().stream()
                .map(part -> part.value().toLowerCase(Locale.ROOT))
                .toList();
        for (int first = 0; first < parts.size(); first++) {
            Hints hints = tableHints.get(String.join(".", parts.subList(first, parts.size())));
            if (hints != null) {
                return hints;
            }
        }
        return Hints.NONE;
    }
}
