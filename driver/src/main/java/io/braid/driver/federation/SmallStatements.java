package io.braid.driver.federation;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** The {@link Notes} of the statements across databases that have lately been small on one connection. */
final class SmallStatements {
    private static final int MOST = 128;
    private static final Duration LIFETIME = Duration.ofMinutes(1);

    @GuardedBy("this")
    private final Map<Long, Notes> byShape = new LinkedHashMap<>();

    /** Takes a statement's notes out, for one run; or gives blank ones. */
    synchronized Notes take(Query query) {
        Notes notes = byShape.remove(TokenHeuristics.fingerprint(query.statement()));
        return notes != null && notes.age().compareTo(LIFETIME) < 0 ? notes.recall() : new Notes();
    }

    synchronized void keep(Query query, Notes notes) {
        byShape.put(TokenHeuristics.fingerprint(query.statement()), notes);
        if (byShape.size() > MOST) {
            byShape.remove(byShape.keySet().iterator().next());
        }
    }
}
