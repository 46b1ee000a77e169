package io.braid.driver.spi;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How one statement across databases reads one source. The connection is free at each call, unless that takes a means to free it. */
public interface CatalogAccess {
    /** Readies a catalog's connection, so that nothing can be written on it. */
    void beginReadOnly() throws SQLException;

    /** Sends what {@link #beginReadOnly} has put off, before the connection is used by other means than this. */
    default void ready() throws SQLException {}

    /** Gives it a cache for its answers, which it uses where that saves a round trip. */
    default void remember(CachedAnswers answers) {}

    /** Whether it has been given the answers of an earlier run, which {@link #confirmAnswers} checks in place of the columns. */
    default boolean hasRecalled() {
        return false;
    }

    default void confirmAnswers() throws SQLException {}

    /**
     * Runs the catalog's only query, which must be small, confirms the cached answers and ends the transaction, all in one round trip. Null if
     * that cannot be done; otherwise the caller closes the result's statement.
     */
    default @Nullable ResultSet readAndEnd(Sql query, CancellationScope scope) throws SQLException {
        return null;
    }

    /** Readies a catalog's connection for the end of its lease. */
    void end() throws SQLException;

    /** As {@link Catalog#columns}. */
    List<Catalog.StoredColumn> columns(String table, Predicate<String> mentioned) throws SQLException;

    /** What the user should know of how the tables that have been looked up are read. */
    default List<String> warnings() {
        return List.of();
    }

    /** Makes these queries see the same data until the result is closed; null if only a single statement can. */
    @Nullable
    AutoCloseable holdSnapshot(List<Sql> queries) throws SQLException;

    ValueReader values();

    /** This source as the one that finishes the statement, if it can take other catalogs' rows. */
    default @Nullable Stage stage(Catalog own, Query statement, Settings settings, CancellationScope scope)
            throws SQLException {
        return null;
    }

    /** Gives a catalog's session the {@linkplain Stage#settings settings} of one on the same product, until its end. Returns whether SQL now means the same on both. */
    default boolean imitate(Map<String, String> settings) throws SQLException {
        return false;
    }

    /** As {@link Catalog#requireSameReading}, once {@link #imitate} has succeeded. */
    default void requireSameReading(Span text, Set<String> types) throws Declined {
        throw new Declined("nothing is known of how it reads SQL");
    }

    /** Declines if the session may see rows that no other can, as in a transaction that has written. */
    default Likeness likeness() throws SQLException, Declined {
        throw new Declined("views are cached only on connections to PostgreSQL and MySQL");
    }

    /** The schema of a table that is named without one; null if the catalog's URL does not tell. */
    @Nullable
    String defaultSchema() throws SQLException;

    /** Whether the query that has just started must start again to see its tables as they are. {@code claim} frees the connection. */
    default boolean mustReadAgain(Runnable claim) throws SQLException {
        return false;
    }

    /** Readies an open result for its connection to be used by other statements. {@code claim} frees the connection. */
    default void detach(ResultSetMetaData result, Runnable claim) throws SQLException {}

    /** Whether looking the columns up again, after the rows have been read, is free and shows a change of type. */
    default boolean rechecksTypes() {
        return false;
    }

    /** Readies the driver's metadata for a listing of these tables. */
    default void prepareListing(Predicate<String> tables, boolean withColumns) throws SQLException {}

    /** Whether what a statement calls a schema is a catalog to the driver. */
    default boolean hasDatabasesAsSchemas() {
        return false;
    }

    /** The schema that statements must name, if the driver lists none. */
    default @Nullable String onlySchema() throws SQLException {
        return null;
    }

    /** As {@link Catalog#impliedSchema}. */
    default @Nullable String impliedSchema() throws SQLException {
        return null;
    }

    /** As {@link Catalog#hasUnicodeCase}. */
    default boolean hasUnicodeCase() throws SQLException {
        return false;
    }

    /** The name of the zone in which a statement on this connection reads and shows times. */
    default String zone() throws SQLException {
        return ZoneId.systemDefault().getId();
    }

    /** A read's failure, with the SQLState that it has on any source. */
    default SQLException standardise(SQLException failure) {
        return failure;
    }
}
