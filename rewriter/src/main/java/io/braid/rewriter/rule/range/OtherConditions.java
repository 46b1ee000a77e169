package io.braid.rewriter.rule.range;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.Predicate;
import java.sql.SQLException;
import java.util.List;

/**
 * Keeps MySQL's planner from the conditions on a repeated relation that are not equalities. Given those, it may search an index on the points, put
 * the compared columns into its own index ahead of the keys, or leave the bucket out of that index.
 */
final class OtherConditions {
    private OtherConditions() {}

    static void hide(RangeSite site, Splice splice) throws SQLException {
        for (Predicate conjunct : site.scope().block().conditions()) {
            List<Comparison> tests = Comparison.of(conjunct);
            boolean isEquality = !tests.isEmpty() && tests.get(0).operator() == Comparison.Operator.EQUAL;
            if (!isEquality && canHide(conjunct, site)) {
                splice.wrap(conjunct.span(), Sql.of("(("), Sql.of(") IS TRUE)"));
            }
        }
    }

    private static boolean canHide(Predicate conjunct, RangeSite site) throws SQLException {
        try {
            if (!site.scope().relationsOf(conjunct.span()).contains(site.repeatedRelation())) {
                return false;
            }
            site.scope().requireMovable(conjunct.span());
            return true;
        } catch (Declined notUnderstood) {
            return false;
        }
    }
}
