package io.braid.driver.scan;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.driver.support.Warnings;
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
    /** A query that reads rows for the program's statement. */
    public RemoteQuery query(Sql sql) {
        return new RemoteQuery(sql, bindings, comments);
    }
}
