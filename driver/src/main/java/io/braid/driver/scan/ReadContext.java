package io.braid.driver.scan;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.FetchLimits;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.driver.support.Warnings;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.sql.Comments;
import io.braid.rewriter.sql.Sql;

/** What all the reads of one execution share. */
public record ReadContext(
        Source.User user,
        RemoteQuery.Bindings bindings,
        CancellationScope scope,
        Settings settings,
        Fetch fetch,
        Warnings warnings,
        Comments comments) {
    /** The most that a read from far away holds at once, so that the link need not stand still. */
    static final long MOST_DISTANT_BYTES = 64 << 20;

    /** A query that reads rows for the program's statement. */
    public RemoteQuery query(Sql sql) {
        return new RemoteQuery(sql, bindings, comments);
    }

    /** From far away each fetch waits for a round trip, so a scan that has no parts takes larger ones. */
    FetchLimits fetchLimits(Plan.Scan scan) {
        long bytes = scan.split() != null || user.delay().isNear()
                ? 0
                : Math.min(MOST_DISTANT_BYTES, settings.memoryLimit() / 8);
        return new FetchLimits(scan.fetchSize(), fetch.mostRows(), Math.max(FetchLimits.USUAL_BYTES, bytes));
    }
}
