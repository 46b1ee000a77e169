package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.bind.Constants;
import io.braid.rewriter.federation.bind.Exactness;
import io.braid.rewriter.federation.bind.Names;
import io.braid.rewriter.federation.bind.PartBinder;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.HostSyntax;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Term;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate in two steps: {@code parts} are computed for each group where the rows are, and the server then combines those.
 *
 * @param finish the server's SQL, from the names of the parts
 */
record PartialAggregate(Term.Call call, List<Expr> parts, Function<List<String>, String> finish) {
    /** Declines for a function that has no such steps.  */
    static PartialAggregate of(Term.Call call, Names names, Planning planning, Exactness exactness)
            throws SQLException, Declined {
        String name = call.function();
        Declined.unless(
                name.matches("count|sum|avg|min|max")
                        && !call.isDistinct()
                        && call.orderBy().isEmpty(),
                call.span() + " needs all the rows");
        HostSyntax syntax = planning.host.syntax();
        return PartBinder.attempt(() -> {
            Expr first = planning.binder.aggregate(name.equals("avg") ? "sum" : name, call, names);
            if (!name.equals("sum") && !name.equals("avg")) {
                exactness.require(first);
                return new PartialAggregate(
                        call,
                        List.of(first),
                        parts -> name.equals("count") ? syntax.count(parts.get(0)) : name + "(" + parts.get(0) + ")");
            }
            List<Expr> parts = new ArrayList<>(List.of(first));
            Expr scale = planning.meaning.keepsScales()
                    ? greatestScale(first.arguments().get(0), exactness)
                    : null;
            if (scale == null) {
                exactness.require(first);
            } else {
                parts.add(scale);
            }
            if (name.equals("avg")) {
                parts.add(planning.binder.aggregate("count", call, names));
            }
            return new PartialAggregate(call, parts, columns -> {
                String sum =
                        name.equals("avg") ? "sum(" + columns.get(0) + ")" : syntax.sum(columns.get(0), first.type());
                String scaled = scale == null ? sum : "round(" + sum + ", max(" + columns.get(1) + "))";
                return name.equals("avg") ? "(" + scaled + " / sum(" + columns.get(columns.size() - 1) + "))" : scaled;
            });
        });
    }

    /**
     * A sum has the greatest scale among its terms, so that of {@code CASE WHEN paid THEN price ELSE 0 END} may be {@code 0} or
     * {@code 0.00}. This finds which; it is null if the terms all have one scale.
     */
    private static @Nullable Expr greatestScale(Expr term, Exactness exactness) throws SQLException {
        List<Expr> arguments = term.arguments();
        if (!(term.is(Operator.CASE) || term.is(Operator.COALESCE))
                || term.type().floats()
                || arguments.stream().noneMatch(Exactness::rescales)) {
            return null;
        }
        int choices = term.is(Operator.CASE) ? arguments.size() / 2 + 1 : arguments.size();
        List<Expr> scales = new ArrayList<>();
        for (Expr choice : arguments.subList(0, choices)) {
            Expr value = choice.unwidened();
            if (value instanceof Expr.Constant constant) {
                scales.add(
                        constant.value() instanceof BigDecimal number
                                ? Constants.of(number.scale())
                                : new Expr.Constant(Type.INTEGER, null));
            } else {
                exactness.require(value);
                scales.add(Expr.call(
                        Operator.CASE,
                        "CASE",
                        Type.INTEGER,
                        new Expr.Constant(Type.INTEGER, null),
                        Constants.of(value.type().scale()),
                        Expr.call(Operator.IS_NULL, "IS NULL", Type.BOOLEAN, value)));
            }
        }
        for (Expr condition : arguments.subList(choices, arguments.size())) {
            exactness.require(condition);
            scales.add(condition);
        }
        Expr.Call choice = (Expr.Call) term;
        return Expr.call(
                Operator.AGGREGATE,
                "max",
                Type.INTEGER,
                new Expr.Call(choice.operator(), choice.name(), "", Type.INTEGER, scales));
    }
}
