package io.braid.rewriter.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plan, with what the user should know of how it was reached.
 *
 * @param costs the estimates behind a choice between ways
 * @param declined each rule that might have fired, with its reason
 * @param slowJoins the costly joins that are left as typed, with the reason and the remedy
 * @param warnings each hint that is not followed, with the reason and the remedy
 * @param capsOfRepeats the caps under which the same shape could be forwarded with nothing asked; null if it must be planned each time
 */
public record Decision(
        Plan plan,
        List<String> costs,
        List<String> declined,
        List<String> slowJoins,
        List<String> warnings,
        @Nullable Caps capsOfRepeats,
        @Nullable Double secondsAsTyped) {
    public static final Decision FORWARD =
            new Decision(Plan.Forward.UNCAPPED, List.of(), List.of(), List.of(), List.of(), null, null);

    /** Those for this run, if the statement is forwarded. */
    public Caps caps() {
        return plan instanceof Plan.Forward forward ? forward.caps() : Caps.NONE;
    }
}
