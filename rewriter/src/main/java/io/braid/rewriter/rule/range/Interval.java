package io.braid.rewriter.rule.range;

import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.Implication;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Term;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One side of a range condition: two images over the same relations. A point is an interval whose ends are the same. */
record Interval(Set<From.Relation> relations, Implication.End low, Implication.End high) {
    boolean isPoint() {
        return isPoint(low, high);
    }

    static boolean isPoint(Implication.End low, Implication.End high) {
        return same(low.image(), high.image()) && !low.isOpen() && !high.isOpen();
    }

    /** Its relation, if it reads just one table or subquery. */
    Optional<From.Relation> relation() {
        return relations.stream()
                .findFirst()
                .filter(only -> relations.size() == 1 && only.exposedName() != null && !From.isLateral(only));
    }

    /** The user's expressions in it. */
    List<Term> operands() {
        return Stream.of(low, high)
                .flatMap(end -> end.image().operands().stream())
                .distinct()
                .toList();
    }

    static boolean same(Expression a, Expression b) {
        return a.texts().equals(b.texts())
                && IntStream.range(0, a.operands().size())
                        .allMatch(i -> a.operands().get(i).equals(b.operands().get(i))
                                || a.operands().get(i).isSameAs(b.operands().get(i)));
    }
}
