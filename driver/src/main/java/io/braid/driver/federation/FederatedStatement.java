package io.braid.driver.federation;

import io.braid.driver.engine.Session;
import io.braid.driver.history.CatalogReads;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.RemoteQuery;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Request;
import io.braid.rewriter.query.SavedViews;
import java.util.List;
import java.util.Set;

/**
 * One execution of a statement that names other catalogs.
 *
 * @param named those catalogs, in lower case
 * @param warnings what the program is to be told
 */
record FederatedStatement(
        Session session,
        OtherCatalogs catalogs,
        Query query,
        Set<String> named,
        Request request,
        RemoteQuery.Bindings bindings,
        CancellationScope scope,
        List<String> warnings,
        CatalogReads reads) {
    /** What goes before a statement that takes this one's place, so that it is explained if this one is to be. */
    String explainPrefix() {
        return switch (query.explain()) {
            case NO -> "";
            case PLAN -> "EXPLAIN FORMATTED ";
            case ANALYZE -> "EXPLAIN ANALYZE FORMATTED ";
        };
    }

    /** The views, in lower case, whose copies it names. */
    List<String> copied() {
        return named.stream()
                .filter(name -> name.startsWith(SavedViews.COPY_PREFIX))
                .map(name -> name.substring(SavedViews.COPY_PREFIX.length()))
                .toList();
    }
}
