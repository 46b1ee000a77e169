package io.braid.rewriter.rule.range;

import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.query.Feature;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.rule.Rule;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.JoinEstimate;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.TokenHeuristics;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Finds a statement's range joins, in its views too, and has the cheapest exact way run them. */
public final class ChooseRangeJoin implements Rule {
    @Override
    public String name() {
        return "RangeJoin";
    }

    @Override
    public Optional<Plan> apply(Context context) throws SQLException, Declined {
        ExpandedViews views = ExpandedViews.none(context);
        try {
            views = withViews(context);
            Optional<Plan> plan = plan(views);
            if (plan.isEmpty()) {
                SlowJoins.explain(views, context.lastObstacle());
            }
            return plan;
        } catch (Declined declined) {
            SlowJoins.explain(views, declined);
            throw declined;
        }
    }

    /** Whether the text itself seems to have a range join. */
    public static boolean mayApply(Query query) {
        RangeWords words = new RangeWords(query.dialect());
        return words.mayBeIn(query) && !words.blocksIn(query.treeOrEmpty()).isEmpty();
    }

    /** Whether one of the statement's views seems to have one. It asks only about names of which that is not known. */
    public static boolean mayApplyInViews(Context context) throws SQLException, Declined {
        List<Name> unknown = context.namesThatMayHoldJoins();
        List<Name> views = unknown.isEmpty() ? unknown : context.metadata().withoutTables(unknown);
        for (Name name : unknown) {
            List<String> definitions =
                    context.tables().behind(views.contains(name) ? List.of(name) : List.of()).stream()
                            .map(TableMetadata::viewDefinition)
                            .filter(Objects::nonNull)
                            .toList();
            context.names()
                    .note(name, !definitions.isEmpty() && ExpandedViews.mayHoldJoin(definitions, context.query()));
        }
        return unknown.stream().anyMatch(context.names()::holdsJoin);
    }

    private static ExpandedViews withViews(Context context) throws SQLException {
        try {
            return context.dialect().bucketSyntax().isPresent()
                            && context.settings().allows(Feature.RANGE_JOIN)
                    ? ExpandedViews.of(context)
                    : ExpandedViews.none(context);
        } catch (Declined declined) {
            context.decline("RangeJoin in a view", declined);
            return ExpandedViews.none(context);
        }
    }

    private static Optional<Plan> plan(ExpandedViews views) throws SQLException, Declined {
        Context context = views.context();
        Query query = context.query();
        RangeWords words = new RangeWords(query.dialect());
        if (!words.mayBeIn(query) || (!query.isParsed() && !TokenHeuristics.mayHaveRangeJoin(query.statement()))) {
            return Optional.empty();
        }
        Dialect dialect = query.dialect();
        Tree tree = query.tree();
        List<Block> blocks = words.blocksIn(tree);
        if (blocks.isEmpty()) {
            return Optional.empty();
        }
        context.settings().require(Feature.RANGE_JOIN);
        Declined.unless(!dialect.hasRangeJoin(), dialect.name() + " has a range join of its own");
        Declined.unless(
                !dialect.billsPerQuery() || isOrdered(context),
                dialect.name() + " bills for each query (ask for it with a RANGE_JOIN hint)");
        context.repeats().noteRangeJoin();
        Declined.unless(
                !blocks.stream().allMatch(block -> EarlyExit.givesNoRows(block, tree)),
                "the statement asks for no rows");
        // A question would use up a parameter that is a stream.
        context.requireOtherStatement();
        if (query.isRead() || !dialect.plansWithoutRunning()) {
            context.tables().requireHarmlessText();
        }
        // The source's plan also shows that the user may read the views.
        JoinEstimate estimate =
                !views.isEmpty() || (!isOrdered(context) && context.metadata().hasEstimates())
                        ? context.estimateAsTyped().joins()
                        : null;
        Optional<Plan> plan = new JoinWays(views, blocks, isOrdered(context) ? null : estimate).choose();
        if (plan.isPresent()) {
            context.metadata().requirePlainConditions(query.statement());
            context.hints().noteRangeJoin();
        }
        return plan;
    }

    /** Whether the user has asked for the join to be sped up, whatever it costs. */
    private static boolean isOrdered(Context context) {
        return context.settings().threshold() == 0
                || context.typed().ordersRangeJoin()
                || context.hints().anyForPartitions().isPresent();
    }
}
