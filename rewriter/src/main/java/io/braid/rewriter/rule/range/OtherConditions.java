package io.braid.rewriter.rule.range;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;

/**
 * Keeps MySQL's planner from the conditions on a repeated relation that are not equalities. Given those, it may search an index on the points, put
 * the compared columns into its own index ahead of the keys, or leave the bucket out of that index.
 */
final class OtherConditions {
    private OtherConditions() {}

    static void hide(RangeSite site, Splice splice) throws SQLException {
        for (Term conjunct : site.scope().block().conditions()) {
            if (!conjunct.is("=") && canHide(conjunct, site)) {
                splice.wrap(conjunct.span(), Sql.of("(("), Sql.of(") IS TRUE)"));
            }
        }
    }

    private static boolean canHide(Term conjunct, RangeSite site) throws SQLException {
        try {
            if (!site.scope().relationsOf(conjunct).contains(site.repeatedRelation())) {
                return false;
            }
            site.scope().requireMovable(conjunct);
            return true;
        } catch (Declined notUnderstood) {
            return false;
        }
    }
}
