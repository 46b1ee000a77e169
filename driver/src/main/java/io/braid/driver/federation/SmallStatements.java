package io.braid.driver.federation;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** The {@link MetadataCache} of the statements across databases that have lately been small on one connection. */
final class SmallStatements {
    private static final int MOST = 128;
    private static final Duration LIFETIME = Duration.ofMinutes(1);

    @GuardedBy("this")
    private final Map<Long, MetadataCache> byShape = new LinkedHashMap<>();

    /** Takes a statement's cache out for one run, or gives an empty one. */
    synchronized MetadataCache take(Query query) {
        MetadataCache metadataCache = byShape.remove(TokenHeuristics.fingerprint(query.statement()));
        return metadataCache != null && metadataCache.age().compareTo(LIFETIME) < 0
                ? metadataCache.recall()
                : new MetadataCache();
    }

    synchronized void keep(Query query, MetadataCache metadataCache) {
        byShape.put(TokenHeuristics.fingerprint(query.statement()), metadataCache);
        if (byShape.size() > MOST) {
            byShape.remove(byShape.keySet().iterator().next());
        }
    }
}
