package io.braid.rewriter.rule.range;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Expression;
import io.braid.rewriter.sql.syntax.Comparison;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Predicate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** An equality between an expression of the repeated side and one of other relations. */
record EqualKey(Predicate conjunct, Expression own, Expression other) {
    static List<EqualKey> findAll(List<Predicate> conjuncts, Set<From.Relation> repeated, Scope scope)
            throws SQLException, Declined {
        List<EqualKey> keys = new ArrayList<>();
        for (Predicate conjunct : conjuncts) {
            for (Comparison test :
                    conjunct.span().mentions("select") ? List.<Comparison>of() : Comparison.of(conjunct)) {
                Expression left = Expression.of(test.left());
                Expression right = Expression.of(test.right());
                if (test.operator() != Comparison.Operator.EQUAL || !scope.areApart(left, right)) {
                    continue;
                }
                if (scope.relationsOf(left).equals(repeated)) {
                    keys.add(new EqualKey(conjunct, left, right));
                } else if (scope.relationsOf(right).equals(repeated)) {
                    keys.add(new EqualKey(conjunct, right, left));
                }
            }
        }
        return keys;
    }
}
