package io.braid.rewriter.rule.scan;

import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.ResultSize;
import io.braid.rewriter.rule.Rule;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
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
        if (!hinted && !context.request().streamsAll()) {
            Declined.unless(
                    ResultSize.requireLarge(sql, context)
                            .filter(estimate -> estimate.parallel() && ResultSize.isSparedCursor(estimate, context))
                            .isEmpty(),
                    "a cursor would turn off the server's parallel plan");
            if (context.request().fetch().cursor() == Fetch.Cursor.AT_SERVER) {
                context.forbidCaching();
                throw new Declined("the program has asked for the driver's own cursor, which streams it");
            }
        }
        boolean runsToEnd = context.tables().requireHarmlessAsFarAsShown().isPresent();
        Declined.unless(
                !runsToEnd || context.request().maxRows() == 0,
                "only the source can stop a view that may have side effects at a row limit");
        context.query().requireExactTranslation(context.metadata()::parameter);
        return Optional.of(new Plan.Scan(sql, 0, context.hints().useFetchSize(statement), null, null, runsToEnd));
    }
}
