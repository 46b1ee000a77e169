package io.braid.rewriter.rule.range;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.From;
import java.util.Optional;
import java.util.Set;

/**
 * One side of a range condition: two expressions over the same relations. A point is an interval whose ends are the same.
 *
 * @param lowIsOpen whether a NULL there means that the interval has no such end
 */
record Interval(Set<From.Relation> relations, Span low, Span high, boolean lowIsOpen, boolean highIsOpen) {
    boolean isPoint() {
        return (low.equals(high) || Inequality.same(low, high)) && !lowIsOpen && !highIsOpen;
    }

    /** Its relation, if it reads just one table or subquery. */
    Optional<From.Relation> relation() {
        return relations.stream()
                .findFirst()
                .filter(only -> relations.size() == 1 && only.exposedName() != null && !(only instanceof From.Other));
    }
}
