package io.braid.driver.spi;

import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.query.Fetch;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.SQLException;
import java.util.List;

/** Gets connections ready to read. {@code asked} is what the vendor's driver would do with the program's statement. */
public interface SnapshotProvider {
    /** The user's own connection, for one query. */
    ReaderGroup own(Fetch.Cursor asked) throws SQLException, Declined;

    /**
     * The user's own connection, on which these queries see the same data until it is released. The facts must say that they
     * can. Its check is for the last query.
     */
    ReaderGroup ownWithSnapshot(List<Sql> queries, Fetch.Cursor asked)
            throws SQLException, Declined, TableReloadedException;

    /** The user's own connection, with the settings that a rewritten statement needs until it is released. */
    ReaderGroup ownFor(Plan.Rewrite rewrite, Fetch.Cursor asked) throws SQLException, Declined;

    /** As {@link #ownFor}, for a write. That is never stopped to be run again. */
    default ReaderGroup.Release ownForWrite(Plan.Rewrite rewrite) throws SQLException, Declined {
        return ownFor(rewrite, Fetch.Cursor.NONE).members().get(0).release();
    }

    /** As {@link #ownWithSnapshot}, for queries that get their own lanes. It ends when the result is closed. */
    AutoCloseable holdSnapshot(List<Sql> queries) throws SQLException, Declined, TableReloadedException;

    /**
     * Readers that see what the user's connection sees.
     *
     * @param scans the whole queries whose tables the readers must hold on to
     * @param wanted the most readers that the crew may come to have
     */
    ReaderGroup readers(Split split, List<RemoteQuery> scans, int wanted) throws SQLException, Declined;
}
