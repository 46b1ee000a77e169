package io.braid.rewriter.rule;

import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.Overflow;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** What a round of planning has found out about running the same shape of statement again, with other constants and nothing asked. */
public final class Repeats {
    private boolean isForbidden;
    private boolean hasRangeJoin;
    private boolean dependsOnSize;
    private boolean wasLarge;
    private double trialSeconds;

    /** It must be planned each time. */
    public void forbid() {
        isForbidden = true;
    }

    /** With other constants, it could take hours. */
    public void noteRangeJoin() {
        hasRangeJoin = true;
    }

    /** It would be streamed if its result were large. */
    public void noteSizeDecides() {
        dependsOnSize = true;
    }

    public void noteLargeBefore() {
        wasLarge = true;
    }

    /** This run too is to be stopped after so long. */
    public void noteTrial(double seconds) {
        trialSeconds = seconds;
    }

    public boolean hasRangeJoin() {
        return hasRangeJoin;
    }

    public boolean dependsOnSize() {
        return dependsOnSize;
    }

    /** Whether it has lately been large, whatever the source expects. */
    public boolean wasLarge() {
        return wasLarge;
    }

    public double trialSeconds() {
        return trialSeconds;
    }

    /**
     * The caps that make it safe, but for one on time; null if there are none.
     *
     * @param wasSmall whether it has come before, and so is worth the questions that show whether it may run twice
     */
    public @Nullable Caps caps(Context context, Plan plan, boolean wasSmall) throws SQLException {
        boolean isForward = plan instanceof Plan.Forward;
        if (isForbidden || !(isForward || (hasRangeJoin ? plan instanceof Plan.Trial : plan instanceof Plan.Scan))) {
            return null;
        }
        Overflow overflow = context.metadata().overflow();
        if (!hasRangeJoin
                && (!dependsOnSize
                        || (overflow == Overflow.BUFFERS && !context.request().streamsAll()))) {
            return Caps.NONE;
        }
        Estimate estimate = context.knownEstimateAsTyped().orElse(null);
        boolean restarts = hasRangeJoin || overflow == Overflow.RESTARTS;
        if (overflow == Overflow.BUFFERS
                || (hasRangeJoin
                        ? estimate == null || !context.typed().isRead()
                        : restarts && isForward && !wasSmall)) {
            return null;
        }
        try {
            if (restarts) {
                context.tables().requireHarmlessText();
                context.tables().requireHarmlessViews();
            }
        } catch (Declined mayHaveSideEffects) {
            return hasRangeJoin || !isForward ? null : Caps.NONE;
        }
        if (!ResultSize.mayBeLarge(context)) {
            return Caps.NONE;
        }
        boolean inText = overflow == Overflow.RESTARTS
                && ((estimate != null && estimate.parallel())
                        || TokenHeuristics.groups(context.typed().statement()));
        Caps caps = context.settings()
                .capsFor(estimate == null ? 0 : estimate.bytes() / Math.max(1, estimate.rows()), inText)
                .times(estimate == null ? 1 : ResultSize.scale(estimate, context));
        // Under a limit that it expects to reach, the server would choose a plan that starts fast and ends slowly.
        boolean changesPlan = estimate != null && estimate.rows() > caps.rows();
        return inText && (changesPlan || context.typed().limitedTo(caps.rows()).isEmpty()) ? null : caps;
    }
}
