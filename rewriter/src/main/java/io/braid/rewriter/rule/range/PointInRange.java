package io.braid.rewriter.rule.range;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Two conjuncts, or one {@code BETWEEN}, that put a column of one relation between two columns of another. */
record PointInRange(Scope.Reference point, End low, End high) {
    record End(Scope.Reference bound, Inequality inequality) {
        boolean nullIsOpen() {
            return inequality.openWhenNull() != null;
        }
    }

    static Optional<PointInRange> find(List<Term> conjuncts, Scope scope) throws SQLException, Declined {
        List<Inequality> inequalities = betweenColumns(conjuncts);
        for (Inequality low : inequalities) {
            for (Inequality high : inequalities) {
                Scope.Reference point = scope.column(low.greater());
                Scope.Reference start = scope.column(low.lesser());
                Scope.Reference end = scope.column(high.greater());
                // Half of a BETWEEN cannot be used without the other half.
                boolean whole = low.conjunct().equals(high.conjunct()) || (!isBetween(low) && !isBetween(high));
                if (whole
                        && point.equals(scope.column(high.lesser()))
                        && start.relation().equals(end.relation())
                        && !start.relation().equals(point.relation())
                        && isOpenOnlyAt(low, low.lesser())
                        && isOpenOnlyAt(high, high.greater())) {
                    return Optional.of(new PointInRange(point, new End(start, low), new End(end, high)));
                }
            }
        }
        return Optional.empty();
    }

    boolean uses(Term conjunct) {
        return conjunct.equals(low.inequality.conjunct()) || conjunct.equals(high.inequality.conjunct());
    }

    private static List<Inequality> betweenColumns(List<Term> conjuncts) {
        return Inequality.in(conjuncts).stream()
                .filter(each ->
                        each.lesser().columnName() != null && each.greater().columnName() != null)
                .toList();
    }

    private static boolean isBetween(Inequality inequality) {
        return inequality.conjunct().is("between");
    }

    private static boolean isOpenOnlyAt(Inequality inequality, Term bound) {
        return inequality.openWhenNull() == null || inequality.isOpenAt(bound);
    }
}
