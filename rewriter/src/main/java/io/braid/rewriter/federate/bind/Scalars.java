package io.braid.rewriter.federate.bind;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federate.model.Errors;
import io.braid.rewriter.federate.model.Expr;
import io.braid.rewriter.federate.model.Expr.Constant;
import io.braid.rewriter.federate.model.Form;
import io.braid.rewriter.federate.model.Type;
import io.braid.rewriter.federate.model.Type.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The scalar functions. Each is here because a test shows that its forms agree with PostgreSQL. */
final class Scalars {
    private static final Map<String, String> MYSQL_FIELDS = Map.of(
            "year",
            "YEAR",
            "quarter",
            "QUARTER",
            "month",
            "MONTH",
            "day",
            "DAYOFMONTH",
            "doy",
            "DAYOFYEAR",
            "week",
            "WEEKOFYEAR",
            "hour",
            "HOUR",
            "minute",
            "MINUTE");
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
        return switch (count == 0
                ? name + "/0"
                : Set.of("coalesce", "greatest", "least", "concat").contains(name) ? name : name + "/" + count) {
            case "coalesce", "greatest", "least" -> choice(name, arguments);
            case "nullif/2" ->
                caseWhen(
                        List.of(comparisons.compare("=", arguments.get(0), arguments.get(1))),
                        List.of(new Constant(Type.UNKNOWN, null), arguments.get(0)));
            case "mod/2" -> arithmetic.apply("%", arguments.get(0), arguments.get(1));
            case "abs/1" ->
                Expr.call(
                        name,
                        number(name, arguments.get(0)).type(),
                        Form.everywhere("abs({0})"),
                        number(name, arguments.get(0)));
            case "round/1", "round/2", "trunc/1", "trunc/2", "floor/1", "ceil/1", "ceiling/1" ->
                rounding(name, arguments);
            case "sqrt/1", "ln/1" -> onFloat(name, arguments.get(0));
            case "length/1", "char_length/1", "character_length/1" ->
                onText(
                        name,
                        Type.INTEGER,
                        new Form("CAST(length({0}) AS INTEGER)", "length({0})", "CHAR_LENGTH({0})"),
                        arguments);
            case "lower/1" ->
                onText(name, Type.TEXT, new Form("lower({0})", "lower({0} COLLATE {locale})", null), arguments);
            case "upper/1" ->
                onText(name, Type.TEXT, new Form("braid_upper({0})", "upper({0} COLLATE {locale})", null), arguments);
            case "trim/1", "btrim/1", "ltrim/1", "rtrim/1" ->
                call(name, List.of(arguments.get(0), Constants.text(" ")));
            case "trim/2", "btrim/2" ->
                onText(name, Type.TEXT, new Form("trim({0}, {1})", "btrim({0}, {1})", null), arguments);
            case "ltrim/2", "rtrim/2" -> onText(name, Type.TEXT, Form.notMySql(name + "({0}, {1})"), arguments);
            case "replace/3" -> onText(name, Type.TEXT, Form.notMySql("replace({0}, {1}, {2})"), arguments);
            case "strpos/2" ->
                onText(
                        name,
                        Type.INTEGER,
                        new Form("CAST(strpos({0}, {1}) AS INTEGER)", "strpos({0}, {1})", null),
                        arguments);
            case "starts_with/2" -> onText(name, Type.BOOLEAN, Form.notMySql("starts_with({0}, {1})"), arguments);
            case "left/2", "right/2" ->
                Expr.call(
                        name,
                        Type.TEXT,
                        new Form("\"" + name + "\"({0}, {1})", name + "({0}, ({1})::int)", null),
                        casts.text(name, arguments.get(0)),
                        casts.integer(name, arguments.get(1)));
            case "substr/2", "substr/3", "substring/2", "substring/3" -> substring(arguments);
            case "concat" -> concat(name, arguments, false);
            case "date_part/2" -> casts.widen(extract(word(arguments.get(0)), arguments.get(1)), Type.DOUBLE);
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
        StringBuilder form = new StringBuilder("CASE");
        for (int i = 0; i < conditions.size(); i++) {
            form.append(" WHEN {")
                    .append(arguments.size())
                    .append("} THEN {")
                    .append(i)
                    .append('}');
            arguments.add(casts.condition(conditions.get(i)));
        }
        return new Expr.Call(
                "CASE",
                arguments.get(0).type(),
                Expr.Role.PLAIN,
                withoutMixedCollations(
                        form + " ELSE {" + conditions.size() + "} END",
                        arguments.get(0).type()),
                arguments);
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
        String form = strict
                ? "(" + Form.arguments(0, texts.size(), " || ") + ")"
                : "concat(" + Form.arguments(0, texts.size(), ", ") + ")";
        return new Expr.Call(name, Type.TEXT, Expr.Role.PLAIN, Form.notMySql(form), texts);
    }

