package io.braid.rewriter.rule.range;

import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** An equality between an expression of the repeated side and one of other relations. */
record EqualKey(Term conjunct, Expression own, Expression other) {
    static List<EqualKey> findAll(List<Term> conjuncts, Set<From.Relation> repeated, Scope scope)
            throws SQLException, Declined {
        List<EqualKey> keys = new ArrayList<>();
        for (Term conjunct : conjuncts) {
            for (Comparison test : conjunct.hasSubquery() ? List.<Comparison>of() : Comparison.equalities(conjunct)) {
                Expression own = Expression.of(test.left());
                Expression other = Expression.of(test.right());
                if (scope.areApart(own, other) && scope.relationsOf(own).equals(repeated)) {
                    keys.add(new EqualKey(conjunct, own, other));
                }
            }
        }
        return keys;
    }
}
