package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Expr.Constant;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import io.braid.rewriter.query.ilike.IlikePattern;
import io.braid.rewriter.sql.SqlState;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Comparisons. Text compares by its characters, whatever collation a source has for it. */
public final class Comparisons {

    private final Casts casts;

    Comparisons(Casts casts) {
        this.casts = casts;
    }

    public static void requireEquality(Type type) throws SQLException {
        if (type.is(Kind.OPAQUE) || type.is(Kind.INTERVAL)) {
            throw Errors.unsupported("a comparison of " + type + " values");
        }
    }

    Expr compare(String operator, Expr left, Expr right) throws SQLException {
        if (operator.startsWith(">")) {
            return compare(operator.replace('>', '<'), right, left);
        }
        List<Expr> operands = operands(operator, List.of(left, right));
        Operator comparison = switch (operator) {
            case "=" -> Operator.EQUAL;
            case "<>" -> Operator.NOT_EQUAL;
            default -> Operator.ORDERED;
        };
        if (comparison == Operator.ORDERED
                && (left.type().is(Kind.ENUM) || right.type().is(Kind.ENUM))) {
            throw Errors.unsupported("the order of enum values in " + operator);
        }
        return new Expr.Call(comparison, operator, "", Type.BOOLEAN, operands);
    }

    /** With {@code inOneType}, all three are compared in the type that holds them all. */
    Expr between(Expr value, Expr low, Expr high, boolean inOneType) throws SQLException {
        List<Expr> all = List.of(low, value, high);
        List<Expr> converted = inOneType ? operands("BETWEEN", all) : all;
        return Expr.junction(
                Operator.AND,
                List.of(
                        compare("<=", converted.get(0), converted.get(1)),
                        compare("<=", converted.get(1), converted.get(2))));
    }

    Expr distinct(Expr left, Expr right) throws SQLException {
        String name = "IS DISTINCT FROM";
        return new Expr.Call(Operator.IS_DISTINCT, name, "", Type.BOOLEAN, operands(name, List.of(left, right)));
    }

    Expr in(Expr value, List<Expr> list) throws SQLException {
        List<Expr> all = Stream.concat(Stream.of(value), list.stream()).toList();
        // A single value, or one that reads a column, is compared by itself.
        boolean isList = list.size() > 1 && list.stream().allMatch(Constant.class::isInstance);
        if (!value.type().isFloat()
                && list.stream().anyMatch(item -> item.type().isFloat())
                && list.stream().anyMatch(item -> item.type().isExact())) {
            throw Errors.unsupported("IN with both floats and exact numbers");
        }
        List<Expr> operands = operands("IN", isList ? casts.asReals(all) : all);
        return Expr.isIn(operands.get(0), operands.subList(1, operands.size()));
    }

    /** {@code value operator ANY|ALL (query)}; {@code IN} is {@code = ANY}. */
    Expr quantified(String operator, String quantifier, Expr value, Rel query) throws SQLException {
        if (query.types().size() != 1) {
            throw Errors.invalid(
                    "A subquery that is compared with a value must have one column.", SqlState.SYNTAX_ERROR.code());
        }
        if (operator.matches("[<>]=?")
                && (value.type().is(Kind.ENUM) || query.types().get(0).is(Kind.ENUM))) {
            throw Errors.unsupported("the order of enum values in " + operator);
        }
        Input input = new Input(new Input.Derived(query));
        boolean plain = query instanceof Rel.Select select && !select.distinct();
        List<Expr> operands = operands(
                operator,
                List.of(
                        value,
                        plain
                                ? ((Rel.Select) query).items().get(0)
                                : input.columns().get(0)));
        Rel converted = query instanceof Rel.Select select && plain
                ? select.withItems(List.of(operands.get(1)))
                : Rel.Select.of(List.of(operands.get(1)), input, List.of());
        List<Expr> arguments = List.of(operands.get(0), new Expr.Subquery(converted));
        return operator.equals("=") && !quantifier.equals("ALL")
                ? new Expr.Call(Operator.IN_QUERY, "IN", "", Type.BOOLEAN, arguments)
                : new Expr.Call(Operator.QUANTIFIED, quantifier, operator + " " + quantifier, Type.BOOLEAN, arguments);
    }

    Expr like(Expr subject, Expr pattern, @Nullable Expr escape, boolean ignoresCase) throws SQLException {
        Type subjectType = subject.type();
        Expr text = casts.text("LIKE", subject);
        if (subjectType.is(Kind.CHAR) && subjectType.precision() > 0) {
            // LIKE sees the padding.
            text = new Expr.Call(
                    Operator.PAD, "rpad", String.valueOf(subjectType.precision()), Type.TEXT, List.of(text));
        }
        Expr patternText = casts.text("LIKE", pattern);
        String escapeText = escape == null ? IlikePattern.DEFAULT_ESCAPE : textIfConstant(casts.text("ESCAPE", escape));
        if (patternText instanceof Constant constant
                && constant.value() instanceof String literal
                && escapeText != null) {
            String like = IlikePattern.normalize(literal, escapeText, ignoresCase);
            String escapeClause = like.indexOf('!') < 0 && like.indexOf('\\') < 0 ? "" : " ESCAPE '!'";
            Operator operator = ignoresCase ? Operator.ILIKE : Operator.LIKE;
            return new Expr.Call(
                    operator, operator.name(), escapeClause, Type.BOOLEAN, List.of(text, Constants.text(like)));
        }
        if (!IlikePattern.DEFAULT_ESCAPE.equals(escapeText)) {
            throw Errors.unsupported("LIKE with an ESCAPE and a pattern that is not a constant");
        }
        return Expr.call(
                ignoresCase ? Operator.ILIKE_COMPUTED : Operator.LIKE_COMPUTED,
                "LIKE",
                Type.BOOLEAN,
                text,
                patternText);
    }

    private List<Expr> operands(String operator, List<Expr> operands) throws SQLException {
        Type column = operands.stream()
                .filter(operand -> !(operand instanceof Constant))
                .map(Expr::type)
                .findFirst()
                .orElse(Type.UNKNOWN);
        List<Expr> unified = casts.unify(
                operator,
                operands.stream().map(operand -> asBoolean(operand, column)).toList());
        requireEquality(unified.get(0).type());
        return unified;
    }

    /** MySQL's users write {@code flag = 1}. */
    private static Expr asBoolean(Expr operand, Type column) {
        return column.is(Kind.BOOLEAN)
                        && operand instanceof Constant constant
                        && constant.value() instanceof Long number
                        && (number == 0 || number == 1)
                ? new Constant(Type.BOOLEAN, number == 1)
                : operand;
    }

    private static @Nullable String textIfConstant(Expr text) {
        return text instanceof Constant constant && constant.value() != null
                ? constant.value().toString()
                : null;
    }
}
