package io.braid.driver.engine;

import io.braid.rewriter.plan.Caps;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The two ways to run a query, and the loop that goes from one to the other. */
interface Ways<T> {
    /** Plans the query and starts the plan. Empty if the plan is to forward it within {@link #caps}. */
    Optional<T> startPlan() throws SQLException;

    /** Those of the latest plan. */
    Caps caps();

    /** Runs the query as typed. Empty if it has passed its caps and has been given up, which the next plan takes into account. */
    Optional<T> forward(Caps caps) throws SQLException;

    /** With {@code known} caps, the query is forwarded first, and planned only if it passes them. */
    default T run(@Nullable Caps known) throws SQLException {
        Optional<T> result = known == null ? Optional.empty() : forward(known);
        for (boolean isFirst = known == null; result.isEmpty(); isFirst = false) {
            result = startPlan();
            if (result.isEmpty()) {
                result = forward(isFirst ? caps() : caps().onlyTime());
            }
        }
        return result.get();
    }
}
