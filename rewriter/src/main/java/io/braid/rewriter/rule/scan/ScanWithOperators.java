package io.braid.rewriter.rule.scan;

import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.Qualifiers;
import io.braid.rewriter.rule.ResultSize;
import io.braid.rewriter.rule.RowQuery;
import io.braid.rewriter.rule.Rule;
import io.braid.rewriter.rule.Selection;
import io.braid.rewriter.rule.split.DistantParts;
import io.braid.rewriter.rule.split.Partitioner;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.hint.Hints;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Runs a plain scan with a residual filter above it, in parts, or both.
 *
 * <pre>
 * SELECT id FROM t WITH ('numPartitions' 2) WHERE name ILIKE 'jo%' AND day > d ORDER BY id LIMIT 9
 *
 * Limit 9 - Filter name ILIKE 'jo%' - Merge id - Scan in 2 parts: SELECT id, name FROM t WHERE day > d ORDER BY id
 * </pre>
 */
public final class ScanWithOperators implements Rule {
    @Override
    public String name() {
        return "Scan";
    }

    @Override
    public Optional<Plan> apply(Context context) throws SQLException, Declined {
        boolean hasIlike = !context.query().ilikes().isEmpty();
        boolean hinted = context.hints().all().values().stream().anyMatch(Hints::asksForPartitions);
        if (!hasIlike && !hinted && !isLargeScan(context)) {
            return Optional.empty();
        }
        context.requireStreamable();
        RowQuery query = RowQuery.of(context);
        Block block = query.block();
        Splice splice = Qualifiers.forLeaves(block, context);
        Qualifiers.qualifyStar(block, splice, context);
        Selection selection = Selection.of(block, splice);
        Optional<ResidualFilter> residual = ResidualFilter.split(block, selection, context);

        selection.endWith(
                query.tail().sortList(),
                residual.isEmpty() && query.limit().isPresent()
                        ? OptionalLong.of(query.offset() + query.limit().getAsLong())
                        : OptionalLong.empty(),
                context.dialect().rowLimit());

        Optional<Plan> parts = inParts(query, selection, context);
        if (parts.isEmpty() && residual.isEmpty()) {
            return Optional.empty();
        }
        context.tables().requireHarmlessViews();
        Plan scan = parts.orElseGet(() -> selection.scan(context, null));
        return Optional.of(query.limit(residual.map(filter -> filter.over(scan)).orElse(scan)));
    }

    private static boolean isLargeScan(Context context) throws SQLException {
        if (!ResultSize.mayBeLarge(context)
                || TokenHeuristics.groups(context.query().statement())) {
            return false;
        }
        try {
            context.requireStreamable();
            return ResultSize.isLargeScan(context.query().sql(), context);
        } catch (Declined reportedByTheNextRule) {
            return false;
        }
    }

    private static Optional<Plan> inParts(RowQuery query, Selection selection, Context context)
            throws SQLException, Declined {
        boolean hinted = context.hints().of(query.block().from()).asksForPartitions();
        boolean sorted = query.tail().isSorted();
        if (!hinted && (sorted || query.isLimited() || !ResultSize.mayBeLarge(context))) {
            return Optional.empty();
        }
        List<MergeKeys.Key> keys;
        try {
            Estimate whole = hinted ? null : context.knownEstimateAsTyped().orElse(null);
            Declined.unless(whole == null || Partitioner.automaticCount(whole, context) > 1, "one part is enough");
            if (whole != null) {
                DistantParts.requireGain(whole, context);
            }
            keys = MergeKeys.of(query, selection, context);
        } catch (Declined declined) {
            Partitioner.report(declined, context);
            return Optional.empty();
        }
        return Partitioner.split(selection, query.body(), sorted, context).map(split -> {
            List<Plan.SortKey> sortKeys =
                    keys.stream().map(key -> key.addTo(selection)).toList();
            Plan.Scan scan = selection.scan(context, split);
            return sorted
                    ? new Plan.Merge(scan, sortKeys, query.tail().sortList().toString())
                    : scan;
        });
    }
}
