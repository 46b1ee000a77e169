package io.braid.driver.federation;

import io.braid.driver.scan.Rows;
import io.braid.driver.spi.CatalogAccess;
import io.braid.driver.spi.ValueReader;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.sql.Sql;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A catalog as the reads of one statement see it. The defaults are for one that is in this process. */
interface FragmentSource extends Catalog {
    /** Takes a query's rows, and counts them. */
    interface Consumer {
        long accept(Rows rows, List<String> warnings) throws SQLException;
    }

    /** Streams a query that Braid has written. */
    void read(Fragment.Remote query, Consumer consumer) throws SQLException;

    default ValueReader values() {
        return ValueReader.TRUSTING;
    }

    /** As {@link CatalogAccess#holdSnapshot}. */
    default @Nullable AutoCloseable holdSnapshot(List<Sql> queries) throws SQLException {
        return () -> {};
    }

    /** Whether it was planned from the cached answers of an earlier run. */
    default boolean hasRecalled() {
        return false;
    }

    /** Reads its only query in a single round trip, if that has lately been small; returns false otherwise. */
    default boolean readAtOnce(Fragment.Remote query, Consumer consumer) throws SQLException {
        return false;
    }

    /** Starts the query that is to be read next, so that its server works while other sources are read. */
    default void startAhead(Fragment.Remote query) throws SQLException {}

    default boolean isAhead() {
        return false;
    }

    /** Gives up any query that has been started ahead. */
    default void stopAhead() throws SQLException {}

    /** For after the rows have been read. */
    default void requireSameTypes() throws SQLException {}
}
