package io.braid.rewriter.federation.local;

import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.pushdown.PushdownPolicy;
import io.braid.rewriter.federation.pushdown.Reads;
import io.braid.rewriter.sql.Declined;
import java.sql.SQLException;
import java.util.List;

/**
 * The plan of a statement that the local engine finishes. Each fragment's rows become a table of its name, with the columns {@code c0}, {@code c1} and so on.
 *
 * @param engine the name of the local engine
 * @param sql what it runs when it has them all
 */
public record LocalPlan(String engine, Reads reads, List<RangeLink> rangeLinks, String sql) {
    public static LocalPlan of(Rel query, Renderer engine, PushdownPolicy pushdown) throws SQLException {
        try {
            return LocalFinisher.plan(query, engine, pushdown);
        } catch (Declined declined) {
            throw Errors.unsupported(declined.reason());
        }
    }

    public LocalPlan withoutKeysForOwnSource() {
        return new LocalPlan(engine, reads.withoutKeysForOwnSource(), rangeLinks, sql);
    }
}
