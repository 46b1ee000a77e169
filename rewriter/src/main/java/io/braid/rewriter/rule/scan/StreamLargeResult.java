package io.braid.rewriter.rule.scan;

import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.ResultSize;
import io.braid.rewriter.rule.Rule;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.Overflow;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import java.sql.SQLException;
import java.util.Optional;

/** Reads a large result in the background, in bounded memory, where the vendor's driver would hold all of it. */
public final class StreamLargeResult implements Rule {
    @Override
    public String name() {
        return "Stream";
    }

    @Override
    public Optional<Plan> apply(Context context) throws SQLException, Declined {
        Span statement = context.query().statement();
        boolean hinted = context.hints().fetchSize(statement).isPresent()
                && context.dialect().whyFetchSizeIsIgnored() == null;
        if (!hinted && !ResultSize.mayBeLarge(context)) {
            return Optional.empty();
        }
        context.requireStreamable();
        Sql sql = context.query().sql();
        if (!hinted) {
            context.metadata().requireStreaming();
        }
        context.repeats().noteSizeDecides(true);
        if (!hinted && !context.request().streamsAll()) {
            Declined.unless(
                    !needsNoEstimate(context), "its groups are read as typed, and streamed if they turn out many");
            Optional<Estimate> estimate = ResultSize.requireLarge(sql, context);
            if (context.request().fetch().isRelayed()) {
                context.repeats().forbid();
                throw new Declined("the server's own stream goes straight to the client");
            }
            if (!context.repeats().wasLarge()
                    && estimate.filter(known -> known.parallel() && ResultSize.isSparedCursor(known, context))
                            .isPresent()) {
                context.repeats().forbid();
                throw new Declined("a cursor would turn off the server's parallel plan");
            }
            if (context.request().fetch().cursor() == Fetch.Cursor.AT_SERVER) {
                context.repeats().forbid();
                throw new Declined("the program has asked for the driver's own cursor, which streams it");
            }
        }
        boolean runsToEnd;
        try {
            runsToEnd = context.tables().requireHarmlessAsFarAsShown().isPresent();
        } catch (Declined mayHaveSideEffects) {
            context.repeats().noteSizeDecides(false);
            throw mayHaveSideEffects;
        }
        Declined.unless(
                !runsToEnd || context.request().maxRows() == 0,
                "only the source can stop a view that may have side effects at a row limit");
        context.query().requireExactTranslation(context.metadata()::parameter);
        return Optional.of(new Plan.Scan(sql, 0, context.hints().useFetchSize(statement), null, null, runsToEnd));
    }

    /** Groups are seldom many, and stopping them early would spare the source little. */
    private static boolean needsNoEstimate(Context context) {
        return context.metadata().overflow() == Overflow.CONTINUES
                && context.request().mayBeCapped()
                && context.settings().threshold() > 0
                && !context.repeats().wasLarge()
                && TokenHeuristics.groups(context.query().statement());
    }
}
