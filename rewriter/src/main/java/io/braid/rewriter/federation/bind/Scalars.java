package io.braid.rewriter.federation.bind;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Expr.Constant;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The scalar functions. Each is here because a test shows that its forms agree with PostgreSQL. */
final class Scalars {
    private static final Set<String> FIELDS = Set.of(
            "year", "quarter", "month", "week", "day", "hour", "minute", "second", "dow", "doy", "isodow", "epoch");
    private static final Set<String> TRUNCATIONS =
            Set.of("year", "quarter", "month", "week", "day", "hour", "minute", "second");

    private final Casts casts;
    private final Comparisons comparisons;
    private final Arithmetic arithmetic;

    Scalars(Casts casts, Comparisons comparisons, Arithmetic arithmetic) {
        this.casts = casts;
        this.comparisons = comparisons;
        this.arithmetic = arithmetic;
    }

    Expr call(String name, List<Expr> arguments) throws SQLException {
        int count = arguments.size();
        boolean takesAnyNumber =
                count > 0 && Set.of("coalesce", "greatest", "least", "concat").contains(name);
        return switch (takesAnyNumber ? name : name + "/" + count) {
            case "ifnull/2" -> choice("coalesce", arguments);
            case "coalesce", "greatest", "least" -> choice(name, arguments);
            case "nullif/2" ->
                caseWhen(
                        List.of(comparisons.compare("=", arguments.get(0), arguments.get(1))),
                        List.of(new Constant(Type.UNKNOWN, null), arguments.get(0)));
            case "mod/2" -> arithmetic.apply("%", arguments.get(0), arguments.get(1));
            case "abs/1" ->
                Expr.call(
                        Operator.FUNCTION, name, number(name, arguments.get(0)).type(), number(name, arguments.get(0)));
            case "round/1", "round/2", "trunc/1", "trunc/2", "floor/1", "ceil/1", "ceiling/1" ->
                rounding(name, arguments);
            case "sqrt/1", "ln/1" -> onFloat(name, arguments.get(0));
            case "length/1", "char_length/1", "character_length/1" -> onText("length", Type.INTEGER, arguments);
            case "lower/1", "upper/1", "ltrim/2", "rtrim/2", "replace/3" -> onText(name, Type.TEXT, arguments);
            case "trim/1", "btrim/1", "ltrim/1", "rtrim/1" ->
                call(name, List.of(arguments.get(0), Constants.text(" ")));
            case "trim/2", "btrim/2" -> onText("btrim", Type.TEXT, arguments);
            case "strpos/2" -> onText(name, Type.INTEGER, arguments);
            case "starts_with/2" -> onText(name, Type.BOOLEAN, arguments);
            case "left/2", "right/2" ->
                Expr.call(
                        Operator.FUNCTION,
                        name,
                        Type.TEXT,
                        casts.text(name, arguments.get(0)),
                        casts.integer(name, arguments.get(1)));
            case "substr/2", "substr/3", "substring/2", "substring/3" -> substring(arguments);
            case "concat" -> concat(name, arguments, false);
            case "date_part/2" -> casts.widen(extract(word(arguments.get(0)), arguments.get(1)), Type.DOUBLE);
            case "year/1", "quarter/1", "month/1", "day/1" ->
                Expr.call(Operator.CONVERT, name, Type.INTEGER, extract(name, arguments.get(0)));
            case "date_trunc/2" -> truncate(word(arguments.get(0)), arguments.get(1));
            default ->
                throw Errors.unsupported(
                        "the function " + name + " with " + count + (count == 1 ? " argument" : " arguments"));
        };
    }

    /** {@code results} has one more than {@code conditions}: the {@code ELSE}. */
    Expr caseWhen(List<Expr> conditions, List<Expr> results) throws SQLException {
        // PostgreSQL looks at the ELSE first.
        List<Expr> elseFirst = new ArrayList<>(results);
        Collections.rotate(elseFirst, 1);
        List<Expr> arguments = new ArrayList<>(casts.alternatives("CASE", elseFirst));
        Collections.rotate(arguments, -1);
        for (Expr condition : conditions) {
            arguments.add(casts.condition(condition));
        }
        return new Expr.Call(Operator.CASE, "CASE", "", arguments.get(0).type(), arguments);
    }

    /** {@code ||} gives NULL if an operand is NULL, and {@code concat} leaves that one out. */
    Expr concat(String name, List<Expr> operands, boolean strict) throws SQLException {
        List<Expr> texts = new ArrayList<>();
        for (Expr operand : operands) {
            Type type = operand.type();
            if (type.is(Kind.OPAQUE) || (!strict && (type.is(Kind.CHAR) || type.is(Kind.BOOLEAN)))) {
                throw Errors.unsupported(name + " of " + type);
            }
            texts.add(casts.toText(operand, Kind.TEXT, 0));
        }
        return new Expr.Call(strict ? Operator.CONCAT_STRICT : Operator.CONCAT, name, "", Type.TEXT, texts);
    }

