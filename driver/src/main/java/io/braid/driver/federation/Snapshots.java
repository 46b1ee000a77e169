package io.braid.driver.federation;

import io.braid.driver.support.Resources;
import io.braid.rewriter.federation.split.Fragment;
import io.braid.rewriter.sql.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Has each source give all its rows for one statement as of one moment. */
final class Snapshots implements AutoCloseable {
    private final List<AutoCloseable> held = new ArrayList<>();

    /** False if only a single query can be given a snapshot. */
    boolean hold(CatalogSession source, List<Fragment.Remote> queries) throws SQLException {
        AutoCloseable snapshot = source.access()
                .holdSnapshot(queries.stream().map(query -> Sql.of(query.sql())).toList());
        if (snapshot != null) {
            held.add(snapshot);
        }
        return snapshot != null;
    }

    @Override
    public void close() throws SQLException {
        Resources.closeAll(held);
    }
}
