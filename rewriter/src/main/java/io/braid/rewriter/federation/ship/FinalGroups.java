package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The groups of a block, where its source can make just those that the server would. */
record FinalGroups(Reducer reducer, Set<Expr> keys) {
    /** Declines unless it would gain more than finer groups do. */
    static FinalGroups of(Reducer reducer) throws SQLException, Declined {
        Block block = reducer.block;
        Declined.unless(
                !block.grouping().hasSets()
                        && block.modifiers().isEmpty()
                        && (block.tail().limit() != null
                                || reducer.planning.aggregates(reducer.rest).stream()
                                        .anyMatch(FinalGroups::countsDistinct)),
                "finer groups will do");
        Set<Expr> keys = new LinkedHashSet<>();
        for (Term typed : block.grouping().keys()) {
            Term key = reducer.keyExpression(typed, true);
            Expr value = reducer.exact(() -> reducer.planning.binder.value(key, reducer.names));
            Declined.unless(
                    reducer.planning.meaning.agreesOnEquality(value.type()),
                    "the server tells its groups apart in its own way");
            keys.add(value);
        }
        return new FinalGroups(reducer, keys);
    }

    static boolean countsDistinct(Term.Call call) {
        return call.function().equals("count")
                && call.isDistinct()
                && call.name().qualifier() == null;
    }

    PartialAggregate count(Term.Call distinct) throws SQLException, Declined {
        Planning planning = reducer.planning;
        Expr count = reducer.exact(() -> planning.binder.aggregate("count", distinct, reducer.names));
        for (Expr value : count.arguments()) {
            GroupKeys.requireExactValue(value);
        }
        return new PartialAggregate(
                distinct, List.of(count), parts -> planning.host.syntax().count(parts.get(0)));
    }

    /** A key of {@code ORDER BY}: one of the groups' keys, or an aggregate that is computed whole. */
    Expr sortKey(Term key, List<PartialAggregate> partials) throws SQLException, Declined {
        for (PartialAggregate partial : partials) {
            if (partial.call().isSameAs(key)
                    && partial.parts().get(0) instanceof Expr.Call whole
                    && whole.name().equals(partial.call().function())
                    && !partial.call().function().equals("avg")) {
                return whole;
            }
        }
        Expr value = reducer.exact(() -> reducer.planning.binder.value(key, reducer.names));
        Declined.unless(keys.contains(value), "its groups are sorted by what the server computes");
        return value;
    }
}
