package io.braid.rewriter.rule;

import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.sql.Declined;
import java.sql.SQLException;
import java.util.Optional;

/** One way to run a query faster than as typed. */
public interface Rule {
    /** The name that a plan shows beside its reason for declining. */
    String name();

    /** A plan; or nothing, if the query is not of this rule's kind and there is no reason to give. */
    Optional<Plan> apply(Context context) throws SQLException, Declined;
}
