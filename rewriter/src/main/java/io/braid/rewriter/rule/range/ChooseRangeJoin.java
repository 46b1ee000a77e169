package io.braid.rewriter.rule.range;

import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.Rule;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Predicate;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** Runs a statement that has range joins in the cheapest way that is exact: as typed, in memory, or rewritten. */
public final class ChooseRangeJoin implements Rule {
    // Estimates are rough, and as typed is never worse, so another way must be clearly better.
    private static final double MARGIN = 1.5;

    private record Way(String name, double seconds, Step plan) {}

    private interface Step {
        Plan make() throws SQLException, Declined;
    }

    @Override
    public String name() {
        return "RangeJoin";
    }

    @Override
    public Optional<Plan> apply(Context context) throws SQLException, Declined {
        Query query = context.query();
        if (!TokenHeuristics.mayHaveRangeJoin(query.statement())) {
            return Optional.empty();
        }
        Dialect dialect = query.dialect();
        Declined.unless(!dialect.hasRangeJoin(), dialect.name() + " has a range join of its own");
        Declined.unless(
                !dialect.billsPerQuery() || isOrdered(context),
                dialect.name() + " bills for each query (ask for it with a RANGE_JOIN hint)");
        Tree tree = query.tree();
        List<Block> blocks = tree.blocks().stream().filter(RangeSite::mayBeIn).toList();
        if (blocks.isEmpty()) {
            return Optional.empty();
        }
        // With other constants, the same text could take hours.
        context.forbidCaching();
        Declined.unless(!blocks.stream().allMatch(block -> givesNoRows(block, tree)), "the statement asks for no rows");
        context.tables().requireHarmlessText();

        double asTyped = asTypedSeconds(context);
        Declined.unless(asTyped > Costs.least() * MARGIN, "as typed, it takes only about " + Costs.format(asTyped));
        List<Way> ways = new ArrayList<>();
        try {
            JoinRangesInMemory inMemory = JoinRangesInMemory.find(context);
            asTyped = Math.min(asTyped, Double.isFinite(asTyped) ? inMemory.pairs() * Costs.PAIR : asTyped);
            ways.add(new Way("in memory", Double.isFinite(asTyped) ? inMemory.seconds() : 0, inMemory::plan));
        } catch (Declined declined) {
            context.decline("RangeJoin in memory", declined);
        }
        try {
            JoinRangesAtSource atSource = JoinRangesAtSource.find(blocks, context);
            if (Double.isFinite(asTyped)) {
                asTyped = Math.min(asTyped, atSource.pairs(guessesKeys(context)) * Costs.PAIR);
            }
            ways.add(new Way("rewritten", atSource.seconds(), atSource::plan));
        } catch (Declined declined) {
            context.decline("RangeJoin rewritten", declined);
        }
        return choose(ways, asTyped, context);
    }

    /** Measuring the keys reads a table, which must not set off what a view calls. */
    private static boolean guessesKeys(Context context) throws SQLException, Declined {
        boolean guesses = context.estimate(context.query().sql()).guessesKeys();
        if (guesses) {
            context.tables().requireHarmlessViews();
        }
        return guesses;
    }

    private static Optional<Plan> choose(List<Way> ways, double asTyped, Context context)
            throws SQLException, Declined {
        if (Double.isFinite(asTyped) && !ways.isEmpty()) {
            context.noteCosts("as typed " + Costs.format(asTyped)
                    + ways.stream()
                            .map(way -> ", " + way.name + " " + Costs.format(way.seconds))
                            .collect(Collectors.joining()));
        }
        ways.sort(Comparator.comparingDouble(Way::seconds));
        for (Way way : ways) {
            Declined.unless(
                    way.seconds * MARGIN < asTyped,
                    "the source is fast enough: it has few points, few ranges, an index or a selective key");
            try {
                Plan plan = way.plan.make();
                context.hints().noteRangeJoin();
                return Optional.of(plan);
            } catch (Declined declined) {
                context.decline("RangeJoin " + way.name, declined);
            }
        }
        return Optional.empty();
    }

    /** Infinite if the user has asked for the join to be sped up, or if the source gives no estimates. */
    private static double asTypedSeconds(Context context) throws SQLException, Declined {
        return isOrdered(context) || !context.metadata().hasEstimates()
                ? Double.POSITIVE_INFINITY
                : context.estimate(context.query().sql()).joinSeconds();
    }

    private static boolean isOrdered(Context context) {
        return context.settings().threshold() == 0
                || context.query().ordersRangeJoin()
                || context.hints().anyForPartitions().isPresent();
    }

    /** Tools learn a query's columns by running it under {@code WHERE 1 = 0} or {@code LIMIT 0}. */
    private static boolean givesNoRows(Block block, Tree tree) {
        return hasLimitZero(tree.statement())
                || tree.blocks().stream()
                        .filter(around -> around.span().contains(block.span()))
                        .anyMatch(around -> hasLimitZero(around.tail())
                                || around.conjuncts().stream().anyMatch(ChooseRangeJoin::isFalse));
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
