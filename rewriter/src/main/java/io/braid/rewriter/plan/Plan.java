package io.braid.rewriter.plan;

import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of a plan. A <em>slot</em> is one of the columns that Braid put at the end of a scan's select list, from 0.
 */
public sealed interface Plan {
    /** The statement's text goes to the vendor's own statement, and the result is the vendor's unless it passes its caps. */
    record Forward(Caps caps) implements Plan {
        public static final Forward UNCAPPED = new Forward(Caps.NONE);
    }

    /**
     * Reads one remote query, whole or in parts.
     *
     * @param sql the whole query, which is also what runs if no readers can be had
     * @param slots how many columns Braid put at the end of the select list
     * @param fetchSize rows a batch, or 0 to size batches by bytes
     * @param pushed what the query does, or null if it is the user's whole statement
     * @param runsToEnd whether it may have side effects, so that closing its result must not stop it
     */
    record Scan(
            Sql sql,
            int slots,
            int fetchSize,
            @Nullable Pushed pushed,
            @Nullable Split split,
            boolean runsToEnd) implements Plan {
        public Scan(Sql sql, int slots, int fetchSize, @Nullable Pushed pushed, @Nullable Split split) {
            this(sql, slots, fetchSize, pushed, split, false);
        }
    }

    /**
     * Runs a scan once, and has the vendor's driver fetch the pieces of its result side by side.
     *
     * @param count how many pieces, or 0 for pieces of {@code bytes} each
     */
    record Pieces(Scan input, int count, long bytes) implements Plan {}

    /** Interleaves the parts of a scan, each of which the source has sorted. */
    record Merge(Scan input, List<SortKey> keys, String text) implements Plan {}

    record Filter(Plan input, Condition condition, String text, String reason) implements Plan {}

    /** Skips {@code offset} rows and passes at most {@code count}. */
    record Limit(Plan input, long offset, long count) implements Plan {}

    /**
     * Holds the ranges in memory and streams the points past them.
     *
     * @param description a query with no rows that has the result's metadata
     */
    record RangeJoin(Side points, Side ranges, RangeKeys keys, List<Output> outputs, Sql description, String text)
            implements Plan {
        /**
         * One input.
         *
         * @param preserved whether its rows stay when they match nothing
         * @param gate the slot of a condition that a row must meet to match, or -1
         */
        public record Side(Scan scan, boolean preserved, int gate) {}

        /** Where a column of the result comes from. */
        public record Output(boolean ofRanges, int slot) {}
    }

    /**
     * Gathers the pairs of a range join into groups, from which the source then finishes the statement.
     *
     * @param keys the columns of the join whose texts tell the groups apart
     * @param outline the statement that finishes, without its groups, for people to read
     */
    record Aggregate(
            RangeJoin join,
            List<Integer> keys,
            List<Partial> partials,
            int mostGroups,
            Finish finish,
            Sql outline,
            String text)
            implements Plan {

        /** What is kept for each group of one column of the join, or of its rows if that is -1. */
        public record Partial(Kind kind, int column, KeyType type) {
            public enum Kind {
                COUNT,
                SUM,
                MIN,
                MAX
            }
        }

        /** Writes the statement that finishes. Each group has the texts of its keys, and then those of its partials. */
        public interface Finish {
            Sql from(List<@Nullable String[]> groups) throws Declined;
        }
    }

    /**
     * The user's statement with a bucket equality added to each range join, for the source to run.
     *
     * @param outline the statement without its lists of boundaries, for people to read
     * @param description a query with no rows that has the result's metadata, if the edits change that
     * @param mayFail whether the edits compute something that could fail where the statement as typed would not
     * @param views those that have been written out
     */
    record Rewrite(
            Scan scan,
            Sql outline,
            @Nullable Sql description,
            boolean avoidNestedLoops,
            boolean mayFail,
            List<String> joins,
            List<String> views)
            implements Plan {}

    record SortKey(int slot, KeyType type, boolean descending, boolean nullsFirst) {}

    /** What a scan leaves to the source, for people to read. */
    record Pushed(String relation, List<String> filters, List<String> prefilters) {}
}
