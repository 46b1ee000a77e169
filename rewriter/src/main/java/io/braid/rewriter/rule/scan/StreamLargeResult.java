package io.braid.rewriter.rule.scan;

import io.braid.rewriter.Declined;
import io.braid.rewriter.Fetch;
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
    private static final int SMALL_FETCH = 10_000;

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
            Optional<Estimate> estimate = context.estimateIfGiven(sql);
            if (estimate.isPresent()) {
                requireWorthStreaming(estimate.get(), context);
            }
            if (context.request().fetch().cursor() == Fetch.Cursor.AT_SERVER) {
                context.forbidCaching();
                throw new Declined("the program has asked for the driver's own cursor, which streams it");
            }
        }
        boolean runsToEnd = context.tables().requireHarmlessAsFarAsShown().isPresent();
        Declined.unless(
                !runsToEnd || context.request().maxRows() == 0,
                "only the source can stop a view that may have side effects at a row limit");
        context.query().requireExactTranslation(context.facts()::parameter);
        return Optional.of(new Plan.Scan(sql, 0, context.hints().useFetchSize(statement), null, null, runsToEnd));
    }

    private static void requireWorthStreaming(Estimate estimate, Context context) throws Declined {
        Declined.unless(
                context.isLarge(estimate), "the result is small, about " + Math.round(estimate.rows()) + " rows");
        Declined.unless(
                !(estimate.parallel() && isSparedCursor(estimate, context)),
                "a cursor would turn off the server's parallel plan");
        requireFewFetches(estimate, context);
    }

    /** The program's fetch size caps Braid's fetches even where the vendor's driver would ignore it, and make just one. */
    static void requireFewFetches(Estimate estimate, Context context) throws Declined {
        Fetch fetch = context.request().fetch();
        if (fetch.cursor() == Fetch.Cursor.NONE
                && fetch.mostRows() < SMALL_FETCH
                && isSparedCursor(estimate, context)) {
            context.forbidCaching();
            throw new Declined(
                    "the statement's fetch size would cost a round trip for every " + fetch.mostRows() + " rows");
        }
    }

    /** Whether Braid would need a cursor for a result that the vendor's driver can hold whole. */
    private static boolean isSparedCursor(Estimate estimate, Context context) {
        boolean needsCursor =
                context.query().parameterCount() > 0 || context.settings().fetchSize() > 0;
        return needsCursor
                && estimate.bytes() * HEAP_BYTES_PER_BYTE < context.settings().memoryLimit();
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
