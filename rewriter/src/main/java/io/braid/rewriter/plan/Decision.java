package io.braid.rewriter.plan;

import java.util.List;

/**
 * A plan, with what the user should know of how it was reached.
 *
 * @param costs the estimates behind a choice between ways
 * @param declined each rule that might have fired, with its reason
 * @param warnings each hint that is not followed, with the reason and the remedy
 */
public record Decision(Plan plan, List<String> costs, List<String> declined, List<String> warnings) {
    public static final Decision FORWARD = new Decision(new Plan.Forward(), List.of(), List.of(), List.of());
}
