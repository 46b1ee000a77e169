package io.braid.rewriter.federation.local;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.federation.write.SqlWriter;
import io.braid.rewriter.query.RangeCondition;
import io.braid.rewriter.sql.Declined;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the range joins among the conditions that are left to the local engine. */
final class RangeLinks {
    private final LocalFinisher finisher;
    private final List<RangeLink> links = new ArrayList<>();

    RangeLinks(LocalFinisher finisher) {
        this.finisher = finisher;
    }

    List<RangeLink> links() {
        return links;
    }

    /** Looks at conditions that must all hold for some rows, and returns an equality of buckets for each range join. */
    List<Expr> add(List<Expr> conditions, Relation rows) throws SQLException {
        List<RangeCondition.Sides<List<Expr>, Input>> ordered = conditions.stream()
                .filter(condition -> condition.is(Operator.ORDERED) && !condition.hasSubquery())
                .map(Expr::arguments)
                .map(sides -> new RangeCondition.Sides<>(sides, tables(sides.get(0)), tables(sides.get(1))))
                .toList();
        List<Expr> equalities = new ArrayList<>();
        for (RangeCondition<List<Expr>, Input> found :
                RangeCondition.among(ordered, (a, b) -> a.get(1).equals(b.get(0)))) {
            if (found.hasPoint()) {
                add(found.lower().get(0), found.lower().get(1), found.upper().get(1), rows)
                        .ifPresent(equalities::add);
            }
        }
        return equalities;
    }

    /** The inputs that a source has joined count as the one table that the engine has of them. */
    private Set<Input> tables(Expr operand) {
        return operand.inputs().stream().map(finisher::loaded).collect(Collectors.toSet());
    }

    /** The ranges are repeated, so they must not be on the optional side of an outer join below the conditions. */
    private Optional<Expr> add(Expr low, Expr point, Expr high, Relation rows) throws SQLException {
        Type type = point.type();
        if (!(low.unwidened() instanceof Expr.Ref start)
                || !(high.unwidened() instanceof Expr.Ref)
                || !(type.isNumber() || type.isTime())) {
            return Optional.empty();
        }
        Fragment holder = finisher.holder(start.input());
        if (holder == null
                || !rows.requiredInputs().contains(finisher.loaded(start.input()))
                || links.stream().anyMatch(link -> link.ranges().equals(holder))) {
            return Optional.empty();
        }
        String function = "braid_bucket_" + (links.size() + 1);
        try {
            SqlWriter writer = finisher.writer();
            links.add(new RangeLink(holder, function, writer.write(image(low)), writer.write(image(high))));
        } catch (Declined never) {
            throw new IllegalStateException("The local engine has a form for everything", never);
        }
        return Optional.of(
                new Expr.Call(Operator.IN_BUCKET, function, holder.name(), Type.BOOLEAN, List.of(image(point))));
    }

    /** All three are of one type already, so one monotone function serves. */
    private static Expr image(Expr key) {
        return Expr.call(Operator.IMAGE, "image", Type.DOUBLE, key);
    }
}
