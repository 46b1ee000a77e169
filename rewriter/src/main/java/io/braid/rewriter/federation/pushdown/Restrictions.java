package io.braid.rewriter.federation.pushdown;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Follows each condition of a statement down to the rows that must meet it, through joins and subqueries. It asks no source.
 *
 * <pre>
 * SELECT * FROM (SELECT id AS k FROM a) v LEFT JOIN b ON b.k = v.k WHERE v.k > 5 AND b.n = 1
 *
 * a:  id > 5
 * b:  b.k = v.k, and b.n = 1 as an optional one
 * </pre>
 */
public final class Restrictions {
    // A condition can double with each subquery that it moves into.
    private static final int LARGEST_MOVED = 500;

    private final IdentityHashMap<Rel.Select, List<Restriction>> ofWhere = new IdentityHashMap<>();
    private final IdentityHashMap<Relation.Join, List<Restriction>> ofOn = new IdentityHashMap<>();
    private final IdentityHashMap<Relation, List<Restriction>> onRows = new IdentityHashMap<>();

    /** What the query around a subquery asks of one of its branches. */
    private interface Around extends Function<Rel.Select, List<Restriction>> {
        Around NOTHING = select -> List.of();
    }

    public Restrictions(List<? extends Rel> queries) {
        queries.forEach(query -> add(query, Around.NOTHING));
    }

    /** Those on the rows of a part of a {@code FROM} clause, or of an inner join of such parts. */
    public List<Restriction> on(Relation rows) {
        if (rows instanceof Relation.Join join && !onRows.containsKey(rows)) {
            return Stream.concat(on(join.left()).stream(), on(join.right()).stream())
                    .distinct()
                    .toList();
        }
        return onRows.getOrDefault(rows, List.of());
    }

    /** The conditions of its {@code WHERE} clause, and those from around it that could stand there. */
    List<Restriction> statedIn(Rel.Select select) {
        return requireNonNull(ofWhere.get(select));
    }

    List<Restriction> statedIn(Relation.Join join) {
        return requireNonNull(ofOn.get(join));
    }

    /** A query with the conditions from around it written into it. */
    Rel narrowed(Rel query) {
        if (query instanceof Rel.SetOperation operation) {
            return new Rel.SetOperation(operation.operator(), narrowed(operation.left()), narrowed(operation.right()));
        }
        Rel.Select select = (Rel.Select) query;
        Stream<Expr> moved =
                statedIn(select).stream().filter(Restriction::isMoved).map(Restriction::test);
        return select.withFrom(
                select.from(), Stream.concat(select.where().stream(), moved).toList());
    }

    private void add(Rel query, Around around) {
        if (query instanceof Rel.SetOperation operation) {
            add(operation.left(), around);
            add(operation.right(), around);
            return;
        }
        Rel.Select select = (Rel.Select) query;
        if (ofWhere.containsKey(select)) {
            return;
        }
        List<Restriction> own = state(select.where());
        List<Restriction> outer = passesConditions(select) ? around.apply(select) : List.of();
        ofWhere.put(
                select,
                concat(own, outer.stream().filter(each -> fitsIn(select, each)).toList()));
        if (select.from() != null) {
            add(select.from(), concat(withImplied(own), outer));
        }
        select.expressions().flatMap(Expr::parts).forEach(part -> {
            if (part instanceof Expr.Subquery subquery) {
                add(subquery.query(), Around.NOTHING);
            }
        });
    }

    private void add(Relation rows, List<Restriction> holding) {
        List<Input> inputs = rows.inputs();
        List<Restriction> here = holding.stream()
                .filter(each -> {
                    Set<Input> read = each.test().inputs();
                    return read.isEmpty() || !Collections.disjoint(read, inputs);
                })
                .toList();
        onRows.put(rows, here);
        if (rows instanceof Relation.Join join) {
            ofOn.put(join, state(join.on()));
            List<Restriction> matching = withImplied(statedIn(join));
            add(join.left(), onSide(here, matching, join.keepsLeft(), join.keepsRight()));
            add(join.right(), onSide(here, matching, join.keepsRight(), join.keepsLeft()));
        } else if (rows instanceof Input input && input.body() instanceof Input.Derived derived) {
            add(
                    derived.query(),
                    select -> here.stream()
                            .filter(each -> each.test().inputs().contains(input))
                            .map(each -> each.movedInto(input, select.items()))
                            .filter(each ->
                                    each.isMoved() && each.test().parts().count() <= LARGEST_MOVED)
                            .toList());
        }
    }

    /** A side that the join keeps loses no row to its condition. If it keeps the other side, this one's rows come back as NULLs. */
    private static List<Restriction> onSide(
            List<Restriction> above, List<Restriction> matching, boolean isKept, boolean isOtherKept) {
        return concat(
                isOtherKept ? above.stream().map(Restriction::asOptional).toList() : above,
                isKept ? List.of() : matching);
    }

    /** The rows of a subquery of {@code IN} count only if they equal the value, as a conjunct does not tell false from NULL. */
    private List<Restriction> state(List<Expr> conditions) {
        List<Restriction> stated = conditions.stream()
                .flatMap(condition -> Disjunctions.factor(condition).stream())
                .map(Restriction::of)
                .toList();
        for (Restriction each : stated) {
            List<Expr> operands = each.stated().arguments();
            if (each.stated().is(Operator.IN_QUERY) && operands.get(1) instanceof Expr.Subquery list) {
                add(
                        list.query(),
                        select -> select.groupBy() != null
                                ? List.of()
                                : List.of(each.implying(Expr.equal(
                                        operands.get(0), select.items().get(0)))));
            }
        }
        return stated;
    }

    /** A row that meets an {@code EXISTS} meets each of its conditions, unless an aggregate gives that a row whatever it finds. */
    private static List<Restriction> withImplied(List<Restriction> stated) {
        List<Restriction> all = new ArrayList<>(stated);
        for (Restriction each : stated) {
            if (each.stated().is(Operator.EXISTS)
                    && each.stated().arguments().get(0) instanceof Expr.Subquery subquery
                    && subquery.query() instanceof Rel.Select inner
                    && inner.groupBy() == null) {
                inner.where().forEach(test -> all.add(each.implying(test)));
            }
        }
        return all;
    }

    /** With no {@code GROUP BY}, an aggregate gives its one row whatever is left out below it. */
    private static boolean passesConditions(Rel.Select select) {
        return !select.isLimited()
                && select.results().stream().noneMatch(result -> result.has(Operator.WINDOW))
                && (select.groupBy() == null || !select.groupBy().isEmpty());
    }

    private static boolean fitsIn(Rel.Select select, Restriction outer) {
        Expr test = outer.test();
        return !outer.isOptional()
                && !outer.isImplied()
                && !test.hasSubquery()
                && select.ownInputs().containsAll(test.inputs());
    }

    private static List<Restriction> concat(List<Restriction> first, List<Restriction> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
