package io.braid.rewriter.dialect.duckdb;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.model.Templates;
import io.braid.rewriter.federation.model.TimeSpan;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import io.braid.rewriter.federation.model.TypeMapping;
import java.math.BigDecimal;
import java.time.temporal.TemporalAccessor;
import org.jspecify.annotations.Nullable;

/** DuckDB computes whatever no source can, so it has a form for every call. Those named {@code braid_} are the driver's own. */
public final class DuckDbRenderer implements Renderer {
    @Override
    public String name() {
        return "DuckDB";
    }

    @Override
    public TypeMapping mapping(Type type) {
        String name = switch (type.kind()) {
            case NUMERIC -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
            case REAL -> "FLOAT";
            case BINARY -> "BLOB";
            case CHAR, VARCHAR, TEXT, UUID, ENUM, OPAQUE, UNKNOWN -> "VARCHAR";
            default -> type.kind().name();
        };
        return new TypeMapping(name, "{0}", "{0}");
    }

    @Override
    public @Nullable String template(Expr.Call call) {
        String standard = Templates.standard(call);
        String name = call.name();
        Type type = call.type();
        Type from = call.arguments().isEmpty() ? type : call.typeOf(0);
        return switch (call.operator()) {
            case ILIKE -> "(lower({0}) LIKE {1}" + call.detail() + ")";
            case CASE_BLIND -> "(regexp_matches({0}, '[^ -~]') OR " + Templates.caseBlind(call, "{0}") + ")";
            case LIKE_COMPUTED -> "({0} LIKE {1} ESCAPE '\\')";
            case ILIKE_COMPUTED -> "(lower({0}) LIKE lower({1}) ESCAPE '\\')";
            case ARITHMETIC -> arithmetic(call);
            case QUOTIENT -> "braid_quotient(CAST({0} AS VARCHAR), CAST({1} AS VARCHAR))";
            case ROUNDED_PRODUCT -> "braid_product(CAST({0} AS VARCHAR), CAST({1} AS VARCHAR))";
            case DAYS_BETWEEN -> cast("{0} - {1}", type);
            case ADD_DAYS -> "({0} " + name + " CAST({1} AS INTEGER))";
            case WIDEN, TO_INSTANT, TO_TEXT -> cast("{0}", type);
            case PAD -> "rpad({0}, CAST(greatest(" + call.detail() + ", char_length({0})) AS INTEGER), ' ')";
            case UNPAD -> "rtrim({0}, ' ')";
            // Its own conversion of a decimal can be off in the last bit.
            case TO_FLOAT -> cast(from.is(Kind.NUMERIC) ? "CAST({0} AS VARCHAR)" : "{0}", type);
            // The statement means a float's first 15 or 6 digits.
            case TO_NUMERIC -> {
                int digits = from.is(Kind.REAL) ? 6 : 15;
                yield cast(from.isFloat() ? "printf('%." + digits + "g', {0})" : checked(from, type), type);
            }
            case CONVERT ->
                cast(type.is(Kind.UUID) ? "CAST(" + checked(from, type) + " AS UUID)" : checked(from, type), type);
            case FUNCTION ->
                switch (name) {
                    case "length", "strpos" -> cast(standard, type);
                    case "upper" -> "braid_upper({0})";
                    case "btrim" -> "trim({0}, {1})";
                    case "left", "right" -> "\"" + name + "\"({0}, {1})";
                    default -> standard;
                };
            // It would give NULL for a field of an infinite time.
            case EXTRACT ->
                cast(extract(call.detail()).replace("{0}", from.isTime() ? "braid_finite({0})" : "{0}"), type);
            case DATE_TRUNC ->
                from.is(Kind.TIMESTAMPTZ) && call.detail().matches("hour|minute|second")
                        ? keepingOffset(call.detail())
                        : cast("date_trunc('" + call.detail() + "', {0})", type);
            case QUARTER_HOUR ->
                "CASE WHEN isfinite({0}) AND {0} >= TIMESTAMPTZ '2012-01-01 00:00:00+00' THEN make_timestamptz(epoch_us({0}) // 900000000 * 900000000) ELSE {0} END";
            case ROUND -> {
                if (call.detail().isEmpty()) {
                    yield name.equals("round") ? "round_even({0}, 0)" : name + "({0})";
                }
                yield cast(
                        name + "(" + cast("{0}", Type.numeric(from.precision() + 1, from.scale()))
                                + (name.matches("round|trunc") ? ", " + call.detail() : "") + ")",
                        type);
            }
            // A start before the first character counts against the length, where DuckDB counts from the end.
            case SUBSTRING_COMPUTED ->
                call.arguments().size() == 2
                        ? "substr({0}, CASE WHEN {1} < 1 THEN 1 ELSE {1} END)"
                        : "braid_substr({0}, {1}, {2})";
            case POSITION_IN_LIST ->
                "list_position([" + Templates.arguments(1, call.arguments().size(), ", ") + "], {0})";
            case AGGREGATE -> cast(standard, type);
            case ORDERED_AGGREGATE, WINDOW -> cast(call.detail(), type);
            case IMAGE ->
                from.isNumber()
                        ? cast("{0}", type)
                        : "CASE WHEN isfinite({0}) THEN epoch({0}) WHEN {0} > DATE '2000-01-01' THEN 'inf'::DOUBLE WHEN {0} IS NOT NULL THEN '-inf'::DOUBLE END";
            case IN_BUCKET -> "(" + call.detail() + ".bucket = " + name + "({0}))";
            default -> standard;
        };
    }

