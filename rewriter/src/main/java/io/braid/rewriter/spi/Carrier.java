package io.braid.rewriter.spi;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes groups that the driver has made of a source's own rows back to that source, as constants in a statement. */
public interface Carrier {
    /** The form for rows like those of a query that has none. It declines unless each column keeps its type and collation. */
    Table tableLike(Sql query) throws SQLException, Declined;

    /** The sum of partial counts, with the type of a count. */
    String count(String partial);

    /** The sum of partial sums, with the type of a sum of such terms. */
    String sum(String partial, DescribedColumn term);

    /** Whether a computed value may have more to it than its type shows, such as further digits, which a constant would lack. */
    boolean computesPastTypes();

    /** Rows with fixed columns. */
    interface Table {
        /** A subquery that gives these rows, which have the source's own texts. It declines if one would not arrive whole. */
        Sql holding(List<@Nullable String[]> rows) throws Declined;
    }
}
