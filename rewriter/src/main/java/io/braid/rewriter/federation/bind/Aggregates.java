package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Templates;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The aggregate and window functions. */
final class Aggregates {
    static final Set<String> NAMES =
            Set.of("count", "sum", "avg", "min", "max", "bool_and", "bool_or", "every", "string_agg");

    private final Casts casts;
    private final Scalars scalars;

    /**
     * What is written with a call, other than its arguments.
     *
     * @param order the {@code ORDER BY} among its arguments
     * @param over null if it is not a window function
     */
    record Options(
            boolean distinct,
            @Nullable Expr filter,
            Clause order,
            @Nullable Clause over) {}

    /** A piece of a call's form, with {@code {}} for each of its arguments. */
    record Clause(String form, List<Expr> arguments) {
        static final Clause NONE = new Clause("", List.of());
    }

    Aggregates(Casts casts, Scalars scalars) {
        this.casts = casts;
        this.scalars = scalars;
    }

    static void requireOrder(String name, Type type) throws SQLException {
        Comparisons.requireEquality(type);
        if (type.is(Kind.ENUM)) {
            throw Errors.unsupported(name + " of an enum");
        }
    }

    /** {@code count(*)} has no arguments. */
    Expr call(String name, List<Expr> given, Options options) throws SQLException {
        if (!NAMES.contains(name)) {
            return ranking(name, given, options);
        }
        if (given.size() != (name.equals("string_agg") ? 2 : 1) && !(name.equals("count") && given.isEmpty())) {
            throw Errors.unsupported(name + " with " + given.size() + " arguments");
        }
        if (given.isEmpty() && options.filter == null) {
            return build(name, Type.BIGINT, List.of(), options);
        }
        Expr value = given.isEmpty() ? Constants.of(1) : casts.resolve(given.get(0), Type.TEXT);
        // All of these pass over NULL, so a filter needs no syntax that a source might lack.
        value = options.filter == null
                ? value
                : scalars.caseWhen(List.of(options.filter), List.of(value, new Expr.Constant(Type.UNKNOWN, null)));
        Type type = value.type();
        if (options.distinct) {
            Comparisons.requireEquality(type);
        }
        return switch (name) {
            case "count" -> build(name, Type.BIGINT, List.of(value), options);
            case "sum" -> sum(value, options);
            case "avg" ->
                type.isFloat()
                        ? build(name, Type.DOUBLE, List.of(casts.widen(value, Type.DOUBLE)), options)
                        : Arithmetic.quotient(
                                sum(value, options), build("count", Type.BIGINT, List.of(value), options));
            case "min", "max" -> {
                requireOrder(name, type);
                yield build(name, type, List.of(value), options);
            }
            case "string_agg" ->
                build(name, Type.TEXT, List.of(casts.text(name, value), casts.text(name, given.get(1))), options);
            default ->
                build(
                        name.equals("bool_or") ? name : "bool_and",
                        Type.BOOLEAN,
                        List.of(casts.condition(value)),
                        options);
        };
    }

    private Expr sum(Expr value, Options options) throws SQLException {
        Type from = value.type();
        if (!from.isNumber()) {
            throw Errors.mismatch("sum", from, Type.DOUBLE);
        }
        return build("sum", typeOfSum(from), List.of(value), options);
    }

    private static Type typeOfSum(Type from) {
        if (from.isFloat()) {
            return from;
        }
        if (from.is(Kind.SMALLINT) || from.is(Kind.INTEGER)) {
            return Type.BIGINT;
        }
        Type exact = Type.numeric(Type.MAX_DIGITS, from.scale());
        return from.floats() ? exact.floating() : exact;
    }

    private Expr ranking(String name, List<Expr> given, Options options) throws SQLException {
        if (options.over == null || options.distinct || options.filter != null) {
            throw Errors.unsupported("the aggregate " + name);
        }
        List<Expr> arguments = new ArrayList<>(given);
        Type type = switch (name + "/" + given.size()) {
            case "row_number/0", "rank/0", "dense_rank/0" -> Type.BIGINT;
            case "percent_rank/0", "cume_dist/0" -> Type.DOUBLE;
            case "ntile/1" -> Type.INTEGER;
            case "first_value/1", "last_value/1", "lag/1", "lag/2", "lead/1", "lead/2" ->
                given.get(0).type();
            case "lag/3", "lead/3" -> {
                List<Expr> unified = casts.unify(name, List.of(given.get(0), given.get(2)));
                arguments = List.of(unified.get(0), given.get(1), unified.get(1));
                yield unified.get(0).type();
            }
            default -> throw Errors.unsupported("the window function " + name + " with " + given.size() + " arguments");
        };
        return build(name, type, arguments, options);
    }

    private static Expr build(String name, Type type, List<Expr> values, Options options) {
        String distinct = options.distinct ? "DISTINCT " : "";
        if (options.over == null && options.order.equals(Clause.NONE)) {
            return new Expr.Call(Operator.AGGREGATE, name, distinct, type, values);
        }
        List<Expr> arguments = new ArrayList<>(values);
        String list = values.isEmpty() && name.equals("count") ? "*" : Templates.arguments(0, values.size(), ", ");
        String whole = name + "(" + distinct + list + number(options.order, arguments) + ")"
                + (options.over == null ? "" : " OVER (" + number(options.over, arguments) + ")");
        return new Expr.Call(
                options.over == null ? Operator.ORDERED_AGGREGATE : Operator.WINDOW, name, whole, type, arguments);
    }

    private static String number(Clause clause, List<Expr> arguments) {
        String form = clause.form;
        for (Expr argument : clause.arguments) {
            form = form.replaceFirst("\\{}", "{" + arguments.size() + "}");
            arguments.add(argument);
        }
        return form;
    }
}
