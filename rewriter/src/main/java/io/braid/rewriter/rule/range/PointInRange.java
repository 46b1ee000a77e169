package io.braid.rewriter.rule.range;

import io.braid.rewriter.query.RangeCondition;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Two conjuncts, or one {@code BETWEEN}, that put a column of one relation between two columns of another. */
record PointInRange(Scope.Reference point, End low, End high) {
    record End(Scope.Reference bound, Inequality inequality) {
        boolean nullIsOpen() {
            return inequality.openWhenNull() != null;
        }
    }

    private record Compared(Inequality inequality, Scope.Reference lesser, Scope.Reference greater) {}

    static Optional<PointInRange> find(List<Term> conjuncts, Scope scope) throws SQLException, Declined {
        List<RangeCondition.Sides<Compared, From.Relation>> sides = new ArrayList<>();
        for (Inequality each : Inequality.in(conjuncts)) {
            if (each.lesser().columnName() != null && each.greater().columnName() != null) {
                Compared columns = new Compared(each, scope.column(each.lesser()), scope.column(each.greater()));
                sides.add(new RangeCondition.Sides<>(
                        columns, Set.of(columns.lesser.relation()), Set.of(columns.greater.relation())));
            }
        }
        return RangeCondition.among(sides, (a, b) -> a.greater.equals(b.lesser)).stream()
                .filter(found -> found.hasPoint() && areWhole(found.lower().inequality, found.upper().inequality))
                .map(found -> new PointInRange(
                        found.lower().greater,
                        new End(found.lower().lesser, found.lower().inequality),
                        new End(found.upper().greater, found.upper().inequality)))
                .findFirst();
    }

    boolean uses(Term conjunct) {
        return conjunct.equals(low.inequality.conjunct()) || conjunct.equals(high.inequality.conjunct());
    }

    /** The search takes the place of their conjuncts, so it can use neither half of a {@code BETWEEN} nor a point that may be NULL. */
    private static boolean areWhole(Inequality low, Inequality high) {
        return (low.conjunct().equals(high.conjunct())
                        || !(low.conjunct().is("between") || high.conjunct().is("between")))
                && isOpenOnlyAt(low, low.lesser())
                && isOpenOnlyAt(high, high.greater());
    }

    private static boolean isOpenOnlyAt(Inequality inequality, Term bound) {
        return inequality.openWhenNull() == null || inequality.isOpenAt(bound);
    }
}
