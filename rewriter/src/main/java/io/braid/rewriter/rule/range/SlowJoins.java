package io.braid.rewriter.rule.range;

import io.braid.rewriter.cost.Costs;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.JoinEstimate;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Term;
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
                || query.dialect().bucketSyntax().isEmpty()
                || (obstacle != null && obstacle.code() == Declined.Code.NOT_NEEDED)) {
            return;
        }
        try {
            if (!query.dialect().plansWithoutRunning()) {
                context.tables().requireHarmlessText();
            }
            note(conditions(query), context.estimateAsTyped().joins(), obstacle, context);
        } catch (Declined noEstimate) {
            Tree tree = query.treeOrEmpty();
            RangeWords words = new RangeWords(query.dialect());
            List<Term> ordering = tree.blocks().stream()
                    .flatMap(block -> words.joinConditions(block, tree).stream())
                    .toList();
            if (!ordering.isEmpty()) {
                note(ordering, "", obstacle, context);
            }
        }
    }

    /** For a statement that is rewritten at these sites, and has this plan then. */
    static void explainOthers(List<RangeSite> sites, JoinEstimate plan, @Nullable Declined obstacle, Context context)
            throws SQLException, Declined {
        List<Term> left = new ArrayList<>();
        for (Term condition :
                context.typed().explain() == Query.Explain.NO ? List.<Term>of() : conditions(context.query())) {
            boolean isServed = condition.is("=") && condition.columns().size() == 2;
            for (RangeSite site : sites) {
                isServed |= site.joinsBy(condition);
            }
            if (!isServed) {
                left.add(condition);
            }
        }
        if (!left.isEmpty()) {
            note(left, plan, obstacle, context);
        }
    }

    /** Those that may read two relations. Where some are no plain equalities, those are the likely cause. */
    private static List<Term> conditions(Query query) {
        Tree tree = query.treeOrEmpty();
        List<Term> joining = tree.blocks().stream()
                .filter(block ->
                        block.from() instanceof From.Join || !tree.scopes(block).isEmpty())
                .flatMap(block -> block.conditions().stream())
                .filter(condition -> !condition.hasSubquery() && RangeWords.mayReadTwoRelations(condition))
                .toList();
        List<Term> others = joining.stream()
                .filter(condition -> !condition.is("=") || condition.columns().size() > 2)
                .toList();
        return others.isEmpty() ? joining : others;
    }

    private static void note(List<Term> conditions, JoinEstimate plan, @Nullable Declined obstacle, Context context) {
        if (plan.seconds() >= SLOW_SECONDS) {
            note(conditions, ", for about " + Costs.format(plan.seconds()), obstacle, context);
        }
    }

    private static void note(List<Term> conditions, String time, @Nullable Declined obstacle, Context context) {
        Declined why = obstacle == null ? unrecognised() : obstacle;
        context.noteSlowJoin(List.of(
                (conditions.isEmpty()
                                ? "A join"
                                : "The join on "
                                        + conditions.stream().map(Term::span).toList()) + " may test every pair of rows"
                        + time + ".",
                "  Reason: " + why.reason(),
                "  What would help: "
                        + Objects.requireNonNullElse(
                                why.remedy(), "remove that cause, or index the compared columns")));
    }
}
