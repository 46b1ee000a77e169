package io.braid.rewriter.rule.range;

import io.braid.rewriter.cost.Costs;
import io.braid.rewriter.spi.JoinEstimate;
import io.braid.rewriter.sql.Declined;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;

/** The time of a statement's range joins as typed. */
final class AsTypedCosts {
    // Figures that are closer than this differ only in their rates.
    private static final double LEAST_DISCOUNT = 0.5;
    private static final double LEAST_LUCK = 3;

    private final JoinEstimate plan;
    private final List<AsTypedCost> sites;
    // Of a join that can only be run in memory, and so has no site.
    private final double otherSeconds;
    private final double discount;

    private interface Question<T> {
        T ask(AsTypedCost site) throws SQLException, Declined;
    }

    AsTypedCosts(JoinEstimate plan, List<SiteRewrite> rewrites, double otherPairs) throws SQLException, Declined {
        this.plan = plan;
        this.sites = rewrites.stream().map(site -> site.asTyped(plan)).toList();
        this.otherSeconds = otherPairs * Costs.PAIR;
        // The source's figure tells nothing if it is all a guess: at how soon a limit is met, or that one side has next
        // to no rows.
        this.discount = plan.seconds() == 0 || any(AsTypedCost::isUnderLimit)
                ? discount(plan.worstSeconds(), sum(AsTypedCost::wholeSeconds))
                : discount(plan.seconds(), sum(AsTypedCost::expectedSeconds));
    }

    double expectedSeconds() throws SQLException, Declined {
        return discounted(sum(AsTypedCost::expectedSeconds));
    }

    double worstSeconds() throws SQLException, Declined {
        double seconds = sum(AsTypedCost::worstSeconds);
        return any(AsTypedCost::correctsPlan) ? seconds : seconds * discount(plan.worstSeconds(), seconds);
    }

    /** If it stops as early as it may. The first rows are few, so a small gain is taken for chance. */
    double luckiestSeconds() throws SQLException, Declined {
        double luckiest = discounted(sum(AsTypedCost::luckiestSeconds));
        double expected = expectedSeconds();
        return luckiest * LEAST_LUCK < expected ? luckiest : expected;
    }

    /** With no hope of stopping early, and no faith in the source's figure. */
    double wholeSeconds() throws SQLException, Declined {
        return sites.isEmpty() ? Double.POSITIVE_INFINITY : sum(AsTypedCost::wholeSeconds);
    }

    /** See {@link AsTypedCost#lookCloser}. */
    void lookCloser(double breakEven) throws SQLException, Declined {
        for (AsTypedCost site : sites) {
            site.lookCloser(breakEven);
        }
    }

    /** See {@link AsTypedCost#maySearchLess}. */
    boolean maySearchLess() throws SQLException, Declined {
        return any(AsTypedCost::maySearchLess);
    }

    /** See {@link AsTypedCost#countRows}. */
    void countRows(double seconds) throws SQLException, Declined {
        for (AsTypedCost site : sites) {
            site.countRows(seconds);
        }
    }

    void noteSample(JoinRangesAtSource rewrite) {
        IntStream.range(0, sites.size()).forEach(i -> sites.get(i).noteCandidates(rewrite.candidates(i)));
    }

    /** The source knows of other joins and indexes that spare it pairs. But it takes a fixed share of all pairs to match, so its figure can only lower ours. */
    private static double discount(double sources, double ours) {
        return sources < ours * LEAST_DISCOUNT ? sources / ours : 1;
    }

    private double discounted(double seconds) throws SQLException, Declined {
        if (any(AsTypedCost::correctsPlan)) {
            return seconds;
        }
        // A filter that spares the whole join most of its outer rows does not bring a limit any nearer.
        return Math.max(seconds * discount, any(AsTypedCost::isUnderLimit) ? Math.min(seconds, plan.seconds()) : 0);
    }

    private boolean any(Question<Boolean> question) throws SQLException, Declined {
        for (AsTypedCost site : sites) {
            if (question.ask(site)) {
                return true;
            }
        }
        return false;
    }

    private double sum(Question<Double> time) throws SQLException, Declined {
        double seconds = otherSeconds;
        for (AsTypedCost site : sites) {
            seconds += time.ask(site);
        }
        return seconds;
    }
}
