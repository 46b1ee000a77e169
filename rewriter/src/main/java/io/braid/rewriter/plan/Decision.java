package io.braid.rewriter.plan;

import java.util.List;

/**
 * A plan, with what the user should know of how it was reached.
 *
 * @param costs the estimates behind a choice between ways
 * @param declined each rule that might have fired, with its reason
 * @param slowJoins the costly joins that are left as typed, with the reason and the remedy
 * @param warnings each hint that is not followed, with the reason and the remedy
 * @param mayCache false if the same text with other constants could take hours
 */
public record Decision(
        Plan plan,
        List<String> costs,
        List<String> declined,
        List<String> slowJoins,
        List<String> warnings,
        boolean mayCache) {
    public static final Decision FORWARD =
            new Decision(new Plan.Forward(), List.of(), List.of(), List.of(), List.of(), true);
}
