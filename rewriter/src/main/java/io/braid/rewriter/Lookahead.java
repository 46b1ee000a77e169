package io.braid.rewriter;

import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.ResultSize;
import io.braid.rewriter.rule.range.ChooseRangeJoin;
import io.braid.rewriter.spi.Questions;
import io.braid.rewriter.sql.syntax.TableNames;
import java.sql.SQLException;
import java.util.List;

/** Tells the source, from the text alone, what the rules will first ask, so that it takes one round trip. */
final class Lookahead {
    private Lookahead() {}

    static void send(Context context) throws SQLException {
        Query query = context.query();
        Traits traits = query.traits(query.statement());
        if (!query.isRead()
                || !context.metadata().hasEstimates()
                || context.request().whyVendorStatement() != null
                || context.request().scrollable()
                || traits.sideEffect() != null
                || query.statement().tokens().opaqueReason() != null) {
            return;
        }
        boolean mayJoin = ChooseRangeJoin.mayApply(query);
        if (mayJoin || ResultSize.mayBeLarge(context)) {
            boolean streams = context.request().streamsAll();
            context.metadata()
                    .foresee(new Questions(
                            context.namesThatMayHoldJoins(),
                            TableNames.in(query.statement()),
                            query.sql(),
                            List.of(),
                            traits.unknownFunctions(),
                            mayJoin || streams));
        }
    }
}
