package io.braid.rewriter.federation.write;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the columns that a query reads. A subquery's columns that nothing uses read none. */
final class UsedColumns {
    private final Function<Input, Rel> derivedQueries;
    private final Set<Expr.Ref> used = new HashSet<>();

    /** {@code derivedQueries} gives the query that stands for a subquery in {@code FROM}. */
    UsedColumns(Function<Input, Rel> derivedQueries) {
        this.derivedQueries = derivedQueries;
    }

    void add(Rel query) {
        add(query, index -> true);
    }

    void add(Expr expression) {
        expression.parts().forEach(part -> {
            if (part instanceof Expr.Ref ref) {
                used.add(ref);
            } else if (part instanceof Expr.Subquery subquery) {
                add(subquery.query());
            }
        });
    }

    IntPredicate of(Input derived) {
        return index -> used.contains(new Expr.Ref(derived, index));
    }

    /** The columns of a query that must be computed for those that are wanted. */
    static IntPredicate needed(Rel query, IntPredicate wanted) {
        // Without GROUP BY, it is an aggregate in the list that makes one row of many.
        boolean needsAll = query instanceof Rel.Select select
                ? select.distinct()
                        || (select.groupBy() != null && select.groupBy().isEmpty())
                : !((Rel.SetOperation) query).operator().equals("UNION ALL");
        return needsAll ? index -> true : wanted;
    }

    private void add(Rel query, IntPredicate wanted) {
        IntPredicate needed = needed(query, wanted);
        if (query instanceof Rel.SetOperation operation) {
            add(operation.left(), needed);
            add(operation.right(), needed);
            return;
        }
        Rel.Select select = (Rel.Select) query;
        IntStream.range(0, select.items().size())
                .filter(needed)
                .forEach(i -> add(select.items().get(i)));
        Stream.of(select.where(), select.groupBy() == null ? List.<Expr>of() : select.groupBy(), select.having())
                .flatMap(List::stream)
                .forEach(this::add);
        select.orderBy().forEach(sort -> add(sort.key()));
        add(select.from());
    }

    private void add(@Nullable Relation from) {
        if (from instanceof Relation.Join join) {
            join.on().forEach(this::add);
            add(join.right());
            add(join.left());
        } else if (from instanceof Input input && input.body() instanceof Input.Derived) {
            add(derivedQueries.apply(input), of(input));
        }
    }
}
