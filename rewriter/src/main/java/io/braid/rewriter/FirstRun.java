package io.braid.rewriter;

import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.query.Feature;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.ResultSize;
import io.braid.rewriter.rule.RowQuery;
import io.braid.rewriter.rule.range.ChooseRangeJoin;
import io.braid.rewriter.spi.Overflow;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.hint.SnapshotMode;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * Has a statement go to the source first and alone, where the program could tell that Braid had asked something before it. It needs no
 * estimate, as a result that turns out large goes on as a stream; and its views can wait until it has proved slow.
 */
final class FirstRun {
    private FirstRun() {}

    /** The caps for such a run; empty if Braid is likely to change the statement, and so plans it. */
    static Optional<Caps> caps(Context context, double patienceSeconds) throws SQLException {
        Query query = context.query();
        Request request = context.request();
        if (!context.metadata().showsQuestions() || request.streamsAll() || query.explain() != Query.Explain.NO) {
            return Optional.empty();
        }
        try {
            context.requireOtherStatement();
            query.traits(query.statement()).requireNoSideEffect();
            Declined.unless(query.statement().tokens().opaqueReason() == null, "its text is not understood");
        } catch (Declined forEveryRule) {
            context.decline("Every rule", forEveryRule);
            return Optional.of(Caps.NONE);
        }
        boolean findsJoins = context.settings().allows(Feature.RANGE_JOIN);
        List<Name> unknown = findsJoins ? context.namesThatMayHoldJoins() : List.of();
        if (context.settings().threshold() == 0
                || context.settings().readers() == 0
                || context.repeats().wasLarge()
                || request.setbacks().triedSeconds() > 0
                || (findsJoins && ChooseRangeJoin.mayApply(query))
                || unknown.stream().anyMatch(context.names()::holdsJoin)
                || (query.isRead() && gainsFromEstimate(context) && looksLikeScan(context))) {
            return Optional.empty();
        }
        if (query.isRead() && context.metadata().overflow() == Overflow.CONTINUES) {
            return Optional.of(ResultSize.caps(null, context).withSeconds(unknown.isEmpty() ? 0 : patienceSeconds));
        }
        // It can neither be stopped nor taken over, so a reader is asked beforehand.
        boolean mayBeLarge = query.isRead() && ResultSize.mayBeLarge(context);
        try {
            boolean gains = (mayBeLarge || !unknown.isEmpty())
                    && context.metadata().onReader(reader -> {
                        Context aside = context.askedOf(reader);
                        return (findsJoins && ChooseRangeJoin.mayApplyInViews(aside)) || (mayBeLarge && isLarge(aside));
                    });
            return gains ? Optional.empty() : Optional.of(Caps.NONE);
        } catch (Declined unanswered) {
            return Optional.empty();
        }
    }

    /** The vendor's own stream cannot be taken over. A scan whose parts would be checked can be begun again, once it has turned out large. */
    private static boolean gainsFromEstimate(Context context) {
        Settings settings = context.settings();
        boolean mayBeginAgain = settings.snapshot() == SnapshotMode.AUTO
                && !settings.isEager()
                && context.request().mayBeCapped();
        return context.request().fetch().cursor() == Fetch.Cursor.STREAM
                || (!mayBeginAgain && context.metadata().mayHaveReaders(settings.snapshot()));
    }

    /** Whether it reads the rows of one table, and picks none by equality, as a lookup would. */
    private static boolean looksLikeScan(Context context) {
        try {
            if (!ResultSize.mayBeLarge(context)) {
                return false;
            }
            Block block = RowQuery.of(context).block();
            return block.from() instanceof From.Table
                    && block.conjuncts().stream().noneMatch(FirstRun::picksRows);
        } catch (Declined anotherShape) {
            return false;
        }
    }

    private static boolean picksRows(Term test) {
        return test.operandsOf("or", "not").stream().anyMatch(FirstRun::picksRows)
                || !test.operandsOf("=", "= any", "in", "not in").isEmpty();
    }

    private static boolean isLarge(Context context) throws SQLException, Declined {
        context.tables().requireHarmlessText();
        return context.estimateIfGiven(context.query().sql())
                .map(estimate -> context.settings().isLarge(estimate.rows(), estimate.bytes()))
                .orElse(true);
    }
}
