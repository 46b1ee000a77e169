package io.braid.rewriter.federate.split;

import io.braid.rewriter.Declined;
import io.braid.rewriter.federate.model.Expr;
import io.braid.rewriter.federate.model.Form;
import io.braid.rewriter.federate.model.Input;
import io.braid.rewriter.federate.model.Rel;
import io.braid.rewriter.federate.model.Source;
import io.braid.rewriter.federate.model.Type;
import io.braid.rewriter.federate.write.SqlWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds, among the conditions left to DuckDB, the keys that can be sent to a source and the range joins. */
final class Links {
    private final Splitter splitter;
    private final List<KeyLink> keys = new ArrayList<>();
    private final List<RangeLink> ranges = new ArrayList<>();

    Links(Splitter splitter) {
        this.splitter = splitter;
    }

    List<KeyLink> keys() {
        return keys;
    }

    List<RangeLink> ranges() {
        return ranges;
    }

    /**
     * Looks at conditions that must all hold, and adds a bucket equality to them for each range join.
     *
     * @param droppable the inputs whose rows count for nothing unless they meet the conditions
     * @param repeatable the sources that no outer join stands between them and the conditions
     */
    void add(List<Expr> conditions, List<Input> droppable, List<Source> repeatable) throws SQLException {
        for (Expr condition : conditions) {
            if (condition.is(Expr.Role.EQUAL)) {
                addKey(condition.arguments().get(0), condition.arguments().get(1), droppable);
                addKey(condition.arguments().get(1), condition.arguments().get(0), droppable);
            } else if (condition.is(Expr.Role.IN_QUERY)
                    && ((Expr.Subquery) condition.arguments().get(1)).query() instanceof Rel.Select list) {
                addKey(list.items().get(0), condition.arguments().get(0), droppable);
            }
        }
        List<Expr> ordered = conditions.stream()
                .filter(condition -> condition.is(Expr.Role.ORDERED) && !Splitter.hasSubquery(condition))
                .toList();
        for (Expr above : ordered) {
            for (Expr below : ordered) {
                if (above.arguments().get(1).equals(below.arguments().get(0))) {
                    addRange(
                                    above.arguments().get(0),
                                    below.arguments().get(0),
                                    below.arguments().get(1),
                                    repeatable)
                            .ifPresent(conditions::add);
                }
            }
        }
    }

    private void addKey(Expr from, Expr to, List<Input> droppable) {
        if (from.unwidened() instanceof Expr.Ref source
                && to.unwidened() instanceof Expr.Ref target
                && droppable.contains(target.input())
                && KeyLink.suits(source.type(), target.type())) {
            Fragment sender = splitter.holder(source.input());
            Fragment receiver = splitter.holder(target.input());
            if (sender != null && receiver != null && !sender.equals(receiver)) {
                keys.add(new KeyLink(sender, sender.column(source), source.type(), receiver, target));
            }
        }
    }

    private Optional<Expr> addRange(Expr low, Expr point, Expr high, List<Source> repeatable) throws SQLException {
        Type type = point.type();
        if (!(low.unwidened() instanceof Expr.Ref start)
                || !(high.unwidened() instanceof Expr.Ref end)
                || !(type.isNumber() || type.isTime())) {
            return Optional.empty();
        }
        Fragment holder = splitter.holder(start.input());
        if (holder == null
                || !holder.equals(splitter.holder(end.input()))
                || !repeatable.contains(holder.loaded())
                || point.inputs().isEmpty()
                || point.inputs().stream().anyMatch(input -> holder.equals(splitter.holder(input)))
                || ranges.stream().anyMatch(link -> link.ranges().equals(holder))) {
            return Optional.empty();
        }
        String function = "braid_bucket_" + (ranges.size() + 1);
        try {
            SqlWriter writer = SqlWriter.forDuckDb(splitter);
            ranges.add(new RangeLink(holder, function, writer.write(image(low)), writer.write(image(high))));
        } catch (Declined never) {
            throw new IllegalStateException("DuckDB has a form for everything", never);
        }
        return Optional.of(Expr.call(
                "bucket",
                Type.BOOLEAN,
                Form.local("(" + holder.table() + ".bucket = " + function + "({0}))"),
                image(point)));
    }

    /** All three are of one type already, so one monotone function serves. */
    private static Expr image(Expr key) {
        String form = key.type().isNumber()
                ? "CAST({0} AS DOUBLE)"
                : "CASE WHEN isfinite({0}) THEN epoch({0}) WHEN {0} > DATE '2000-01-01' THEN 'inf'::DOUBLE WHEN {0} IS NOT NULL THEN '-inf'::DOUBLE END";
        return Expr.call("image", Type.DOUBLE, Form.local(form), key);
    }
}
