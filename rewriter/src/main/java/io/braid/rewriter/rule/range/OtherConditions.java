package io.braid.rewriter.rule.range;

import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.NullTests;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Predicate;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * Keeps MySQL's planner from the conditions on a repeated relation that are not equalities. Given those, it may search an index on the points, put
 * the compared columns into its own index ahead of the keys, or leave the bucket out of that index.
 */
final class OtherConditions {
    private OtherConditions() {}

    static void hide(RangeSite site, Splice splice, Context context) throws SQLException {
        for (Predicate conjunct : site.scope().block().conditions()) {
            List<Comparison> tests = Comparison.of(conjunct);
            boolean isEquality = !tests.isEmpty() && tests.get(0).operator() == Comparison.Operator.EQUAL;
            if (!isEquality && canHide(conjunct, site, context)) {
                splice.wrap(conjunct.span(), Sql.of("(("), Sql.of(") IS TRUE)"));
            }
        }
    }

    private static boolean canHide(Predicate conjunct, RangeSite site, Context context) throws SQLException {
        try {
            Set<From.Relation> read = site.scope().relationsOf(conjunct.span());
            for (From.Relation relation : read) {
                NullTests.requireMovable(
                        conjunct.span(), site.scope().ownerOf(relation).columnsOf(relation), context);
            }
            return read.contains(site.repeatedRelation());
        } catch (Declined notUnderstood) {
            return false;
        }
    }
}
