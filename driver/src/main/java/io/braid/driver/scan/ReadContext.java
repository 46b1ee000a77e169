package io.braid.driver.scan;

import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.driver.support.Warnings;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.query.Settings;

/** What all the reads of one execution share. */
public record ReadContext(
        Source.User user,
        RemoteQuery.Bindings bindings,
        CancellationScope scope,
        Settings settings,
        Fetch fetch,
        Warnings warnings) {}
