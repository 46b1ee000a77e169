package io.braid.rewriter.federate.bind;

import io.braid.rewriter.federate.model.Errors;
import io.braid.rewriter.federate.model.Expr;
import io.braid.rewriter.federate.model.Expr.Constant;
import io.braid.rewriter.federate.model.Expr.Role;
import io.braid.rewriter.federate.model.Form;
import io.braid.rewriter.federate.model.Input;
import io.braid.rewriter.federate.model.Rel;
import io.braid.rewriter.federate.model.Type;
import io.braid.rewriter.federate.model.Type.Kind;
import io.braid.rewriter.ilike.IlikePattern;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Comparisons. Text compares by its characters, whatever collation a source has for it. */
public final class Comparisons {
    private static final String MYSQL_BYTES = "CAST(CONVERT(%s USING utf8mb4) AS BINARY)";

    private final Casts casts;

    Comparisons(Casts casts) {
        this.casts = casts;
    }

    /** An argument in the form in which MySQL compares it as PostgreSQL would. */
    public static String inMySql(Type type, String argument) {
        return type.isCollated() || type.is(Kind.UUID) ? MYSQL_BYTES.formatted(argument) : argument;
    }

    /** An argument in the form in which a PostgreSQL source puts it in order, whatever its locale. */
    public static String inPostgres(Type type, String argument) {
        return type.isCollated() ? "(" + argument + ") COLLATE \"C\"" : argument;
    }

    public static void requireEquality(Type type) throws SQLException {
        if (type.is(Kind.OPAQUE) || type.is(Kind.INTERVAL)) {
            throw Errors.unsupported("a comparison of " + type + " values");
        }
    }

    /** A test that a value is one of some constants, of its own type. */
    public static Expr isIn(Expr value, List<Expr> list) {
        List<Expr> arguments = Stream.concat(Stream.of(value), list.stream()).toList();
        String form = "({0} IN (" + Form.arguments(1, arguments.size(), ", ") + "))";
        String exact = inMySql(value.type(), "{0}") + " IN ("
                + IntStream.range(1, arguments.size())
                        .mapToObj(i -> list.get(i - 1) instanceof Constant
                                ? "{" + i + "}"
                                : inMySql(value.type(), "{" + i + "}"))
                        .collect(Collectors.joining(", "))
                + ")";
        return new Expr.Call(
                "IN",
                Type.BOOLEAN,
                Role.PLAIN,
                new Form(form, form, withIndexTest(form, exact, value.type(), list)),
                arguments);
    }

    Expr compare(String operator, Expr left, Expr right) throws SQLException {
        if (operator.startsWith(">")) {
            return compare(operator.replace('>', '<'), right, left);
        }
        List<Expr> operands = operands(operator, List.of(left, right));
        Type type = operands.get(0).type();
        String form = "({0} " + operator + " {1})";
        String exact = inMySql(type, "{0}") + " " + operator + " " + inMySql(type, "{1}");
        if (operator.equals("=")) {
            List<Expr> constants =
                    operands.stream().filter(Constant.class::isInstance).toList();
            return new Expr.Call(
                    "=",
                    Type.BOOLEAN,
                    Role.EQUAL,
                    new Form(form, form, withIndexTest(form, exact, type, constants)),
                    operands);
        }
        if (operator.equals("<>")) {
            return new Expr.Call("<>", Type.BOOLEAN, Role.PLAIN, new Form(form, form, "(" + exact + ")"), operands);
        }
        if (left.type().is(Kind.ENUM) || right.type().is(Kind.ENUM)) {
            throw Errors.unsupported("the order of enum values in " + operator);
        }
        return new Expr.Call(
                operator,
                Type.BOOLEAN,
                Role.ORDERED,
                new Form(form, "(" + inPostgres(type, "{0}") + " " + operator + " {1})", "(" + exact + ")"),
                operands);
    }

    Expr distinct(Expr left, Expr right) throws SQLException {
        List<Expr> operands = operands("IS DISTINCT FROM", List.of(left, right));
        Type type = operands.get(0).type();
        String form = "({0} IS DISTINCT FROM {1})";
        return new Expr.Call(
                "IS DISTINCT FROM",
                Type.BOOLEAN,
                Role.PLAIN,
                new Form(form, form, "(NOT (" + inMySql(type, "{0}") + " <=> " + inMySql(type, "{1}") + "))"),
                operands);
    }