    Expr extract(String field, Expr operand) throws SQLException {
        Type from = operand.type();
        boolean ofTime = Set.of("hour", "minute", "second").contains(field);
        if (!(from.isTime() || (from.is(Kind.TIME) && ofTime)) || (from.is(Kind.DATE) && ofTime)) {
            throw Errors.unsupported("the " + field + " of " + from);
        }
        String duckDb = switch (field) {
            // PostgreSQL has no year 0.
            case "year" -> "(year({0}) - CAST(year({0}) < 1 AS INTEGER))";
            case "quarter", "month", "week", "day", "hour", "minute", "dow", "doy", "isodow" ->
                "date_part('" + field + "', {0})";
            case "second" -> "CAST(microsecond({0}) AS DECIMAL(20)) * 0.000001";
            case "epoch" -> "CAST(epoch_us({0}) AS DECIMAL(20)) * 0.000001";
            default -> throw Errors.unsupported("the field " + field);
        };
        Type type = field.equals("second") || (field.equals("epoch") && !from.is(Kind.DATE))
                ? Type.numeric(20, 6)
                : Type.numeric(15, 0);
        boolean zoned = from.is(Kind.TIMESTAMPTZ);
        return Expr.call(
                "extract",
                type,
                new Form(
                        "CAST(" + duckDb + " AS " + type.inDuckDb() + ")",
                        zoned ? null : "extract(" + field + " FROM {0})::numeric",
                        zoned || !MYSQL_FIELDS.containsKey(field) ? null : MYSQL_FIELDS.get(field) + "({0})"),
                operand);
    }

    private Expr truncate(String unit, Expr operand) throws SQLException {
        if (!TRUNCATIONS.contains(unit) || !operand.type().isTime()) {
            throw Errors.unsupported("date_trunc of " + operand.type() + " to " + unit);
        }
        Expr time = operand.type().is(Kind.DATE) ? casts.widen(operand, Type.TIMESTAMPTZ) : operand;
        String form = "date_trunc('" + unit + "', {0})";
        return Expr.call(
                "date_trunc",
                time.type(),
                new Form(
                        "CAST(" + form + " AS " + time.type().inDuckDb() + ")",
                        time.type().is(Kind.TIMESTAMP) ? "date_trunc('" + unit + "', ({0})::timestamp)" : null,
                        null),
                time);
    }

    private Expr choice(String name, List<Expr> operands) throws SQLException {
        List<Expr> arguments = casts.alternatives(name, operands);
        Type type = arguments.get(0).type();
        String form = name + "(" + Form.arguments(0, arguments.size(), ", ") + ")";
        if (name.equals("coalesce")) {
            return new Expr.Call(name, type, Expr.Role.PLAIN, withoutMixedCollations(form, type), arguments);
        }
        Aggregates.requireOrder(name, type);
        // MySQL's give NULL if any argument is.
        return new Expr.Call(
                name, type, Expr.Role.PLAIN, type.isCollated() ? Form.local(form) : Form.notMySql(form), arguments);
    }

    /** MySQL may refuse to mix texts, and unifies other types by rules of its own. */
    private static Form withoutMixedCollations(String form, Type type) {
        return type.isExact() || type.is(Kind.BOOLEAN) ? Form.everywhere(form) : Form.notMySql(form);
    }

