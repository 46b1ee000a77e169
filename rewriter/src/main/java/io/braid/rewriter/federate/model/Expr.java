package io.braid.rewriter.federate.model;

import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A typed expression. */
public sealed interface Expr {
    Type type();

    record Ref(Input input, int index) implements Expr {
        @Override
        public Type type() {
            return input.types().get(index);
        }
    }

    /** Its value is null, or a Boolean, Long, BigDecimal, Double, String or {@code java.time} value; binary is hex text. */
    record Constant(Type type, @Nullable Object value) implements Expr {}

    /** {@code name} is the operator or function, for messages. */
    record Call(String name, Type type, Role role, Form form, List<Expr> arguments) implements Expr {}

    /** A query in parentheses; as a value, its one column. */
    record Subquery(Rel query) implements Expr {
        @Override
        public Type type() {
            return query.types().get(0);
        }
    }

    /** What planning needs to know of an operation. */
    enum Role {
        PLAIN,
        AND,
        OR,
        EQUAL,
        /** The first argument is at most, or less than, the second. */
        ORDERED,
        /** The first argument is in the second, a subquery. */
        IN_QUERY,
        /** A cast that keeps the value. */
        WIDEN,
        /** Written for one warehouse, which is sent it as it is. */
        NATIVE,
        AGGREGATE,
        WINDOW
    }

    static Expr call(String name, Type type, Form form, Expr... arguments) {
        return new Call(name, type, Role.PLAIN, form, List.of(arguments));
    }

    /** Joins conditions by {@link Role#AND} or {@link Role#OR}. */
    static Expr junction(Role role, List<Expr> operands) {
        List<Expr> flat = operands.stream()
                .flatMap(operand -> operand.operands(role).stream())
                .toList();
        return flat.size() == 1
                ? flat.get(0)
                : new Call(
                        role.name(),
                        Type.BOOLEAN,
                        role,
                        Form.everywhere("(" + Form.arguments(0, flat.size(), " " + role + " ") + ")"),
                        flat);
    }

    default boolean is(Role role) {
        return this instanceof Call call && call.role == role;
    }

    /** The operands, if it is such a junction; or else just itself. */
    default List<Expr> operands(Role role) {
        return is(role) ? arguments() : List.of(this);
    }

    default List<Expr> arguments() {
        return List.of();
    }

    default Expr unwidened() {
        return is(Role.WIDEN) ? arguments().get(0).unwidened() : this;
    }

    /** Itself and all within it, but not within its subqueries. */
    default Stream<Expr> parts() {
        return Stream.concat(Stream.of(this), arguments().stream().flatMap(Expr::parts));
    }

    default boolean has(Role role) {
        return parts().anyMatch(part -> part.is(role));
    }

    /** The inputs outside it that it reads, in its subqueries too. */
    default Set<Input> inputs() {
        return parts().flatMap(part -> part instanceof Ref ref
                        ? Stream.of(ref.input)
                        : part instanceof Subquery subquery ? subquery.query.outerInputs().stream() : Stream.empty())
                .collect(Collectors.toSet());
    }

    /** Replaces each outermost part for which the function gives something else. */
    default Expr replace(UnaryOperator<Expr> replacement) {
        Expr replaced = replacement.apply(this);
        return replaced.equals(this) && this instanceof Call call
                ? new Call(
                        call.name,
                        call.type,
                        call.role,
                        call.form,
                        call.arguments.stream()
                                .map(argument -> argument.replace(replacement))
                                .toList())
                : replaced;
    }
}
