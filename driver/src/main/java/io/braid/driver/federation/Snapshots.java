package io.braid.driver.federation;

import io.braid.driver.support.Resources;
import io.braid.rewriter.federation.split.Fragment;
import io.braid.rewriter.federation.split.KeyFilters;
import io.braid.rewriter.federation.split.KeyTarget;
import io.braid.rewriter.sql.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Has each source give all its rows for one statement as of one moment. */
final class Snapshots implements AutoCloseable {
    private final List<AutoCloseable> held = new ArrayList<>();

    /** False if only a single query can be given a snapshot. */
    boolean hold(FragmentSource source, List<Fragment.Remote> queries) throws SQLException {
        AutoCloseable snapshot = source.holdSnapshot(
                queries.stream().map(query -> Sql.of(query.sql())).toList());
        if (snapshot != null) {
            held.add(snapshot);
            // A query that was started ahead must be gone before the connection is used to end the snapshot.
            held.add(0, source::stopAhead);
        }
        return snapshot != null;
    }

    /** The queries for a target, in batches if they can be given one snapshot. */
    List<Fragment.Remote> queries(KeyTarget target, KeyFilters filters) throws SQLException {
        List<Fragment.Remote> queries = filters.queries();
        Fragment.Remote whole = target.remote(List.of(), false);
        return queries.size() == 1 || hold((FragmentSource) target.catalog(), List.of(whole, whole))
                ? queries
                : List.of(target.remote(filters.single(), false));
    }

    @Override
    public void close() throws SQLException {
        Resources.closeAll(held);
    }
}
