package io.braid.rewriter.federation.pushdown;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The pushdown pass. From the top of a query down, it gives each source the largest parts that it can answer and that the {@link Finisher} can take. */
public final class Splitter {
    private final Restrictions restrictions;
    private final Finisher finisher;
    private final PushdownPolicy pushdown;
    // One subquery can stand in several places, as in BETWEEN or as a key of ORDER BY.
    private final IdentityHashMap<Rel, Rel> remainders = new IdentityHashMap<>();

    public Splitter(Restrictions restrictions, Finisher finisher, PushdownPolicy pushdown) {
        this.restrictions = restrictions;
        this.finisher = finisher;
        this.pushdown = pushdown;
    }

    /** Returns what is left of a query for the finisher. */
    public Rel split(Rel query) throws SQLException {
        if (!remainders.containsKey(query)) {
            remainders.put(query, splitAnew(query));
        }
        return remainder(query);
    }

    /** What is left of a subquery; all of it, unless it has been split. */
    public Rel remainder(Rel query) {
        return remainders.getOrDefault(query, query);
    }

    /** For after the split: the equalities by which some rows need only be those that match the keys of others. */
    public List<KeyEquality> keysFor(Relation rows) {
        List<KeyEquality> found = new ArrayList<>();
        for (Restriction restriction : restrictions.on(rows)) {
            Expr test = restriction.test();
            List<Expr> sides = test.arguments();
            if (test.is(Operator.EQUAL)) {
                KeyEquality.of(restriction, sides.get(0), sides.get(1)).ifPresent(found::add);
                KeyEquality.of(restriction, sides.get(1), sides.get(0)).ifPresent(found::add);
            } else if (test.is(Operator.IN_QUERY)
                    && sides.get(1) instanceof Expr.Subquery subquery
                    && remainder(subquery.query()) instanceof Rel.Select list) {
                KeyEquality.of(restriction, list.items().get(0), sides.get(0)).ifPresent(found::add);
            }
        }
        List<Input> inputs = rows.inputs();
        return found.stream()
                .filter(equality -> inputs.contains(equality.taker().column().input())
                        && !inputs.contains(equality.giver().column().input()))
                .toList();
    }

    List<Expr> splitSubqueries(List<Expr> expressions) throws SQLException {
        for (Expr part : expressions.stream().flatMap(Expr::parts).toList()) {
            if (part instanceof Expr.Subquery subquery) {
                split(subquery.query());
            }
        }
        return expressions.stream().map(this::withRemainders).toList();
    }

    private Rel splitAnew(Rel query) throws SQLException {
        Optional<Rel.Select> reduced = finisher.reduce(restrictions.narrowed(query));
        if (reduced.isPresent()) {
            return withSplitSubqueries(reduced.get());
        }
        if (query instanceof Rel.SetOperation operation) {
            return new Rel.SetOperation(operation.operator(), split(operation.left()), split(operation.right()));
        }
        Rel.Select select = (Rel.Select) query;
        if (select.from() == null) {
            return withSplitSubqueries(select);
        }
        JoinPlacer.Placed placed = new JoinPlacer(this, restrictions, finisher, pushdown)
                .place(select.from(), restrictions.statedIn(select));
        return withSplitSubqueries(select.withFrom(placed.rows(), placed.leftOver()));
    }

    private Rel.Select withSplitSubqueries(Rel.Select select) throws SQLException {
        List<Expr> where = splitSubqueries(select.where());
        splitSubqueries(select.results());
        splitSubqueries(Objects.requireNonNullElse(select.groupBy(), List.of()));
        return select.map(this::withRemainders).withFrom(select.from(), where);
    }

    private Expr withRemainders(Expr expression) {
        return expression.hasSubquery()
                ? expression.replace(part ->
                        part instanceof Expr.Subquery subquery ? new Expr.Subquery(remainder(subquery.query())) : part)
                : expression;
    }
}
