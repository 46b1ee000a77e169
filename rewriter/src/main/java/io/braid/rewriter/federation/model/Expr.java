package io.braid.rewriter.federation.model;

import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A typed expression. */
public sealed interface Expr {
    /** The detail of a {@code min} that is wanted only as one of its group's values, and is only selected. */
    String ANY_VALUE = "ALL ";

    Type type();

    record Ref(Input input, int index) implements Expr {
        /** The table's column that it is, through any subqueries that only pass it on; or null if it is computed. */
        public @Nullable Ref stored() {
            if (input.body() instanceof Input.Derived derived) {
                return derived.query() instanceof Rel.Select select
                                && select.items().get(index) instanceof Ref inner
                        ? inner.stored()
                        : null;
            }
            return this;
        }

        /** Null unless its input is a table. */
        public Catalog.@Nullable StoredColumn column() {
            return input.body() instanceof Input.Table table ? table.columns().get(index) : null;
        }

        @Override
        public Type type() {
            return input.types().get(index);
        }
    }

    /** Its value is null, or a Boolean, Long, BigDecimal, Double, String or {@code java.time} value; binary is hex text. */
    record Constant(Type type, @Nullable Object value) implements Expr {}

    /**
     * An operation.
     *
     * @param name the operator or function as the user knows it
     * @param detail what else its {@link Operator} needs. It is our own text; the user's values are always arguments
     */
    record Call(Operator operator, String name, String detail, Type type, List<Expr> arguments) implements Expr {
        public Type typeOf(int argument) {
            return arguments.get(argument).type();
        }

        public boolean mayDivideByZero() {
            return operator == Operator.ARITHMETIC
                    && name.matches("[/%]")
                    && !(arguments.get(1) instanceof Constant divisor
                            && divisor.value instanceof Long whole
                            && whole != 0);
        }
    }

    /** A query in parentheses; as a value, its one column. */
    record Subquery(Rel query) implements Expr {
        @Override
        public Type type() {
            return query.types().get(0);
        }
    }

    static Expr call(Operator operator, String name, Type type, Expr... arguments) {
        return new Call(operator, name, "", type, List.of(arguments));
    }

    static Expr countOfRows() {
        return call(Operator.AGGREGATE, "count", Type.BIGINT);
    }

    static Expr equal(Expr left, Expr right) {
        return call(Operator.EQUAL, "=", Type.BOOLEAN, left, right);
    }

    /** A test that a value is one of some others, of its own type. */
    static Expr isIn(Expr value, List<? extends Expr> list) {
        return new Call(
                Operator.IN_LIST,
                "IN",
                "",
                Type.BOOLEAN,
                Stream.concat(Stream.of(value), list.stream()).toList());
    }

    /** A piece of SQL for one source, as it stands. */
    static Expr verbatim(String text) {
        return new Call(Operator.VERBATIM, "SQL as typed", text, Type.UNKNOWN, List.of());
    }

    /** Such pieces in a row, with stored columns and constants between them. */
    static Expr verbatim(Type type, List<Expr> pieces) {
        return new Call(Operator.VERBATIM, "SQL as typed", "", type, pieces);
    }

    /** Joins conditions by {@link Operator#AND} or {@link Operator#OR}. */
    static Expr junction(Operator operator, List<Expr> operands) {
        List<Expr> flat = operands.stream()
                .flatMap(operand -> operand.operands(operator).stream())
                .toList();
        return flat.size() == 1 ? flat.get(0) : new Call(operator, operator.name(), "", Type.BOOLEAN, flat);
    }

    default boolean is(Operator operator) {
        return this instanceof Call call && call.operator == operator;
    }

    default boolean isAggregate() {
        return is(Operator.AGGREGATE) || is(Operator.ORDERED_AGGREGATE);
    }

    /** The operands, if it is such a junction; or else just itself. */
    default List<Expr> operands(Operator operator) {
        return is(operator) ? arguments() : List.of(this);
    }

    default List<Expr> arguments() {
        return List.of();
    }

    default Expr unwidened() {
        return is(Operator.WIDEN) ? arguments().get(0).unwidened() : this;
    }

    /** Itself and all within it, but not within its subqueries. */
    default Stream<Expr> parts() {
        return Stream.concat(Stream.of(this), arguments().stream().flatMap(Expr::parts));
    }

    default boolean has(Operator operator) {
        return parts().anyMatch(part -> part.is(operator));
    }

    default boolean hasAggregate() {
        return parts().anyMatch(Expr::isAggregate);
    }

    default boolean hasSubquery() {
        return parts().anyMatch(Subquery.class::isInstance);
    }

    /** The inputs outside it that it reads, in its subqueries too. */
    default Set<Input> inputs() {
        return parts().flatMap(part -> {
                    if (part instanceof Ref ref) {
                        return Stream.of(ref.input);
                    }
                    return part instanceof Subquery subquery ? subquery.query.outerInputs().stream() : Stream.empty();
                })
                .collect(Collectors.toSet());
    }

    /** Replaces each outermost part for which the function gives something else. */
    default Expr replace(UnaryOperator<Expr> replacement) {
        Expr replaced = replacement.apply(this);
        return replaced.equals(this) && this instanceof Call call
                ? new Call(
                        call.operator,
                        call.name,
                        call.detail,
                        call.type,
                        call.arguments.stream()
                                .map(argument -> argument.replace(replacement))
                                .toList())
                : replaced;
    }
}
