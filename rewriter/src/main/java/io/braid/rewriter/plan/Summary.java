package io.braid.rewriter.plan;

import org.jspecify.annotations.Nullable;

/**
 * What was done with a statement, in brief.
 *
 * @param way the first word of its plan
 * @param reason why no more was done, if anything was declined
 * @param secondsAsTyped what its range joins were expected to take as typed
 */
public record Summary(
        String way, @Nullable String reason, @Nullable Double secondsAsTyped) {
    /** In a reason, what follows this is a server's own message, which may quote any part of a constant. */
    public static final String SERVERS_WORDS = "it said: ";

    public static final Summary AS_BEFORE =
            new Summary("Forward", "it is small, by its text or by its last runs", null);
    public static final Summary NO_RULE =
            new Summary("Forward", "on this source, only a hint would have Braid act", null);
    public static final Summary NO_QUERY = new Summary("Forward", "it is not a query", null);

    public static Summary asTyped(String reason) {
        return new Summary(AS_BEFORE.way, reason, null);
    }

    public static Summary of(Decision decision) {
        String reason = decision.declined().isEmpty() ? null : String.join("; ", decision.declined());
        String way = way(decision.plan());
        return new Summary(
                way,
                reason == null && way.equals(AS_BEFORE.way) ? AS_BEFORE.reason : reason,
                decision.secondsAsTyped());
    }

    private static String way(Plan plan) {
        if (plan instanceof Plan.Limit limit) {
            return way(limit.input());
        }
        if (plan instanceof Plan.Filter filter) {
            return way(filter.input());
        }
        if (plan instanceof Plan.Merge || (plan instanceof Plan.Scan scan && scan.split() != null)) {
            return "Partitions";
        }
        return plan.getClass().getSimpleName();
    }
}
