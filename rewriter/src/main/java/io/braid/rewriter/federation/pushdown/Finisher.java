package io.braid.rewriter.federation.pushdown;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Whoever finishes a statement across databases. It says which of the parts that the {@link Splitter} offers it can take from a source. */
public interface Finisher {
    /** What is left of a query once a source gives its rows, its groups or its first rows; empty if none does. */
    Optional<Rel.Select> reduce(Rel query) throws SQLException;

    /** Whether it can take a part of a {@code FROM} clause as one table. */
    boolean takes(Relation rows);

    /** What the catalog of some rows can test of a restriction on them, as this finisher would test it. */
    Optional<SourceFilter> filter(Restriction restriction, Relation rows, Catalog catalog) throws SQLException;

    /** Empty if the catalog cannot give these rows, or would be too slow. */
    Optional<PushdownPolicy.Offer> offer(Relation rows, List<SourceFilter> filters, Catalog catalog)
            throws SQLException;

    /** Has the rows read, and returns what stands for them. */
    Relation load(Relation rows, List<SourceFilter> filters, PushdownPolicy.Offer offer);

    /** The conditions that it is to test itself on some rows, with any that it adds to be faster. */
    default List<Expr> keep(List<Expr> conditions, Relation rows) throws SQLException {
        return conditions;
    }
}
