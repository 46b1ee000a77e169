package io.braid.rewriter.federation.split;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import java.sql.SQLException;
import java.util.List;

/** A query for a source that can be narrowed by join keys. */
public interface KeyTarget {
    Catalog catalog();

    /** As {@link Fragment.Remote#of}. */
    Fragment.Remote remote(List<Expr> keyFilters, boolean showsHints) throws SQLException;

    /** Whether each of its rows is a row of one table, so that several runs with different keys add up to one with them all. */
    boolean isRowByRow();
}
