package io.braid.rewriter.rule.scan;

import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.query.Feature;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.Rule;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.hint.Hint;
import io.braid.rewriter.sql.hint.Hints;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Runs a hinted query once, as typed, where the vendor's driver can then fetch pieces of its result side by side. That
 * is exact for any query, needs no snapshot, and is billed once.
 */
public final class ReadResultInPieces implements Rule {
    @Override
    public String name() {
        return "Pieces";
    }

    @Override
    public Optional<Plan> apply(Context context) throws SQLException, Declined {
        if (!context.dialect().hasResultPieces()) {
            return Optional.empty();
        }
        Hints hints = context.hints().anyForPartitions().orElse(null);
        if (hints == null) {
            return Optional.empty();
        }
        context.requireOwnResult();
        context.settings().require(Feature.PARALLEL_READ);
        context.metadata().requireResultPieces();
        context.hints().noteWholeResultSplit();
        return Optional.of(new Plan.Pieces(
                new Plan.Scan(context.query().sql(), 0, 0, null, null),
                hints.count(Hint.NUM_PARTITIONS).orElse(0),
                hints.partitionBytes()));
    }
}
