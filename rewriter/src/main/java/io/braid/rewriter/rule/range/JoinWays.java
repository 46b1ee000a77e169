package io.braid.rewriter.rule.range;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.cost.Costs;
import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.query.Feature;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.ResultSize;
import io.braid.rewriter.spi.JoinEstimate;
import io.braid.rewriter.spi.Overflow;
import io.braid.rewriter.spi.SourceMetadata;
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
    // Stopping a statement takes about this long.
    private static final double LEAST_TRIAL_SECONDS = 0.015;

    private static final String FAST_ENOUGH =
            "the source is fast enough: it has few points, few ranges, an index or a selective key";

    private final ExpandedViews views;
    private final Context context;
    private final List<Block> blocks;
    private final @Nullable JoinEstimate estimate;
    private final double tried;

    private @Nullable JoinRangesInMemory inMemory;
    private @Nullable JoinRangesAtSource atSource;

    /** With no {@code estimate}, any other way is taken to be faster than as typed. */
    JoinWays(ExpandedViews views, List<Block> blocks, @Nullable JoinEstimate estimate) {
        this.views = views;
        this.context = views.context();
        this.blocks = blocks;
        this.estimate = estimate;
        this.tried = context.request().setbacks().triedSeconds();
    }

    Optional<Plan> choose() throws SQLException, Declined {
        if (estimate != null) {
            context.noteSecondsAsTyped(estimate.seconds());
        }
        // The estimate counts the pairs that are tested, and not those that are only sorted.
        if (estimate != null && tried == 0 && blocks.stream().noneMatch(AsOfJoin::mayBeByDistance)) {
            double asking = Costs.ofQuestions(context.metadata().link().delaySeconds());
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
            return cheapest(null);
        }
        AsTypedCosts typed = new AsTypedCosts(
                estimate, sites(), atSource == null ? requireNonNull(inMemory).pairs() : 0);
        return tried > 0 ? afterTrial(typed) : beforeTrial(typed);
    }

    private Optional<Plan> beforeTrial(AsTypedCosts typed) throws SQLException, Declined {
        if (typed.worstSeconds() > best() * MARGIN) {
            typed.lookCloser(best() * MARGIN);
        }
        double best = best();
        double expected = typed.expectedSeconds();
        noteCosts(expected);
        requireSlow(typed.worstSeconds() > best * MARGIN);
        if (expected < best * MARGIN) {
            requireSlow(canTry());
            return Optional.of(trial(best, expected));
        }
        double luckiest = typed.luckiestSeconds();
        boolean mayStopEarly = luckiest < best * MARGIN;
        if ((mayStopEarly || typed.maySearchLess()) && canTry()) {
            return Optional.of(trial(best, mayStopEarly ? luckiest : 0));
        }
        requireSlow(!typed.maySearchLess() && !(mayStopEarly && overlapsHeavily()));
        // Counting reads the filtered tables once more, which pays only if it may spare more than that.
        if (best > 2 * filterSeconds()) {
            typed.countRows(4 * best);
        }
        return cheapest(typed);
    }

    private double best() throws SQLException, Declined {
        return Math.min(
                inMemory == null ? Double.MAX_VALUE : inMemory.seconds(),
                atSource == null ? Double.MAX_VALUE : atSource.seconds());
    }

    /** From far away, the statement may be done before the questions about it would be. */
    private void tryBeforeAsking(JoinEstimate plan, double asking) throws SQLException, Declined {
        if (plan.seconds() < asking && context.request().mayBeCapped()) {
            context.repeats().notePatience(asking);
            Declined.unless(
                    context.repeats().caps(context, Plan.Forward.UNCAPPED).isEmpty(),
                    "the source is far away, so it first runs as typed for up to " + Costs.format(asking));
            context.repeats().notePatience(0);
        }
    }

    /** The statement has not been quick, so the source's estimate no longer counts, and neither does a hope of stopping early. */
    private Optional<Plan> afterTrial(AsTypedCosts typed) throws SQLException, Declined {
        noteCosts(typed.expectedSeconds());
        context.noteCosts("as typed, it was stopped after " + Costs.format(tried));
        typed.countRows(4 * best());
        typed.lookCloser(best() * MARGIN);
        Declined.unless(typed.wholeSeconds() > best() * MARGIN, "its time does not go into the range join");
        return cheapest(typed);
    }

    private void findWays() throws SQLException {
        try {
            Declined.unless(views.isEmpty(), "the join is inside a view");
            Declined.unless(context.query().isRead(), "the source must write the joined rows");
            JoinRangesInMemory found = JoinRangesInMemory.find(blocks, context);
            if (estimate != null) {
                found.seconds();
            }
            inMemory = found;
        } catch (Declined declined) {
            context.decline("RangeJoin in memory", declined);
        }
        try {
            Optional<Query> restated = Restatements.of(blocks, context);
            atSource = restated.isEmpty()
                    ? JoinRangesAtSource.find(views, blocks)
                    : JoinRangesAtSource.find(
                            views.restated(restated.get()),
                            new RangeWords(context.dialect())
                                    .blocksIn(restated.get().tree()));
        } catch (Declined declined) {
            context.decline("RangeJoin rewritten", declined);
        }
    }

    /** The first way that can be planned, of those that beat the statement as typed. Any does if that has no estimate. */
    private Optional<Plan> cheapest(@Nullable AsTypedCosts typed) throws SQLException, Declined {
        // A join's rows must be sent anyway. Its groups need not be, unless a hint asks for readers.
        boolean rewritesFirst = inMemory != null
                && atSource != null
                && inMemory.groups() != null
                && context.hints().anyForPartitions().isEmpty()
                && atSource.seconds() < inMemory.seconds();
        Optional<Plan> first = rewritesFirst ? rewritten(typed) : searchedInMemory(typed);
        if (first.isPresent()) {
            return first;
        }
        return rewritesFirst ? searchedInMemory(typed) : rewritten(typed);
    }

    private Optional<Plan> searchedInMemory(@Nullable AsTypedCosts typed) throws SQLException, Declined {
        JoinRangesInMemory search = inMemory;
        if (search == null) {
            return Optional.empty();
        }
        if (typed != null && !beats(search.seconds(), typed)) {
            return leave(search.seconds(), typed, fastEnough());
        }
        try {
            return Optional.of(search.plan());
        } catch (Declined declined) {
            context.decline("RangeJoin in memory", declined);
            return Optional.empty();
        }
    }

    private Optional<Plan> rewritten(@Nullable AsTypedCosts typed) throws SQLException, Declined {
        JoinRangesAtSource rewrite = atSource;
        if (rewrite == null) {
            return Optional.empty();
        }
        double beforeSample = rewrite.seconds();
        if (typed != null && !beats(beforeSample, typed)) {
            return leave(beforeSample, typed, fastEnough());
        }
        try {
            rewrite.sample();
            if (typed == null) {
                return Optional.of(rewrite.plan());
            }
            typed.noteSample(rewrite);
            double seconds = rewrite.seconds();
            if (!beats(seconds, typed)) {
                return leave(
                        seconds,
                        typed,
                        new Declined(
                                "so many pairs match that it would take " + Costs.format(seconds),
                                "narrow the ranges, or add an equality to the join"));
            }
            boolean deservesTrial = seconds * TRIAL_SHARE > 4 * Math.max(tried, beforeSample * TRIAL_SHARE)
                    && typed.luckiestSeconds() < seconds
                    && canTry();
            return Optional.of(deservesTrial ? trial(seconds, 0) : rewrite.plan());
        } catch (Declined declined) {
            context.decline("RangeJoin rewritten", declined);
            return Optional.empty();
        }
    }

    /** Leaves it as typed: for good, or on trial if only the source's own figure speaks for that. */
    private Optional<Plan> leave(double otherWay, AsTypedCosts typed, Declined why) throws SQLException, Declined {
        if (tried == 0 && atSource != null && otherWay * MARGIN < typed.wholeSeconds() && canTry()) {
            return Optional.of(trial(otherWay, typed.expectedSeconds()));
        }
        throw why;
    }

    private boolean beats(double seconds, AsTypedCosts typed) throws SQLException, Declined {
        return seconds * MARGIN < (tried > 0 ? typed.wholeSeconds() : typed.expectedSeconds());
    }

    private boolean overlapsHeavily() throws SQLException, Declined {
        for (SiteRewrite site : sites()) {
            if (!site.survey().firstRows().overlapHeavily()) {
                return false;
            }
        }
        return true;
    }

    private double filterSeconds() throws SQLException, Declined {
        double seconds = 0;
        for (SiteRewrite site : sites()) {
            seconds += site.survey().filterSeconds();
        }
        return seconds;
    }

    /** A write runs only once, and a row limit is met as the rows arrive. */
    private boolean canTry() throws SQLException, Declined {
        Request request = context.request();
        return context.typed().isRead()
                && context.metadata().overflow() != Overflow.BUFFERS
                && context.settings().allows(Feature.STREAMING)
                && !request.scrollable()
                && request.maxRows() == 0
                && !context.tables().maySeeAccessMode();
    }

    /** One that may well end in the {@code hoped} time is given twice that, as stopping it just short would waste the most. */
    private Plan trial(double otherWay, double hoped) throws SQLException, Declined {
        double seconds = Math.max(LEAST_TRIAL_SECONDS, Math.max(otherWay * TRIAL_SHARE, 2 * hoped) + filterSeconds());
        SourceMetadata source = context.metadata();
        Fetch fetch = context.request().fetch();
        boolean wantsStream = context.hints().useFetchSize(context.typed().statement()) > 0
                || fetch.cursor() != Fetch.Cursor.NONE
                || fetch.isRelayed();
        // A spool gives no row before it has the last.
        long pouringBytes =
                wantsStream && source.overflow() == Overflow.SPOOLS ? Long.MAX_VALUE : Costs.pouringBytes(seconds);
        return new Plan.Forward(ResultSize.caps(context.estimateAsTyped(), context)
                .onTrial(seconds, new Caps.Trial(pouringBytes, source.compilesQueries())));
    }

    private void noteCosts(double asTyped) throws SQLException, Declined {
        context.noteSecondsAsTyped(asTyped);
        context.noteCosts("as typed " + Costs.format(asTyped)
                + (inMemory == null ? "" : ", in memory " + Costs.format(inMemory.seconds()))
                + (atSource == null ? "" : ", rewritten " + Costs.format(atSource.seconds())));
    }

    private List<SiteRewrite> sites() {
        return atSource == null ? List.of() : atSource.sites();
    }

    private static void requireSlow(boolean isSlow) throws Declined {
        if (!isSlow) {
            throw fastEnough();
        }
    }

    private static Declined fastEnough() {
        return new Declined(Declined.Code.NOT_NEEDED, FAST_ENOUGH, null);
    }
}
