package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Block;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a column of a query's result has its values from.
 *
 * @param stored the table's column, if it only passes that on
 * @param shipped the form in which the own server takes that column
 * @param lack what its values have lost on their way to that server
 */
public record Lineage(
        Catalog.@Nullable StoredColumn stored, Host.@Nullable ShippedColumn shipped, Host.@Nullable Lack lack) {
    /** For each of the so many columns that the query has. */
    static List<Lineage> of(Planning planning, int count) throws SQLException, Declined {
        Block top = Preview.top(planning);
        List<Scopes.RelationColumn> outputs = top == null ? List.of() : planning.scopes.outputs(top);
        if (outputs.size() != count || outputs.stream().anyMatch(Scopes.RelationColumn::isRest)) {
            Declined.unless(
                    planning.scopes.shipped().isEmpty(),
                    "its columns cannot be followed to their catalogs (list them by name)");
            return Collections.nCopies(count, new Lineage(null, null, null));
        }
        List<Lineage> all = new ArrayList<>();
        for (Scopes.RelationColumn output : outputs) {
            Scopes.Origin origin = output.origin();
            if (origin != null) {
                Host.ShippedColumn shipped = planning.adopt(origin.ref());
                all.add(new Lineage(origin.column(), shipped, shipped.lack()));
            } else {
                LackingValues.Lacking lacking = new LackingValues(planning).of(output);
                all.add(new Lineage(null, null, lacking == null ? null : lacking.lack()));
            }
        }
        return all;
    }
}
