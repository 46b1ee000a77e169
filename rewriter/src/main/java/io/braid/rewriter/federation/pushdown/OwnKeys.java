package io.braid.rewriter.federation.pushdown;

import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Block;
import org.jspecify.annotations.Nullable;

/**
 * A query for the join keys or the limits that the connection's own tables have, after their own conditions.
 *
 * @param query gives each key once, as text
 * @param guarded the same, for a statement that has parameters whether or not the user's had
 * @param description the column, for people to read
 * @param expectedRows those of its target, once that has been sent them
 * @param restriction null if these are all the keys
 */
public record OwnKeys(
        Sql query,
        Sql guarded,
        String description,
        double expectedRows,
        boolean readsClock,
        @Nullable Restriction restriction)
        implements KeyLink.Source {
    /** The keys are those of only some rows, so the block must leave out the rows in which this column has another. */
    public record Restriction(Block block, Sql column) {}
}
