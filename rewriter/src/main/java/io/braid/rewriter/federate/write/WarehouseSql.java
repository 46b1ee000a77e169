package io.braid.rewriter.federate.write;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.Declined;
import io.braid.rewriter.dialect.warehouse.Warehouse;
import io.braid.rewriter.facts.KeyType;
import io.braid.rewriter.federate.model.Expr;
import io.braid.rewriter.federate.model.Expr.Role;
import io.braid.rewriter.federate.model.Rel;
import io.braid.rewriter.federate.model.Source;
import io.braid.rewriter.federate.model.Times;
import io.braid.rewriter.federate.model.Type;
import io.braid.rewriter.federate.model.Type.Kind;
import io.braid.rewriter.syntax.From;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a warehouse is trusted to compute: standard SQL on exact numbers and dates. Collations, NaN, overflow and the
 * precision of times all differ among them, and most have no boolean values.
 */
record WarehouseSql(Warehouse dialect) {
    // Oracle's limit, and well within the others' limits on a statement's size.
    private static final int LONGEST_LIST = 1_000;
    // Leaves room in 38 digits for the sum of ten billion rows.
    private static final int MOST_SUMMED_DIGITS = 28;
    // Sources disagree on the calendar before this.
    private static final int FIRST_YEAR = 1753;
    private static final Pattern STANDARD_FORM = Pattern.compile(
            "\\(\\{0} (=|<>|<|<=) \\{1}\\)|\\(\\{0} IN \\(\\{1}.*|count\\(\\*\\)|(count|min|max)\\((DISTINCT )?\\{0}\\)");

    /** PostgreSQL's form of an operation, where that is standard SQL with the same meaning here; or else null. */
    @Nullable
    String form(Expr.Call call) {
        String postgres = call.form().postgres();
        List<Expr> arguments = call.arguments();
        if (postgres == null
                || (arguments.size() > LONGEST_LIST + 1 && call.name().equals("IN"))) {
            return null;
        }
        if (call.is(Role.NATIVE)) {
            return postgres;
        }
        if (call.is(Role.AND) || call.is(Role.OR) || call.name().equals("NOT")) {
            return arguments.stream().allMatch(WarehouseSql::isCondition) ? postgres : null;
        }
        if (call.name().equals("IS NULL") || postgres.equals("count({0})")) {
            // A warehouse's own types can hold a null that is not NULL.
            return arguments.get(0) instanceof Expr.Ref ref
                            && (isPlain(ref.type())
                                    || ref.type().is(Kind.VARCHAR)
                                    || ref.type().isTime())
                    ? postgres
                    : null;
        }
        if (call.is(Role.WIDEN)) {
            return call.type().isExact() ? "{0}" : null;
        }
        if (postgres.equals("sum({0})")) {
            Type type = arguments.get(0).type();
            return type.isExact() && type.precision() <= MOST_SUMMED_DIGITS
                    ? "sum(CAST({0} AS " + dialect.decimalType(type.scale()) + "))"
                    : null;
        }
        return STANDARD_FORM.matcher(postgres).matches() && compareExactly(arguments) ? postgres : null;
    }

    String constant(Expr.Constant constant) throws Declined {
        Object value = constant.value();
        if (value instanceof Boolean truth) {
            return truth ? "(1 = 1)" : "(1 = 0)";
        }
        if (value instanceof Long || value instanceof BigDecimal) {
            String literal = dialect.numberLiteral(new BigDecimal(value.toString()));
            return literal.startsWith("-") ? "(" + literal + ")" : literal;
        }
        if (value instanceof LocalDate date && date.getYear() >= FIRST_YEAR && Times.isOrdinary(date)) {
            return dialect.timeLiteral(KeyType.DATE, date.toString());
        }
        return (value instanceof String text && constant.type().isText()
                        ? dialect.stringLiteral(text)
                        : Optional.<String>empty())
                .orElseThrow(() -> new Declined(
                        dialect.name() + " might read a constant of type " + constant.type() + " differently"));
    }

    /** Declines unless each clause is one that all warehouses have, with one meaning. */
    void require(Rel.Select select) throws Declined {
        List<Expr> joining = select.from() == null ? List.of() : select.from().conditions();
        List<Expr> conditions = Stream.of(select.where(), select.having(), joining)
                .flatMap(List::stream)
                .toList();
        List<Expr> keys = Stream.of(
                        select.groupBy() == null ? List.<Expr>of() : select.groupBy(),
                        select.distinct() ? select.items() : List.<Expr>of(),
                        select.orderBy().stream().map(Rel.Sort::key).toList())
                .flatMap(List::stream)
                .toList();
        refuseUnless(select.from() != null, "a query with no table");
        refuseUnless(conditions.stream().allMatch(WarehouseSql::isCondition), "a boolean value as a condition");
        refuseUnless(
                select.items().stream().noneMatch(item -> item.type().is(Kind.BOOLEAN) && isCondition(item)),
                "a condition as a value");
        refuseUnless(
                keys.stream().allMatch(key -> isPlain(key.type())),
                "groups or sorts on anything but exact numbers and dates");
        refuseUnless(
                select.offset() == 0 && (select.orderBy().isEmpty() || (select.limit() >= 0 && !select.distinct())),
                "this sort or offset");
        // With no estimates, only a join on keys is known to be worth sending.
        refuseUnless(
                conditions.stream().filter(WarehouseSql::isJoinKey).count()
                        >= requireNonNull(select.from()).inputs().size() - 1,
                "a join without an equality of numbers or dates");
    }

    void require(Source.Join join) throws Declined {
        refuseUnless(
                join.type() == From.JoinType.INNER
                        || (join.type() != From.JoinType.FULL
                                && join.on().stream().anyMatch(WarehouseSql::isJoinKey)),
                "this outer join");
    }

    void refuseUnless(boolean known, String what) throws Declined {
        Declined.unless(known, "Braid does not send " + dialect.name() + " " + what);
    }

    static boolean isCondition(Expr expression) {
        return !(expression instanceof Expr.Ref);
    }

    private static boolean isJoinKey(Expr condition) {
        return condition.is(Role.EQUAL) && condition.inputs().size() == 2;
    }

    private static boolean isPlain(Type type) {
        return type.isExact() || type.is(Kind.DATE);
    }

    /** Some sources round, or give NULL, where no decimal type can hold both sides. */
    private static boolean compareExactly(List<Expr> operands) {
        int wholeDigits = 0;
        int scale = 0;
        for (Expr operand : operands) {
            if (!isPlain(operand.type())) {
                return false;
            }
            Type type = operand instanceof Expr.Constant constant && constant.value() instanceof Number number
                    ? typeOf(new BigDecimal(number.toString()))
                    : operand.unwidened().type();
            wholeDigits = Math.max(wholeDigits, type.precision() - type.scale());
            scale = Math.max(scale, type.scale());
        }
        return wholeDigits + scale <= Type.MAX_DIGITS;
    }

    private static Type typeOf(BigDecimal number) {
        return Type.numeric(number.precision(), Math.max(0, number.scale()));
    }
}
