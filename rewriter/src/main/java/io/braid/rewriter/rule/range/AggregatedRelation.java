package io.braid.rewriter.rule.range;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A relation that a block may read only through certain aggregates, so that other rows can take the place of its own.
 *
 * @param isWanted tells those aggregates
 * @param ignoresRows tells the other calls that would not notice
 */
record AggregatedRelation(
        From.Relation relation, Scope scope, Predicate<Term.Call> isWanted, Predicate<Term.Call> ignoresRows) {
    /** The wanted aggregates in some parts of the block. Empty if anything else there reads the relation, or may count its rows. */
    Optional<List<Term.Call>> aggregatesIn(List<? extends Node> parts) throws SQLException, Declined {
        List<Term.Call> found = new ArrayList<>();
        return areApart(parts, found) ? Optional.of(found) : Optional.empty();
    }

    private boolean areApart(List<? extends Node> nodes, List<Term.Call> found) throws SQLException, Declined {
        for (Node node : nodes) {
            if (node instanceof Term.Call call && isWanted.test(call)) {
                found.add(call);
            } else if (!isApart(node) || !areApart(node.children(), found)) {
                return false;
            }
        }
        return true;
    }

    private boolean isApart(Node node) throws SQLException, Declined {
        if (node instanceof Term.Column column) {
            return !scope.relationsOf(column).contains(relation);
        }
        if (node instanceof Term.Star star) {
            return star.qualifier() != null
                    && scope.tree().parent(star) instanceof SelectItem item
                    && !scope.starred(item).contains(relation);
        }
        return node instanceof Term.Call call
                ? ignoresRows.test(call)
                : !(node instanceof Term.Opaque || node instanceof Term.Subquery);
    }
}
