package io.braid.rewriter.rule;

import io.braid.rewriter.cost.Costs;
import io.braid.rewriter.plan.Caps;
import io.braid.rewriter.query.Feature;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.spi.Link;
import io.braid.rewriter.spi.Overflow;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides whether a result is large enough for Braid's own reading to pay. */
public final class ResultSize {
    // Rows in a vendor's result take a few times their size on the wire.
    private static final int HEAP_BYTES_PER_BYTE = 4;
    private static final int SMALL_FETCH = 10_000;
    private static final int RELATIONS_PER_SCALE = 60;
    private static final int RANGE_JOIN_SCALE = 4;

    private ResultSize() {}

    /** Whether neither the text nor the statement's row limit shows that the result is small. It asks the source nothing. */
    public static boolean mayBeLarge(Context context) {
        long maxRows = context.request().maxRows();
        int threshold = context.settings().threshold();
        return threshold == 0
                || ((maxRows == 0 || maxRows >= threshold)
                        && !TokenHeuristics.hasFewRows(context.query().statement()));
    }

    /** Declines unless a query is large by the source's estimate, which is returned. With none to go by, it counts as large. */
    public static Optional<Estimate> requireLarge(Sql query, Context context) throws SQLException, Declined {
        return requireLarge(query, context.metadata().link(), context);
    }

    private static Optional<Estimate> requireLarge(Sql query, Link link, Context context)
            throws SQLException, Declined {
        context.metadata().requireStreaming();
        Estimate estimate = context.estimateIfGiven(query).orElse(null);
        if (estimate == null) {
            return Optional.empty();
        }
        Declined.unless(
                context.repeats().wasLarge() || isLarge(estimate, link, context),
                "the result is small, about " + Math.round(estimate.rows()) + " rows");
        // The program's fetch size caps Braid's fetches even where the vendor's driver would ignore it, and make just
        // one.
        Fetch fetch = context.request().fetch();
        if (fetch.cursor() == Fetch.Cursor.NONE
                && fetch.mostRows() < SMALL_FETCH
                && isSparedCursor(estimate, context)) {
            context.repeats().forbid();
            throw new Declined(
                    "the statement's fetch size would cost a round trip for every " + fetch.mostRows() + " rows");
        }
        return Optional.of(estimate);
    }

    /** Whether a query is large and reads its table whole, so that parts of it would cost the source no more. */
    public static boolean isLargeScan(Sql query, Context context) throws SQLException {
        try {
            // What distance does to parts is weighed apart.
            return requireLarge(query, Link.NEAR, context)
                    .filter(estimate -> estimate.fullScan() && isLarge(estimate, Link.NEAR, context))
                    .isPresent();
        } catch (Declined reportedByTheRuleForStreams) {
            return false;
        }
    }

    /** The size past which a result that was run as typed is Braid's to hold. Even a few rows may be too large for the heap. */
    public static Caps caps(@Nullable Estimate estimate, Context context) {
        Query query = context.typed();
        if (!query.isRead()
                || !query.statement().mentions("from")
                || query.traits(query.statement()).sideEffect() != null
                || !(context.settings().allows(Feature.STREAMING)
                        || context.request().streamsAll())) {
            return Caps.NONE;
        }
        return estimate == null
                ? context.settings().capsFor(0)
                : context.settings()
                        .capsFor(estimate.bytes() / Math.max(1, estimate.rows()))
                        .times(scale(estimate, context.metadata().link(), context));
    }

    /**
     * How many times the usual size a result must have to count as large. Braid's own reading has the source plan a query several times, which takes long
     * for one that reads many partitions or has a range join. And where a result that runs as typed can be spooled, a stream must repay its start.
     */
    private static double scale(Estimate estimate, Link link, Context context) {
        Settings settings = context.settings();
        double mostHeld = (double) settings.memoryLimit()
                / HEAP_BYTES_PER_BYTE
                / Math.max(1, settings.capsFor(0).bytes());
        double width = estimate.bytes() / Math.max(1, estimate.rows());
        double ofStream = settings.isEager()
                        || context.request().streamsAll()
                        || context.metadata().overflow() != Overflow.SPOOLS
                ? 0
                : Costs.leastStreamedRows(width, link, needsCursor(context))
                        / settings.capsFor(width).rows();
        double ofPlanning = Math.max(
                (double) estimate.relations().size() / RELATIONS_PER_SCALE,
                context.repeats().hasRangeJoin() && !settings.isEager() ? RANGE_JOIN_SCALE : 0);
        return Math.max(1, Math.min(Math.max(ofPlanning, ofStream), mostHeld));
    }

    private static boolean isLarge(Estimate estimate, Link link, Context context) {
        double scale = scale(estimate, link, context);
        return context.settings().isLarge(estimate.rows() / scale, estimate.bytes() / scale);
    }

    /** Whether Braid would need a cursor for a result that the vendor's driver can hold whole. */
    public static boolean isSparedCursor(Estimate estimate, Context context) {
        return needsCursor(context)
                && estimate.bytes() * HEAP_BYTES_PER_BYTE < context.settings().memoryLimit();
    }

    private static boolean needsCursor(Context context) {
        return context.query().parameterCount() > 0 || context.settings().fetchSize() > 0;
    }
}
