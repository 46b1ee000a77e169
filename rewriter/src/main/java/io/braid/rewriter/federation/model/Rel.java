package io.braid.rewriter.federation.model;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query. */
public sealed interface Rel {
    List<Type> types();

    /** A key of an {@code ORDER BY}. */
    record Sort(Expr key, boolean descending, boolean nullsFirst) {
        public String direction() {
            return descending ? " DESC" : "";
        }
    }

    /** {@code groupBy} is null if it does not aggregate; {@code limit} is negative if there is none. */
    record Select(
            boolean distinct,
            List<Expr> items,
            @Nullable Relation from,
            List<Expr> where,
            @Nullable List<Expr> groupBy,
            List<Expr> having,
            List<Sort> orderBy,
            long limit,
            long offset)
            implements Rel {
        public static Select of(List<Expr> items, @Nullable Relation from, List<Expr> where) {
            return new Select(false, items, from, where, null, List.of(), List.of(), -1, 0);
        }

        @Override
        public List<Type> types() {
            return items.stream().map(Expr::type).toList();
        }

        public boolean isLimited() {
            return limit >= 0 || offset > 0;
        }

        /** Those that are computed after any grouping. */
        public List<Expr> results() {
            return Stream.of(items, having, orderBy.stream().map(Sort::key).toList())
                    .flatMap(List::stream)
                    .toList();
        }

        public Select sortedBy(List<Sort> order) {
            return new Select(distinct, items, from, where, groupBy, having, order, limit, offset);
        }

        public Select groupedBy(Collection<Expr> keys) {
            return new Select(distinct, items, from, where, List.copyOf(keys), having, orderBy, limit, offset);
        }

        public Select limitedTo(long rows) {
            return new Select(distinct, items, from, where, groupBy, having, orderBy, rows, offset);
        }

        public Select withItems(List<Expr> others) {
            return new Select(distinct, others, from, where, groupBy, having, orderBy, limit, offset);
        }

        public Select withFrom(@Nullable Relation source, List<Expr> conditions) {
            return new Select(distinct, items, source, conditions, groupBy, having, orderBy, limit, offset);
        }

        /** Applies a function to each expression other than those of {@code FROM} and {@code WHERE}. */
        public Select map(UnaryOperator<Expr> function) {
            return new Select(
                    distinct,
                    items.stream().map(function).toList(),
                    from,
                    where,
                    groupBy == null ? null : groupBy.stream().map(function).toList(),
                    having.stream().map(function).toList(),
                    orderBy.stream()
                            .map(sort -> new Sort(function.apply(sort.key), sort.descending, sort.nullsFirst))
                            .toList(),
                    limit,
                    offset);
        }

        public Stream<Expr> expressions() {
            return Stream.of(
                            results(),
                            where,
                            groupBy == null ? List.<Expr>of() : groupBy,
                            from == null ? List.<Expr>of() : from.conditions())
                    .flatMap(List::stream);
        }

        public List<Input> ownInputs() {
            return from == null ? List.of() : from.inputs();
        }
    }

    /** {@code operator} is as SQL writes it, such as {@code UNION ALL}. Both sides have the same types. */
    record SetOperation(String operator, Rel left, Rel right) implements Rel {
        @Override
        public List<Type> types() {
            return left.types();
        }
    }

    /** The inputs of the queries around it that it reads. */
    default Set<Input> outerInputs() {
        Set<Input> found = new HashSet<>();
        if (this instanceof Select select) {
            select.expressions().forEach(expression -> found.addAll(expression.inputs()));
            select.ownInputs()
                    .forEach(input -> found.addAll(
                            input.body() instanceof Input.Derived derived
                                    ? derived.query().outerInputs()
                                    : Set.of()));
            select.ownInputs().forEach(found::remove);
        } else if (this instanceof SetOperation operation) {
            found.addAll(operation.left.outerInputs());
            found.addAll(operation.right.outerInputs());
        }
        return found;
    }

    /** Whether its text shows that it has no rows, as in the probes by which tools learn a query's columns. */
    default boolean givesNoRows() {
        return this instanceof Select select
                && (select.limit == 0
                        || (select.groupBy == null && select.where.stream().anyMatch(Rel::isFalse)));
    }

    private static boolean isFalse(Expr condition) {
        if (condition instanceof Expr.Constant constant) {
            return !Boolean.TRUE.equals(constant.value());
        }
        List<Expr> operands = condition.arguments();
        return condition.is(Operator.EQUAL)
                && operands.stream()
                        .allMatch(operand ->
                                operand instanceof Expr.Constant constant && constant.value() instanceof Long)
                && !operands.get(0).equals(operands.get(1));
    }

    /** Every table that it reads, at any depth. */
    default Stream<Input.Table> tables() {
        if (this instanceof SetOperation operation) {
            return Stream.concat(operation.left.tables(), operation.right.tables());
        }
        Select select = (Select) this;
        return Stream.concat(
                select.ownInputs().stream().flatMap(input -> {
                    if (input.body() instanceof Input.Table table) {
                        return Stream.of(table);
                    }
                    return input.body() instanceof Input.Derived derived
                            ? derived.query().tables()
                            : Stream.empty();
                }),
                select.expressions()
                        .flatMap(Expr::parts)
                        .flatMap(part -> part instanceof Expr.Subquery subquery
                                ? subquery.query().tables()
                                : Stream.empty()));
    }
}
