package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.bind.Constants;
import io.braid.rewriter.federation.bind.Exactness;
import io.braid.rewriter.federation.bind.Names;
import io.braid.rewriter.federation.bind.PartBinder;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.HostSyntax;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Term;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate in two steps: {@code parts} are computed for each group where the rows are, and the server then combines those.
 *
 * @param parts aggregates, and any values by which the groups must also be told apart
 * @param finish the server's SQL, from the names of the parts
 */
record PartialAggregate(Term.Call call, List<Expr> parts, Function<List<String>, String> finish) {
    private static final Pattern POWER_OF_TEN = Pattern.compile("1(0{1,4})\\.0*");

    /** Declines for a function that has no such steps. */
    static void requireDivisible(Term.Call call, Planning planning) throws Declined {
        Declined.unless(call.name().qualifier() == null, call.span() + " is named with its schema");
        Declined.unless(
                !call.function().equals("avg")
                        || !planning.meaning.roundsQuotients()
                        || planning.scopes.tree().isOnlyShown(call),
                call.span() + " would lose digits that are computed with");
        Declined.unless(
                call.function().matches("count|sum|avg|min|max")
                        && !call.isDistinct()
                        && call.orderBy().isEmpty(),
                call.span() + " needs all the rows");
    }

    static PartialAggregate of(Term.Call call, Names names, Planning planning, Exactness exactness)
            throws SQLException, Declined {
        if (call.function().matches("percentile_(cont|disc)") && call.name().qualifier() == null) {
            return ofRepeats(call, names, planning, exactness);
        }
        requireDivisible(call, planning);
        Optional<PartialAggregate> ofQuotients = ofQuotients(call, names, planning, exactness);
        PartialAggregate partial =
                ofQuotients.isPresent() ? ofQuotients.get() : ofValues(call, names, planning, exactness);
        // Its result would have lost the column's collation or labels.
        Declined.unless(
                partial.parts.stream().noneMatch(part -> part.type().isCollated()), call.span() + " is of a text");
        return partial;
    }

    /** A percentile needs each value only once, with how often it comes. That pays if there are few. */
    private static PartialAggregate ofRepeats(Term.Call call, Names names, Planning planning, Exactness exactness)
            throws SQLException, Declined {
        String needsRows = call.span() + " needs all the rows";
        Declined.unless(
                call.arguments().size() == 1
                        && call.arguments().get(0).spelling().matches("0?\\.\\d+|0|1(\\.0*)?")
                        && call.filter() == null
                        && call.orderBy().size() == 1
                        && call.orderBy().get(0).direction().isEmpty()
                        && planning.meaning.keepsBuiltIns(call.span()),
                needsRows);
        BinaryOperator<String> finish = planning.host
                .syntax()
                .percentile(call.function(), call.arguments().get(0).spelling())
                .orElseThrow(() -> new Declined(needsRows));
        Expr value = PartBinder.attempt(
                () -> planning.binder.value(call.orderBy().get(0).key(), names));
        Expr.Ref stored = value instanceof Expr.Ref ref ? ref.stored() : null;
        if (stored == null || !value.type().isExact() || value.type().floats()) {
            throw new Declined(needsRows);
        }
        planning.requireExact(value, exactness);
        Input.Table table = (Input.Table) stored.input().body();
        GroupKeys.requireFewGroups(
                Rel.Select.of(List.of(stored), stored.input(), List.of()).groupedBy(List.of(stored)),
                table.catalog(),
                planning.pushdown.wholeRows(table),
                planning);
        return new PartialAggregate(
                call, List.of(value, Expr.countOfRows()), parts -> finish.apply(parts.get(0), parts.get(1)));
    }

    /** {@code sum(ms / 1000.0)} loses no digit, so the division can wait. Where each quotient has its own scale, the smallest has the longest. */
    private static Optional<PartialAggregate> ofQuotients(
            Term.Call call, Names names, Planning planning, Exactness exactness) throws SQLException, Declined {
        List<Term> sides = call.function().equals("sum") && call.arguments().size() == 1
                ? call.arguments().get(0).sidesOf("/")
                : List.of();
        Matcher divisor =
                POWER_OF_TEN.matcher(sides.isEmpty() ? "" : sides.get(1).spelling());
        if (!divisor.matches() || !planning.host.dividesExactly(divisor.group(1).length())) {
            return Optional.empty();
        }
        Term.Call dividends = new Term.Call(
                call.span(), call.name(), call.keywords(), sides.subList(0, 1), List.of(), false, call.filter(), null);
        Expr sum = PartBinder.attempt(() -> planning.binder.aggregate("sum", dividends, names));
        Expr value = sum.arguments().get(0);
        if (!value.type().is(Type.Kind.INTEGER) && !value.type().is(Type.Kind.SMALLINT)) {
            return Optional.empty();
        }
        planning.requireExact(sum, exactness);
        if (!planning.meaning.keepsScales()) {
            return Optional.of(new PartialAggregate(
                    call, List.of(sum), parts -> "(sum(" + parts.get(0) + ") / " + divisor.group() + ")"));
        }
        Expr size =
                Expr.call(Operator.FUNCTION, "abs", Type.BIGINT, Expr.call(Operator.WIDEN, "int8", Type.BIGINT, value));
        String factor = BigDecimal.ONE.movePointLeft(divisor.group(1).length()).toPlainString();
        return Optional.of(new PartialAggregate(
                call,
                List.of(sum, Expr.call(Operator.AGGREGATE, "min", Type.BIGINT, size)),
                parts -> "(sum(" + parts.get(0) + ") * " + factor + " + 0 * (min(" + parts.get(1) + ") / "
                        + divisor.group() + "))"));
    }

    private static PartialAggregate ofValues(Term.Call call, Names names, Planning planning, Exactness exactness)
            throws SQLException, Declined {
        String name = call.function();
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