    private Expr rounding(String name, List<Expr> arguments) throws SQLException {
        Expr value = number(name, arguments.get(0));
        if (arguments.size() == 1 && !value.type().is(Kind.NUMERIC)) {
            return Expr.call(
                    name,
                    Type.DOUBLE,
                    new Form(name.equals("round") ? "round_even({0}, 0)" : name + "({0})", name + "({0})", null),
                    casts.widen(value, Type.DOUBLE));
        }
        long places = arguments.size() == 1
                ? 0
                : casts.integer(name, arguments.get(1)) instanceof Constant constant
                                && constant.value() instanceof Long count
                        ? count
                        : -1;
        if (places < 0 || places > Type.QUOTIENT_SCALE || value.type().isFloat()) {
            throw Errors.unsupported(name + " of " + value.type() + " to that many places");
        }
        Expr decimal = arithmetic.asDecimal(value);
        Type from = decimal.type();
        Type type = Type.numeric(from.precision() - from.scale() + 1 + (int) places, (int) places);
        String rest = name.equals("round") || name.equals("trunc") ? ", " + places + ")" : ")";
        String wide = "CAST({0} AS "
                + Type.numeric(from.precision() + 1, from.scale()).inDuckDb() + ")";
        return Expr.call(
                name,
                type,
                new Form(
                        "CAST(" + name + "(" + wide + rest + " AS " + type.inDuckDb() + ")",
                        name + "(({0})::numeric" + rest,
                        null),
                decimal);
    }

    private Expr onFloat(String name, Expr operand) throws SQLException {
        Expr value = number(name, operand);
        if (value.type().is(Kind.NUMERIC)) {
            throw Errors.unsupported(name + " of a numeric (cast it to float8)");
        }
        return Expr.call(name, Type.DOUBLE, Form.notMySql(name + "({0})"), casts.widen(value, Type.DOUBLE));
    }

    /** A start before the first character counts against the length, where DuckDB and MySQL count from the end. */
    private Expr substring(List<Expr> arguments) throws SQLException {
        List<Expr> typed = new ArrayList<>(List.of(casts.text("substring", arguments.get(0))));
        boolean plain = true;
        for (Expr argument : arguments.subList(1, arguments.size())) {
            if (argument.type().is(Kind.UNKNOWN) && argument instanceof Constant constant && constant.value() != null) {
                throw Errors.unsupported("substring with a pattern");
            }
            typed.add(casts.integer("substring", argument));
            plain &= argument instanceof Constant constant
                    && constant.value() instanceof Long number
                    && number >= 1
                    && number == number.intValue();
        }
        String form = "substr(" + Form.arguments(0, typed.size(), ", ") + ")";
        int length =
                plain && typed.size() == 3 ? ((Long) requireNonNull(((Constant) typed.get(2)).value())).intValue() : 0;
        String general = typed.size() == 2
                ? "substr({0}, CASE WHEN {1} < 1 THEN 1 ELSE {1} END)"
                : "braid_substr({0}, {1}, {2})";
        return new Expr.Call(
                "substring",
                Type.of(Kind.TEXT, length),
                Expr.Role.PLAIN,
                plain ? Form.everywhere(form) : Form.local(general),
                typed);
    }

    private Expr onText(String name, Type type, Form form, List<Expr> arguments) throws SQLException {
        List<Expr> texts = new ArrayList<>();
        for (Expr argument : arguments) {
            texts.add(casts.text(name, argument));
        }
        return new Expr.Call(name, type, Expr.Role.PLAIN, form, texts);
    }

    private Expr number(String name, Expr operand) throws SQLException {
        Expr typed = casts.typed(operand, Type.DOUBLE);
        if (!typed.type().isNumber()) {
            throw Errors.mismatch(name, typed.type(), Type.DOUBLE);
        }
        return typed;
    }

    private static String word(Expr argument) throws SQLException {
        if (argument instanceof Constant constant && constant.value() instanceof String text) {
            return text.toLowerCase(Locale.ROOT);
        }
        throw Errors.unsupported("a date field that is not a constant");
    }
}
