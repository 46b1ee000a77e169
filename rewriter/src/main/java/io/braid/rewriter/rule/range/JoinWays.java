package io.braid.rewriter.rule.range;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.ResultSize;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.JoinEstimate;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Block;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Weighs the ways to run range joins: as typed, in memory, or rewritten. An estimate can be wrong by a factor of 100, so it only rules
 * things out. What is left is measured, from the cheapest test up: a few first rows, a short run of the statement as typed, a sample.
 */
final class JoinWays {
    // As typed is never worse than the stock driver, so another way must be clearly better.
    private static final double MARGIN = 1.3;
    // The share of another way's time for which the statement may first run as typed.
    private static final double TRIAL_SHARE = 0.5;
    // A trial is not worth it if, as typed, even this share of the pairs would take longer than another way.
    private static final double LUCKIEST = 0.02;
    static final String FAST_ENOUGH =
            "the source is fast enough: it has few points, few ranges, an index or a selective key";

    private final ExpandedViews views;
    private final Context context;
    private final List<Block> blocks;
    private final @Nullable JoinEstimate estimate;
    private final double tried;
    private double secondsPerPair = Double.NaN;
    private @Nullable JoinRangesInMemory inMemory;
    private @Nullable JoinRangesAtSource atSource;

    /** A time that changes as rows are counted. */
    private interface Seconds {
        double get() throws SQLException, Declined;
    }

    /** With no {@code estimate}, any other way is taken to be faster than as typed. */
    JoinWays(ExpandedViews views, List<Block> blocks, @Nullable JoinEstimate estimate) {
        this.views = views;
        this.context = views.context();
        this.blocks = blocks;
        this.estimate = estimate;
        this.tried = context.request().triedSeconds();
    }

    Optional<Plan> choose() throws SQLException, Declined {
        if (estimate != null) {
            context.noteSecondsAsTyped(estimate.seconds());
        }
        if (estimate != null && tried == 0) {
            double asking = Costs.ofQuestions(context.metadata().delaySeconds());
            Declined.unless(
                    estimate.worstSeconds() > (Costs.least() + asking) * MARGIN,
                    "as typed, it takes only about " + Costs.format(estimate.seconds()));
            tryBeforeAsking(estimate, asking);
        }
        findWays();
        if (inMemory == null && atSource == null) {
            return Optional.empty();
        }
        // From here on rows are read, which must not set off what a view calls.
        context.tables().requireHarmlessViews();
        if (estimate == null) {
            return cheapest(() -> Double.POSITIVE_INFINITY);
        }
        double best = Math.min(
                inMemory == null ? Double.MAX_VALUE : inMemory.seconds(),
                atSource == null ? Double.MAX_VALUE : atSource.seconds());
        double expected = asTyped(estimate, false);
        context.noteSecondsAsTyped(expected);
        noteCosts(expected);
        if (tried > 0) {
            return afterTrial(estimate, best);
        }
        Declined.unless(asTyped(estimate, true) > best * MARGIN, FAST_ENOUGH);
        boolean isLikelyFast = expected < best * MARGIN;
        boolean mayStopEarly = !isLikelyFast && mayStopEarly(expected * LUCKIEST < best);
        if ((isLikelyFast || mayStopEarly) && canTry()) {
            return Optional.of(trial(
                    Math.max(best * TRIAL_SHARE, isLikelyFast ? Math.min(best, 2 * expected) : 0) + filterSeconds()));
        }
        Declined.unless(!isLikelyFast && !(mayStopEarly && overlapsHeavily()), FAST_ENOUGH);
        countRows(best);
        return cheapest(() -> asTyped(estimate, false));
    }

    /** From far away, the statement may be done before the questions about it would be. */
    private void tryBeforeAsking(JoinEstimate plan, double asking) throws SQLException, Declined {
        if (plan.seconds() < asking && context.request().mayBeCapped()) {
            context.repeats().noteTrial(asking);
            Declined.unless(
                    context.repeats().caps(context, new Plan.Forward(), true) == null,
                    "the source is far away, so it first runs as typed for up to " + Costs.format(asking));
            context.repeats().noteTrial(0);
        }
    }

    /** The statement has not been quick, so the source's estimate no longer counts, and neither does a hope of stopping early. */
    private Optional<Plan> afterTrial(JoinEstimate plan, double best) throws SQLException, Declined {
        context.noteCosts("as typed, it was stopped after " + Costs.format(tried));
        countRows(best);
        Seconds everyPair = () -> {
            double seconds = atSource == null ? Double.POSITIVE_INFINITY : 0;
            for (SiteRewrite site : sites()) {
                seconds += site.survey().pairs(plan, false) * Costs.PAIR;
            }
            return seconds;
        };
        Declined.unless(everyPair.get() > best * MARGIN, "its time does not go into the range join");
        return cheapest(everyPair);
    }

