package io.braid.rewriter.rule;

import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.Overflow;
import io.braid.rewriter.sql.Declined;
import java.sql.SQLException;
import java.util.Optional;

/** What a round of planning has found out about running the same shape of statement again, with other constants and nothing asked. */
public final class Repeats {
    private boolean isForbidden;
    private boolean hasRangeJoin;
    private boolean dependsOnSize;
    private boolean wasLarge;
    private double patienceSeconds;

    /** It must be planned each time. */
    public void forbid() {
        isForbidden = true;
    }

    /** With other constants, it could take hours. */
    public void noteRangeJoin() {
        hasRangeJoin = true;
    }

    /** Whether it would be streamed if its result were large. */
    public void noteSizeDecides(boolean decides) {
        dependsOnSize = decides;
    }

    public void noteLargeBefore() {
        wasLarge = true;
    }

    /** This run too is to be stopped after so long. */
    public void notePatience(double seconds) {
        patienceSeconds = seconds;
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

    public double patienceSeconds() {
        return patienceSeconds;
    }

    /** The caps that make it safe, but for one on time; empty if there are none. */
    public Optional<Caps> caps(Context context, Plan plan) throws SQLException {
        boolean isAsTyped = plan instanceof Plan.Forward
                || (plan instanceof Plan.Scan scan && (!hasRangeJoin || scan.pushed() == null));
        if (isForbidden || !isAsTyped) {
            return Optional.empty();
        }
        if (context.metadata().overflow() == Overflow.BUFFERS) {
            return hasRangeJoin || (dependsOnSize && context.request().streamsAll())
                    ? Optional.empty()
                    : Optional.of(Caps.NONE);
        }
        Estimate estimate = context.knownEstimateAsTyped().orElse(null);
        if (hasRangeJoin && (estimate == null || !context.typed().isRead() || !isHarmless(context))) {
            return Optional.empty();
        }
        boolean isHeld = hasRangeJoin || dependsOnSize || !ResultSize.mayBeLarge(context);
        return Optional.of(isHeld ? ResultSize.caps(estimate, context) : Caps.NONE);
    }

    private static boolean isHarmless(Context context) throws SQLException {
        try {
            context.tables().requireHarmlessText();
            context.tables().requireHarmlessViews();
            return !context.tables().maySeeAccessMode();
        } catch (Declined mayHaveSideEffects) {
            return false;
        }
    }
}
