package io.braid.rewriter.spi;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.hint.SnapshotMode;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Name;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Questions about the source, answered on the user's connection at the time of one execution. A question that cannot
 * be answered declines; it throws {@link SQLException} only if the statement itself must fail, as when it is cancelled.
 */
public interface SourceMetadata {
    /** The value bound to a {@code ?}, by its number from 1. */
    @Nullable
    Object parameter(int number);

    /** Lets a source answer several questions in one round trip. Each must still be asked. */
    default void foresee(Questions questions) throws SQLException {}

    default Link link() {
        return Link.NEAR;
    }

    /** The same, with what one connection carries. If that has not lately been seen, it is tried out. */
    default Link measuredLink() throws SQLException, Declined {
        return link();
    }

    default Overflow overflow() {
        return Overflow.BUFFERS;
    }

    /** Whether the program could tell that a question has been asked on its connection. */
    default boolean showsQuestions() {
        return false;
    }

    /** Whether readers could be had for a scan with no hint, as far as is known without asking. */
    default boolean mayHaveReaders(SnapshotMode mode) {
        return true;
    }

    /** Asks on another connection of the same login. It declines if none is free. */
    default <T> T onReader(Inquiry<T> inquiry) throws SQLException, Declined {
        throw new Declined("the source has no readers to ask");
    }

    /** Questions for a reader. */
    interface Inquiry<T> {
        T ask(SourceMetadata reader) throws SQLException, Declined;
    }

    /** Whether a row that another transaction changes under a write is tested again, against only the rows that it had been joined to. */
    default boolean rechecksChangedRows() throws SQLException, Declined {
        return false;
    }

    /** The columns of a query that returns no rows. */
    List<DescribedColumn> describe(Sql query) throws SQLException, Declined;

    /** The rows of a small query, as text. */
    List<List<@Nullable String>> rows(Sql query) throws SQLException, Declined;

    /** Whether the source can be asked for estimates at no charge. */
    boolean hasEstimates();

    /** The source's own estimate for a query, without running it; empty if it would run the query but keeps its plan to itself. */
    Optional<Estimate> estimate(Sql query) throws SQLException, Declined;

    static Declined noEstimate() {
        return new Declined("the source does not show this account its plan");
    }

    /** How many rows each scan of an index range would find, by the source's estimate. */
    List<Long> estimateRows(List<Sql> scans) throws SQLException, Declined;

    /** Whether it looks into the index for those estimates, so that they need no statistics. */
    default boolean estimatesByIndex() {
        return false;
    }

    /** The table or view that the name means now, or null if there is none. */
    @Nullable
    TableMetadata table(Name name) throws SQLException, Declined;

    /** Those of the names that now mean views. Each has its definition and those of all the views below it, if one question can tell. */
    default Map<Name, List<String>> views(List<Name> names) throws SQLException, Declined {
        return Map.of();
    }

    /** The names less those that are known to mean no view, and no table with policies. */
    default List<Name> withoutTables(List<Name> names) throws SQLException, Declined {
        return names;
    }

    /** Declines unless the view's definition, typed in its place, would mean the same. Its tables are for the caller to check. */
    default ViewTerms viewTerms(Name name, TableMetadata view) throws SQLException, Declined {
        throw new Declined("Braid does not write out views here");
    }

    /** Declines unless a query runs with nothing that would fail a write. */
    default void rehearse(Sql query) throws SQLException, Declined {
        rows(query);
    }

    /** Whether the session has costly queries compiled before they run. */
    default boolean compilesQueries() throws SQLException, Declined {
        return false;
    }

    /** Empty if rows cannot be sent back to the source. */
    default Optional<Carrier> carrier() {
        return Optional.empty();
    }

    /** How many bytes a table takes up. */
    long size(Name name) throws SQLException, Declined;

    /** Declines unless these functions, which the dialect does not know, are free of side effects. */
    void requireHarmless(Set<String> functions) throws SQLException, Declined;

    /** Whether one of these functions could tell that a query which may be stopped runs read-only. */
    default boolean mayReadAccessMode(Set<String> functions) throws SQLException, Declined {
        return false;
    }

    /** The added forms that are not {@code IMMUTABLE}, or are aggregates. */
    default Overloads overloads() throws SQLException, Declined {
        return Overloads.NONE;
    }

    /** Those of them that are volatile, and so may have side effects. */
    default Overloads volatileOverloads() throws SQLException, Declined {
        return Overloads.NONE;
    }

    /** Declines unless the conditions of a join mean what their words say, wherever they are tested. */
    default void requirePlainConditions(Span statement) throws SQLException, Declined {}

    /** Declines unless keys of this type compare in the driver as they do at the source. */
    void requireComparable(KeyType type) throws SQLException, Declined;

    /** Declines unless rows can be read in the background and kept for later. */
    void requireStreaming() throws SQLException, Declined;

    /** Declines unless the vendor's driver can divide one result into pieces. */
    void requireResultPieces() throws Declined;

    /** Declines unless other connections can see what the user's connection sees. */
    void requireReaders(SnapshotMode mode, boolean hinted) throws SQLException, Declined;

    /** Whether readers here are worth having even if each of their parts must be {@linkplain SnapshotMode#CHECKED checked}. */
    default boolean checksParts() {
        return false;
    }

    /** Whether two queries in a row on the user's connection can be made to see the same data. */
    boolean canHoldSnapshot() throws SQLException, Declined;
}