    private void findWays() throws SQLException {
        try {
            Declined.unless(views.isEmpty(), "the join is inside a view");
            Declined.unless(context.query().isRead(), "the source must write the joined rows");
            JoinRangesInMemory found = JoinRangesInMemory.find(context);
            if (estimate != null) {
                found.seconds();
            }
            inMemory = found;
        } catch (Declined declined) {
            context.decline("RangeJoin in memory", declined);
        }
        try {
            atSource = JoinRangesAtSource.find(views, blocks);
        } catch (Declined declined) {
            context.decline("RangeJoin rewritten", declined);
        }
    }

    /** The first way that can be planned, of those that beat this time. */
    private Optional<Plan> cheapest(Seconds asTyped) throws SQLException, Declined {
        // Overlap costs the binary search nothing, and a rewrite's time is only a lower bound until it has been
        // sampled.
        if (inMemory != null) {
            Declined.unless(estimate == null || inMemory.seconds() * MARGIN < asTyped.get(), FAST_ENOUGH);
            try {
                return Optional.of(inMemory.plan());
            } catch (Declined declined) {
                context.decline("RangeJoin in memory", declined);
            }
        }
        JoinRangesAtSource rewrite = atSource;
        if (rewrite == null) {
            return Optional.empty();
        }
        Declined.unless(rewrite.seconds() * MARGIN < asTyped.get(), FAST_ENOUGH);
        try {
            rewrite.sample();
            Declined.unless(
                    rewrite.seconds() * MARGIN < asTyped.get(),
                    "so many pairs match that it would take " + Costs.format(rewrite.seconds()),
                    "narrow the ranges, or add an equality to the join");
            boolean deservesLongerTrial =
                    tried > 0 && rewrite.seconds() * TRIAL_SHARE > 4 * tried && canTry() && mayStopEarly(false);
            return Optional.of(deservesLongerTrial ? trial(rewrite.seconds() * TRIAL_SHARE) : rewrite.plan());
        } catch (Declined declined) {
            context.decline("RangeJoin rewritten", declined);
            return Optional.empty();
        }
    }

    /** The time of the joins as typed. The source takes a fixed share of all pairs to match, so its own figure can only lower this. */
    private double asTyped(JoinEstimate plan, boolean atWorst) throws SQLException, Declined {
        double pairs = atSource == null ? requireNonNull(inMemory).pairs() : 0;
        boolean hasMeasuredKeys = false;
        for (SiteRewrite site : sites()) {
            double all = site.survey().pairs(plan, atWorst);
            pairs += atWorst ? all : all * site.survey().share(EarlyExit.wantedRows(site.site(), context));
            hasMeasuredKeys |= plan.usesKeys() && site.survey().equalKeys() < 1;
        }
        if (atWorst) {
            return hasMeasuredKeys ? pairs * Costs.PAIR : Math.min(pairs * Costs.PAIR, plan.worstSeconds());
        }
        // Rows that are counted later change the number of pairs, and not the time for each.
        if (Double.isNaN(secondsPerPair)) {
            secondsPerPair = hasMeasuredKeys ? Costs.PAIR : Math.min(Costs.PAIR, plan.seconds() / Math.max(1, pairs));
        }
        return pairs * secondsPerPair;
    }

    private boolean mayStopEarly(boolean isClose) throws SQLException, Declined {
        for (SiteRewrite site : sites()) {
            if (!EarlyExit.isPossible(site.site(), context)) {
                return false;
            }
        }
        return atSource != null && (isClose || overlapsHeavily());
    }

    private boolean overlapsHeavily() throws SQLException, Declined {
        for (SiteRewrite site : sites()) {
            if (!site.survey().overlapsHeavily()) {
                return false;
            }
        }
        return true;
    }

    private void countRows(double best) throws SQLException, Declined {
        for (SiteRewrite site : sites()) {
            site.survey().countRows(4 * best / Costs.PAIR);
        }
    }

    private double filterSeconds() throws SQLException, Declined {
        double seconds = 0;
        for (SiteRewrite site : sites()) {
            seconds += site.survey().filterSeconds();
        }
        return seconds;
    }

    /** A write runs only once, a row limit is met as the rows arrive, and a cursor would cost a parallel plan its workers. */
    private boolean canTry() throws SQLException, Declined {
        Request request = context.request();
        Estimate typed = context.estimateAsTyped();
        return context.typed().isRead()
                && context.metadata().canTry()
                && !request.scrollable()
                && request.maxRows() == 0
                && !(typed.parallel() && ResultSize.isSparedCursor(typed, context));
    }

    private Plan trial(double seconds) throws SQLException {
        Query typed = context.typed();
        typed.requireExactTranslation(context.metadata()::parameter);
        return new Plan.Trial(
                new Plan.Scan(typed.sql(), 0, context.hints().useFetchSize(typed.statement()), null, null), seconds);
    }

    private void noteCosts(double asTyped) throws SQLException, Declined {
        context.noteCosts("as typed " + Costs.format(asTyped)
                + (inMemory == null ? "" : ", in memory " + Costs.format(inMemory.seconds()))
                + (atSource == null ? "" : ", rewritten " + Costs.format(atSource.seconds())));
    }

    private List<SiteRewrite> sites() {
        return atSource == null ? List.of() : atSource.sites();
    }
}
