package io.braid.rewriter.federation.local;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.federation.pushdown.JoinKeys;
import io.braid.rewriter.federation.pushdown.KeyLink;
import io.braid.rewriter.federation.write.SqlWriter;
import io.braid.rewriter.query.RangeCondition;
import io.braid.rewriter.sql.Declined;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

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
    void add(List<Expr> conditions, List<Input> droppable, List<Relation> repeatable) throws SQLException {
        for (Expr condition : conditions) {
            if (condition.is(Operator.EQUAL)) {
                addKey(condition.arguments().get(0), condition.arguments().get(1), droppable);
                addKey(condition.arguments().get(1), condition.arguments().get(0), droppable);
            } else if (condition.is(Operator.IN_QUERY)
                    && ((Expr.Subquery) condition.arguments().get(1)).query() instanceof Rel.Select list) {
                addKey(list.items().get(0), condition.arguments().get(0), droppable);
            }
        }
        List<RangeCondition.Sides<List<Expr>, Input>> ordered = conditions.stream()
                .filter(condition -> condition.is(Operator.ORDERED) && !Splitter.hasSubquery(condition))
                .map(Expr::arguments)
                .map(sides -> new RangeCondition.Sides<>(sides, tables(sides.get(0)), tables(sides.get(1))))
                .toList();
        for (RangeCondition<List<Expr>, Input> found :
                RangeCondition.among(ordered, (a, b) -> a.get(1).equals(b.get(0)))) {
            if (found.hasPoint()) {
                addRange(
                                found.lower().get(0),
                                found.lower().get(1),
                                found.upper().get(1),
                                repeatable)
                        .ifPresent(conditions::add);
            }
        }
    }

    /** The inputs that a source has joined count as the one table that DuckDB has of them. */
    private Set<Input> tables(Expr operand) {
        return operand.inputs().stream().map(splitter::loaded).collect(Collectors.toSet());
    }

    private void addKey(Expr from, Expr to, List<Input> droppable) {
        boolean asTexts =
                from.unwidened().is(Operator.TO_TEXT) || to.unwidened().is(Operator.TO_TEXT);
        if (column(from, true) instanceof Expr.Ref source
                && column(to, false) instanceof Expr.Ref target
                && droppable.contains(target.input())
                && JoinKeys.suit(source.type(), target.type(), asTexts)) {
            Fragment sender = splitter.holder(source.input());
            Fragment receiver = splitter.holder(target.input());
            if (sender != null && receiver != null && !sender.equals(receiver)) {
                keys.add(new KeyLink(
                        new KeyLink.Column(sender, sender.select(source)),
                        receiver,
                        new JoinKeys(source.type(), null, target)));
            }
        }
    }

    /** A uuid has many spellings, so a text that is cast to one can give keys but not take them. */
    private static Expr column(Expr operand, boolean givesKeys) {
        Expr value = operand.unwidened();
        boolean isCast = value.is(Operator.TO_TEXT)
                || (givesKeys && value.is(Operator.CONVERT) && value.type().is(Type.Kind.UUID));
        return isCast ? value.arguments().get(0).unwidened() : value;
    }

    private Optional<Expr> addRange(Expr low, Expr point, Expr high, List<Relation> repeatable) throws SQLException {
        Type type = point.type();
        if (!(low.unwidened() instanceof Expr.Ref start)
                || !(high.unwidened() instanceof Expr.Ref)
                || !(type.isNumber() || type.isTime())) {
            return Optional.empty();
        }
        Fragment holder = splitter.holder(start.input());
        if (holder == null
                || !repeatable.contains(splitter.loaded(start.input()))
                || ranges.stream().anyMatch(link -> link.ranges().equals(holder))) {
            return Optional.empty();
        }
        String function = "braid_bucket_" + (ranges.size() + 1);
        try {

            SqlWriter writer = SqlWriter.forLocalEngine(splitter.local, splitter);
            ranges.add(new RangeLink(holder, function, writer.write(image(low)), writer.write(image(high))));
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
