package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.JoinEstimate;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.QueryNode;
import io.braid.rewriter.sql.syntax.Statements;
import io.braid.rewriter.sql.syntax.Tail;
import io.braid.rewriter.sql.syntax.Tree;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** What may let the source stop a join before it has tested every pair. */
final class EarlyExit {
    private EarlyExit() {}

    /** Whether a limit may be met before the join has given all its rows. One above an aggregate waits for them, but for unsorted groups. */
    static boolean isUnderLimit(RangeSite site, Context context) {
        if (!plan(context).map(JoinEstimate::streams).orElse(true)) {
            return false;
        }
        for (QueryNode query : around(site)) {
            if (query instanceof Block block
                    && (block.isGrouped() ? block.tail().isSorted() : aggregates(block, context))) {
                return false;
            }
            if (query.tail().limit() != null) {
                return true;
            }
        }
        return Double.isFinite(wantedRows(site, context));
    }

    /** How many joined rows are enough, if nothing above the join needs them all. */
    static double wantedRows(RangeSite site, Context context) {
        // The source may have the rows in order from an index.
        boolean needsNoSort = plan(context).filter(JoinEstimate::streams).isPresent();
        for (QueryNode query : around(site)) {
            Tail tail = query.tail();
            boolean combines = query instanceof Block block
                    && (block.isWrite()
                            || context.query().traits(block.projection()).combinesRows() != null
                            || !block.grouping().span().isEmpty());
            if (combines || (tail.isSorted() && !needsNoSort)) {
                return Double.POSITIVE_INFINITY;
            }
            if (tail.offset() == null && tail.rows().isPresent()) {
                return (double) tail.rows().getAsLong();
            }
        }
        return context.request().maxRows() > 0 && !(site.scope().tree().root() instanceof QueryNode.With)
                ? (double) context.request().maxRows()
                : Double.POSITIVE_INFINITY;
    }

    /** Tools learn a query's columns by running it under {@code WHERE 1 = 0} or {@code LIMIT 0}. */
    static boolean givesNoRows(Block block, Tree tree) {
        return Statements.copiesNoRows(tree.root().span())
                || Stream.concat(Stream.of(tree.root().body()), tree.queriesAround(block).stream())
                        .anyMatch(query -> query.tail().rows().equals(OptionalLong.of(0)))
                || tree.queriesAround(block).stream()
                        .anyMatch(query -> query instanceof Block around && around.findsNoRows());
    }

    /** The queries through which the joined rows go, innermost first. A correlated subquery's own limit is for each outer row. */
    private static List<QueryNode> around(RangeSite site) {
        List<QueryNode> queries = site.scope().tree().queriesAround(site.scope().block());
        return queries.subList(site.isCorrelated() ? 1 : 0, queries.size());
    }

    private static Optional<JoinEstimate> plan(Context context) {
        return context.knownEstimateAsTyped().map(Estimate::joins);
    }

    private static boolean aggregates(Block block, Context context) {
        return !block.isWrite()
                && block.items().stream().noneMatch(item -> item.mayHaveWindow() || item.hasSubquery())
                && context.query().traits(block.selectList()).combinesRows() != null;
    }
}
