package io.braid.rewriter.rule.scan;

import io.braid.rewriter.Declined;
import io.braid.rewriter.analysis.Glance;
import io.braid.rewriter.facts.Estimate;
import io.braid.rewriter.lex.Span;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.Rule;
import io.braid.rewriter.sql.Sql;
import java.sql.SQLException;
import java.util.Optional;

/** Reads a large result in the background, in bounded memory, where the vendor's driver would hold all of it. */
public final class StreamLargeResult implements Rule {
    // Rows in a vendor's result take a few times their size on the wire.
    private static final int HEAP_BYTES_PER_BYTE = 4;

    @Override
    public String name() {
        return "Stream";
    }

    @Override
    public Optional<Plan> apply(Context context) throws SQLException, Declined {
        Span statement = context.query().statement();
        boolean hinted = context.hints().fetchSize(statement).isPresent()
                && context.dialect().whyFetchSizeIsIgnored() == null;
        if (!hinted && !mayBeLarge(context)) {
            return Optional.empty();
        }
        context.requireStreamable();
        Sql sql = context.query().sql();
        if (!hinted) {
            context.facts().requireStreaming();
        }
        if (!hinted && !context.request().streamsAll()) {
            Estimate estimate = context.estimate(sql);
            Declined.unless(
                    context.isLarge(estimate), "the result is small, about " + Math.round(estimate.rows()) + " rows");
            boolean fits =
                    estimate.bytes() * HEAP_BYTES_PER_BYTE < context.settings().memoryLimit();
            boolean needsCursor =
                    !sql.parameters().isEmpty() || context.settings().fetchSize() > 0;
            Declined.unless(
                    !(estimate.parallel() && needsCursor && fits),
                    "a cursor would turn off the server's parallel plan");
        }
        context.tables().requireHarmlessViews();
        context.query().requireExactTranslation(context.facts()::parameter);
        return Optional.of(new Plan.Scan(sql, 0, context.hints().useFetchSize(statement), null, null));
    }

    /** Whether neither the text nor the statement's row limit shows that the result is small. */
    static boolean mayBeLarge(Context context) {
        long maxRows = context.request().maxRows();
        int threshold = context.settings().threshold();
        return threshold == 0
                || ((maxRows == 0 || maxRows >= threshold)
                        && !Glance.hasFewRows(context.query().statement()));
    }
}
