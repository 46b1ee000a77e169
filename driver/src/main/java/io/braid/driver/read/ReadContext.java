package io.braid.driver.read;

import io.braid.driver.source.Source;
import io.braid.driver.source.Watch;
import io.braid.driver.support.Warnings;
import io.braid.driver.vendor.RemoteQuery;
import io.braid.rewriter.Fetch;
import io.braid.rewriter.Settings;

/** What all the reads of one execution share. */
public record ReadContext(
        Source.User user, RemoteQuery.Binder binder, Watch watch, Settings settings, Fetch fetch, Warnings warnings) {}
