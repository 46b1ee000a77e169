package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.JoinEstimate;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Clauses;
import io.braid.rewriter.sql.syntax.Predicate;
import io.braid.rewriter.sql.syntax.Tree;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** What may let the source stop a join before it has tested every pair. */
final class EarlyExit {
    private EarlyExit() {}

    /** Whether a limit may be met before the join has given all its rows. One above an aggregate waits for them, but for unsorted groups. */
    static boolean isUnderLimit(RangeSite site, Context context) throws Declined {
        if (!plan(context).map(JoinEstimate::streams).orElse(true)) {
            return false;
        }
        List<Block> blocks = around(site, context);
        for (int i = blocks.size() - 1; i >= 0; i--) {
            Block block = blocks.get(i);
            boolean groups = block.tail().find("group") >= 0;
            if (groups ? block.tail().find("order") >= 0 : aggregates(block, context)) {
                return false;
            }
            if (hasLimit(block.tail())) {
                return true;
            }
        }
        return Double.isFinite(wantedRows(site, context));
    }

    /** How many joined rows are enough, if nothing above the join needs them all. */
    static double wantedRows(RangeSite site, Context context) throws Declined {
        List<Block> blocks = around(site, context);
        for (int i = blocks.size() - 1; i >= 0; i--) {
            Block block = blocks.get(i);
            // The source may have the rows in order from an index.
            boolean needsNoSort = block.tail().is(0, "order")
                    && plan(context).filter(JoinEstimate::streams).isPresent();
            Span tail = block.tail().rest(needsNoSort ? Clauses.next(block.tail(), 1) : 0);
            if (block.items().isEmpty()
                    || context.query()
                                    .traits(block.modifiers().through(block.selectList()))
                                    .combinesRows()
                            != null
                    || !(tail.isEmpty() || tail.is(0, "limit"))) {
                return Double.POSITIVE_INFINITY;
            }
            OptionalLong limit = tail.size() == 2 ? Literals.count(tail.rest(1)) : OptionalLong.empty();
            if (limit.isPresent()) {
                return (double) limit.getAsLong();
            }
        }
        return context.request().maxRows() > 0 && !context.query().statement().is(0, "with")
                ? (double) context.request().maxRows()
                : Double.POSITIVE_INFINITY;
    }

    /** Tools learn a query's columns by running it under {@code WHERE 1 = 0} or {@code LIMIT 0}. */
    static boolean givesNoRows(Block block, Tree tree) {
        Span statement = tree.statement();
        return hasLimitZero(statement)
                || statement.isSequence(statement.size() - 3, "with", "no", "data")
                || tree.blocks().stream()
                        .filter(around -> around.span().contains(block.span()))
                        .anyMatch(around -> hasLimitZero(around.tail())
                                || around.conjuncts().stream().anyMatch(EarlyExit::isFalse));
    }

    /** The blocks through which the joined rows go, outermost first. A correlated subquery's own limit is for each outer row. */
    private static List<Block> around(RangeSite site, Context context) throws Declined {
        Block own = site.scope().block();
        return context.query().tree().blocks().stream()
                .filter(block -> block.span().contains(own.span()) && !(site.isCorrelated() && block.equals(own)))
                .toList();
    }

    private static Optional<JoinEstimate> plan(Context context) {
        return context.knownEstimateAsTyped().map(Estimate::joins);
    }

    private static boolean aggregates(Block block, Context context) {
        return !block.items().isEmpty()
                && !block.selectList().mentions("over")
                && !block.selectList().mentions("select")
                && context.query().traits(block.selectList()).combinesRows() != null;
    }

    private static boolean hasLimit(Span tail) {
        return tail.find("limit") >= 0 || tail.find("fetch") >= 0;
    }

    private static boolean hasLimitZero(Span span) {
        int limit = span.find("limit");
        return limit >= 0 && span.is(limit + 1, "0") && !span.is(limit + 2, ",");
    }

    private static boolean isFalse(Predicate conjunct) {
        Span text = conjunct.span();
        if (text.size() != 3 || !text.is(1, "=")) {
            return text.size() == 1 && text.is(0, "false");
        }
        OptionalLong left = Literals.count(text.slice(0, 1));
        OptionalLong right = Literals.count(text.rest(2));
        return left.isPresent() && right.isPresent() && !left.equals(right);
    }
}
