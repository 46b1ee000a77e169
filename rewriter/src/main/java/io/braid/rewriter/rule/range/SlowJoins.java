package io.braid.rewriter.rule.range;

import io.braid.rewriter.cost.Costs;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.JoinEstimate;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells the reader of a plan which costly join has been left as it is, why, and what would help. */
final class SlowJoins {
    private static final double SLOW_SECONDS = 1;

    private SlowJoins() {}

    static Declined unrecognised() {
        return new Declined(
                "no join compares a point or an interval with an interval",
                "bound the value on both sides, add an equality, or index the compared column");
    }

    static void explain(ExpandedViews views, @Nullable Declined obstacle) throws SQLException {
        Context context = views.context();
        Query query = context.query();
        if (query.explain() == Query.Explain.NO
                || query.dialect().bucketSyntax().isEmpty()) {
            return;
        }
        List<String> conditions = new ArrayList<>();
        String time = "";
        try {
            RangeWords words = new RangeWords(query.dialect());
            Tree tree = query.treeOrEmpty();
            tree.blocks()
                    .forEach(block -> words.joinConditions(block, tree)
                            .forEach(
                                    condition -> conditions.add(condition.span().toString())));
            if (!query.dialect().plansWithoutRunning()) {
                context.tables().requireHarmlessText();
            }
            JoinEstimate joins = context.estimateAsTyped().joins();
            if (joins.seconds() < SLOW_SECONDS
                    || (conditions.isEmpty()
                            && obstacle == null
                            && !joins.pairFilters().matches("(?s).* [<>]=? .*")
                            && !TokenHeuristics.mayHaveRangeJoin(query.statement()))) {
                return;
            }
            time = ", for about " + Costs.format(joins.seconds());
        } catch (Declined noEstimate) {
            if (conditions.isEmpty()) {
                return;
            }
        }
        if (obstacle != null && obstacle.code() == Declined.Code.NOT_NEEDED) {
            return;
        }
        Declined why = obstacle == null ? unrecognised() : obstacle;
        context.noteSlowJoin(List.of(
                (conditions.isEmpty() ? "A join" : "The join on " + conditions) + " may test every pair of rows" + time
                        + ".",
                "  Reason: " + why.reason(),
                "  What would help: "
                        + Objects.requireNonNullElse(
                                why.remedy(), "remove that cause, or index the compared columns")));
    }
}