    Expr in(Expr value, List<Expr> list) throws SQLException {
        List<Expr> operands =
                operands("IN", Stream.concat(Stream.of(value), list.stream()).toList());
        return isIn(operands.get(0), operands.subList(1, operands.size()));
    }

    /** {@code value operator ANY|ALL (query)}; {@code IN} is {@code = ANY}. */
    Expr quantified(String operator, String quantifier, Expr value, Rel query) throws SQLException {
        if (query.types().size() != 1) {
            throw Errors.invalid("A subquery that is compared with a value must have one column.", "42601");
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
        Rel typed = query instanceof Rel.Select select && plain
                ? select.withItems(List.of(operands.get(1)))
                : Rel.Select.of(List.of(operands.get(1)), input, List.of());
        Type type = operands.get(0).type();
        boolean in = operator.equals("=") && !quantifier.equals("ALL");
        String form = in ? "({0} IN {1})" : "({0} " + operator + " " + quantifier + " {1})";
        return new Expr.Call(
                in ? "IN" : quantifier,
                Type.BOOLEAN,
                in ? Role.IN_QUERY : Role.PLAIN,
                new Form(
                        form,
                        in || !type.isCollated() ? form : null,
                        inMySql(type, "").isEmpty() ? form : null),
                List.of(operands.get(0), new Expr.Subquery(typed)));
    }

    Expr like(Expr subject, Expr pattern, @Nullable Expr escape, boolean ignoresCase) throws SQLException {
        Type subjectType = subject.type();
        Expr text = casts.text("LIKE", subject);
        if (subjectType.is(Kind.CHAR) && subjectType.precision() > 0) {
            // LIKE sees the padding.
            String length = "greatest(" + subjectType.precision() + ", char_length({0}))";
            String rpad = "rpad({0}, " + length + ", ' ')";
            text = Expr.call(
                    "rpad", Type.TEXT, new Form("rpad({0}, CAST(" + length + " AS INTEGER), ' ')", rpad, rpad), text);
        }
        Expr typedPattern = casts.text("LIKE", pattern);
        String escapeText = escape == null
                ? IlikePattern.DEFAULT_ESCAPE
                : casts.text("ESCAPE", escape) instanceof Constant constant && constant.value() != null
                        ? constant.value().toString()
                        : null;
        if (typedPattern instanceof Constant constant
                && constant.value() instanceof String literal
                && escapeText != null) {
            String like = IlikePattern.normalize(literal, escapeText, ignoresCase);
            String suffix = like.indexOf('!') < 0 && like.indexOf('\\') < 0 ? ")" : " ESCAPE '!')";
            Form form = ignoresCase
                    ? new Form(
                            "(lower({0}) LIKE {1}" + suffix,
                            "(lower({0} COLLATE {locale}) LIKE {1}" + suffix,
                            "({fold}{0}{/fold} LIKE {1}" + suffix)
                    : new Form(
                            "({0} LIKE {1}" + suffix,
                            "({0} LIKE {1}" + suffix,
                            "(CONVERT({0} USING utf8mb4) COLLATE utf8mb4_bin LIKE {1}" + suffix);
            return Expr.call(ignoresCase ? "ILIKE" : "LIKE", Type.BOOLEAN, form, text, Constants.text(like));
        }
        if (!IlikePattern.DEFAULT_ESCAPE.equals(escapeText)) {
            throw Errors.unsupported("LIKE with an ESCAPE and a pattern that is not a constant");
        }
        return Expr.call(
                "LIKE",
                Type.BOOLEAN,
                ignoresCase
                        ? Form.local("(lower({0}) LIKE lower({1}) ESCAPE '\\')")
                        : new Form("({0} LIKE {1} ESCAPE '\\')", "({0} LIKE {1})", null),
                text,
                typedPattern);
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

    /** MySQL's own equality keeps too much, but can use an index; with ASCII constants it suits every character set. */
    private static String withIndexTest(String loose, String exact, Type type, List<Expr> constants) {
        if (inMySql(type, "").isEmpty()) {
            return loose;
        }
        boolean ascii = !constants.isEmpty()
                && constants.stream()
                        .allMatch(each -> each instanceof Constant constant
                                && String.valueOf(constant.value()).chars().allMatch(c -> c < 0x80));
        return ascii ? "(" + loose + " AND " + exact + ")" : "(" + exact + ")";
    }
}