    Expr extract(String field, Expr operand) throws SQLException {
        Type from = operand.type();
        boolean ofTime = Set.of("hour", "minute", "second").contains(field);
        if (!(from.isTime() || (from.is(Kind.TIME) && ofTime)) || (from.is(Kind.DATE) && ofTime)) {
            throw Errors.unsupported("the " + field + " of " + from);
        }
        if (!FIELDS.contains(field)) {
            throw Errors.unsupported("the field " + field);
        }
        Type type = field.equals("second") || (field.equals("epoch") && !from.is(Kind.DATE))
                ? Type.numeric(20, 6)
                : Type.numeric(15, 0);
        return new Expr.Call(Operator.EXTRACT, "extract", field, type, List.of(operand));
    }

    private Expr truncate(String unit, Expr operand) throws SQLException {
        if (!TRUNCATIONS.contains(unit) || !operand.type().isTime()) {
            throw Errors.unsupported("date_trunc of " + operand.type() + " to " + unit);
        }
        Expr time = operand.type().is(Kind.DATE) ? casts.widen(operand, Type.TIMESTAMPTZ) : operand;
        return new Expr.Call(Operator.DATE_TRUNC, "date_trunc", unit, time.type(), List.of(time));
    }

    private Expr choice(String name, List<Expr> operands) throws SQLException {
        List<Expr> arguments = casts.alternatives(name, operands);
        Type type = arguments.get(0).type();
        boolean compares = !name.equals("coalesce");
        if (compares) {
            Aggregates.requireOrder(name, type);
        }
        return new Expr.Call(compares ? Operator.EXTREME : Operator.COALESCE, name, "", type, arguments);
    }

    private Expr rounding(String name, List<Expr> arguments) throws SQLException {
        Expr value = number(name, arguments.get(0));
        if (arguments.size() == 1 && !value.type().is(Kind.NUMERIC)) {
            return Expr.call(Operator.ROUND, name, Type.DOUBLE, casts.widen(value, Type.DOUBLE));
        }
        long places = arguments.size() == 1 ? 0 : places(casts.integer(name, arguments.get(1)));
        if (places < 0 || places > Type.QUOTIENT_SCALE || value.type().isFloat()) {
            throw Errors.unsupported(name + " of " + value.type() + " to that many places");
        }
        Expr decimal = arithmetic.asDecimal(value);
        Type from = decimal.type();
        Type type = Type.numeric(from.precision() - from.scale() + 1 + (int) places, (int) places);
        return new Expr.Call(Operator.ROUND, name, String.valueOf(places), type, List.of(decimal));
    }

    private Expr onFloat(String name, Expr operand) throws SQLException {
        Expr value = number(name, operand);
        if (value.type().is(Kind.NUMERIC)) {
            throw Errors.unsupported(name + " of a numeric (cast it to float8)");
        }
        return Expr.call(Operator.FUNCTION, name, Type.DOUBLE, casts.widen(value, Type.DOUBLE));
    }

    private Expr substring(List<Expr> arguments) throws SQLException {
        List<Expr> resolved = new ArrayList<>(List.of(casts.text("substring", arguments.get(0))));
        boolean plain = true;
        for (Expr argument : arguments.subList(1, arguments.size())) {
            if (argument.type().is(Kind.UNKNOWN) && argument instanceof Constant constant && constant.value() != null) {
                throw Errors.unsupported("substring with a pattern");
            }
            resolved.add(casts.integer("substring", argument));
            plain &= argument instanceof Constant constant
                    && constant.value() instanceof Long number
                    && number >= 1
                    && number == number.intValue();
        }
        int length = plain && resolved.size() == 3
                ? ((Long) requireNonNull(((Constant) resolved.get(2)).value())).intValue()
                : 0;
        return new Expr.Call(
                plain ? Operator.SUBSTRING : Operator.SUBSTRING_COMPUTED,
                "substring",
                "",
                Type.of(Kind.TEXT, length),
                resolved);
    }

    private Expr onText(String name, Type type, List<Expr> arguments) throws SQLException {
        List<Expr> texts = new ArrayList<>();
        for (Expr argument : arguments) {
            texts.add(casts.text(name, argument));
        }
        return new Expr.Call(Operator.FUNCTION, name, "", type, texts);
    }

    private Expr number(String name, Expr operand) throws SQLException {
        Expr resolved = casts.resolve(operand, Type.DOUBLE);
        if (!resolved.type().isNumber()) {
            throw Errors.mismatch(name, resolved.type(), Type.DOUBLE);
        }
        return resolved;
    }

    private static String word(Expr argument) throws SQLException {
        if (argument instanceof Constant constant && constant.value() instanceof String text) {
            return text.toLowerCase(Locale.ROOT);
        }
        throw Errors.unsupported("a date field that is not a constant");
    }

    /** -1 if it is no constant. */
    private static long places(Expr argument) {
        return argument instanceof Constant constant && constant.value() instanceof Long count ? count : -1;
    }
}
