package io.braid.driver.source;

import io.braid.driver.vendor.RemoteQuery;
import io.braid.rewriter.Declined;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Split;
import java.sql.SQLException;
import java.util.List;

/** Gets connections ready to read. */
public interface Lanes {
    /** The user's own connection; with {@code holdSnapshot}, all its queries see the same data. */
    Crew own(boolean holdSnapshot) throws SQLException, Declined;

    /** The user's own connection, with the settings that a rewritten statement needs until it is released. */
    Crew ownFor(Plan.Rewrite rewrite) throws SQLException, Declined;

    /** Makes the user's next queries see the same data, until the result is closed. The facts must say that they can. */
    AutoCloseable holdSnapshot() throws SQLException, Declined;

    /**
     * Readers that see what the user's connection sees.
     *
     * @param scans the whole queries whose tables the readers must hold on to
     * @param wanted the most readers that the crew may come to have
     */
    Crew readers(Split split, List<RemoteQuery> scans, int wanted) throws SQLException, Declined;
}