    @Override
    public String constant(Expr.Constant constant) {
        Object value = constant.value();
        if (value == null) {
            return cast("NULL", constant.type());
        }
        String text;
        if (value instanceof TemporalAccessor || value instanceof TimeSpan) {
            text = Times.text(value, " (BC)", "");
        } else if (value instanceof BigDecimal number) {
            text = number.toPlainString();
        } else {
            text = constant.type().is(Kind.BINARY) ? value.toString().replaceAll("..", "\\\\x$0") : value.toString();
        }
        return cast("'" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "'", constant.type());
    }

    @Override
    public String groupKey(Expr key, String text) {
        return text;
    }

    private String arithmetic(Expr.Call call) {
        Type type = call.type();
        String rest = " " + (call.name().equals("/") && type.isInteger() ? "//" : call.name())
                + (call.mayDivideByZero() ? " braid_divisor({0}, {1})" : " {1}");
        if (!type.is(Kind.NUMERIC)) {
            return "({0}" + rest + ")";
        }
        // It keeps to 18 digits if both operands do, and then overflows.
        return cast(
                (type.precision() > Type.LONG_DIGITS
                                ? cast(
                                        "{0}",
                                        Type.numeric(
                                                Type.MAX_DIGITS, call.typeOf(0).scale()))
                                : "{0}")
                        + rest,
                type);
    }

    /** It accepts more spellings than the statement's meaning allows, such as 1.5 for an integer. */
    private static String checked(Type from, Type to) {
        String pattern = switch (to.kind()) {
            case NUMERIC -> "[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?";
            case DATE -> "\\d\\d\\d\\d-\\d\\d-\\d\\d";
            case TIMESTAMP -> "\\d\\d\\d\\d-\\d\\d-\\d\\d([ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6})?)?)?";
            case UUID -> "([0-9a-fA-F]{4,4}-?){7,7}[0-9a-fA-F]{4,4}";
            default -> "[+-]?\\d+";
        };
        return from.isText() ? "braid_checked({0}, '" + pattern + "')" : "{0}";
    }

    private static String extract(String field) {
        return switch (field) {
            // There is no year 0.
            case "year" -> "(year({0}) - CAST(year({0}) < 1 AS INTEGER))";
            case "second" -> "CAST(microsecond({0}) AS DECIMAL(20)) * 0.000001";
            case "epoch" -> "CAST(epoch_us({0}) AS DECIMAL(20)) * 0.000001";
            default -> "date_part('" + field + "', {0})";
        };
    }

    private String cast(@Nullable String value, Type type) {
        return "CAST(" + value + " AS " + mapping(type).name() + ")";
    }

    /** Its own {@code date_trunc} goes through the wall clock, on which the hour that repeats is one. */
    private static String keepingOffset(String unit) {
        String local = "CAST({0} AS TIMESTAMP)";
        return "CASE WHEN isfinite({0}) THEN make_timestamptz(epoch_us({0}) - epoch_us(" + local
                + ") + epoch_us(date_trunc('" + unit + "', " + local + "))) ELSE {0} END";
    }
}
