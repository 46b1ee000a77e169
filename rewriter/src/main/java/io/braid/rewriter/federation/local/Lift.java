package io.braid.rewriter.federation.local;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import java.util.ArrayList;
import java.util.List;

/**
 * A query in two steps, of which a source may run the first.
 *
 * @param rest reads the rows of {@code sent}, as the one subquery in its {@code FROM} clause
 */
record Lift(Rel sent, Rel.Select rest) {
    static Lift whole(Rel query) {
        Input rows = new Input(new Input.Derived(query));
        return new Lift(query, Rel.Select.of(rows.columns(), rows, List.of()));
    }

    /** For when the expressions above them must stay or be sorted: its first rows in order, and then only its grouping. */
    static List<Lift> partsOf(Rel.Select select) {
        Relation from = select.from();
        // A subquery above the fragment could not reach the columns inside it.
        boolean correlates = select.results().stream()
                .flatMap(Expr::parts)
                .anyMatch(
                        part -> part instanceof Expr.Subquery && !part.inputs().isEmpty());
        if (from == null || correlates) {
            return List.of();
        }
        boolean hasWindow = select.results().stream().anyMatch(result -> result.has(Operator.WINDOW));
        List<Expr> keys = select.groupBy() == null && select.distinct() && !hasWindow
                ? select.items().stream()
                        .filter(item -> !(item instanceof Expr.Constant))
                        .distinct()
                        .toList()
                : select.groupBy();
        List<Expr> columns = new ArrayList<>(keys == null ? List.of() : keys);
        select.results().stream()
                .flatMap(Expr::parts)
                .filter(part -> keys == null
                        ? part instanceof Expr.Ref ref && from.inputs().contains(ref.input())
                        : part.isAggregate())
                .distinct()
                .forEach(columns::add);
        List<Lift> lifts = new ArrayList<>();
        if (!columns.isEmpty() && select.isLimited() && !select.distinct() && !hasWindow) {
            lifts.add(firstRows(select, columns));
        }
        if (!columns.isEmpty() && keys != null) {
            lifts.add(groups(select, columns, keys));
        }
        return lifts;
    }

    private static Lift firstRows(Rel.Select select, List<Expr> columns) {
        Rel.Select sent = select.withItems(columns);
        Input rows = new Input(new Input.Derived(sent));
        Rel.Select above = reading(rows, columns, select);
        return new Lift(sent, Rel.Select.of(above.items(), rows, List.of()).sortedBy(above.orderBy()));
    }

    private static Lift groups(Rel.Select select, List<Expr> columns, List<Expr> keys) {
        Rel.Select sent = Rel.Select.of(columns, select.from(), select.where()).groupedBy(keys);
        Input rows = new Input(new Input.Derived(sent));
        Rel.Select above = reading(rows, columns, select);
        return new Lift(
                sent,
                new Rel.Select(
                        select.distinct(),
                        above.items(),
                        rows,
                        above.having(),
                        null,
                        List.of(),
                        above.orderBy(),
                        select.limit(),
                        select.offset()));
    }

    private static Rel.Select reading(Input rows, List<Expr> columns, Rel.Select select) {
        return select.map(result ->
                result.replace(part -> columns.contains(part) ? new Expr.Ref(rows, columns.indexOf(part)) : part));
    }
}
