package io.braid.rewriter.federate.bind;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federate.model.Errors;
import io.braid.rewriter.federate.model.Expr;
import io.braid.rewriter.federate.model.Expr.Constant;
import io.braid.rewriter.federate.model.Form;
import io.braid.rewriter.federate.model.TimeSpan;
import io.braid.rewriter.federate.model.Times;
import io.braid.rewriter.federate.model.Type;
import io.braid.rewriter.federate.model.Type.Kind;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;

/** Arithmetic on numbers and times. Whole numbers divide to whole numbers, decimals stay decimal, and division by zero fails. */
final class Arithmetic {
    private static final int MYSQL_MAX_SCALE = 30;
    private static final int LONG_DIGITS = 18;

    private final Casts casts;

    Arithmetic(Casts casts) {
        this.casts = casts;
    }

    Expr negate(Expr operand) throws SQLException {
        if (operand instanceof Constant constant && constant.type().isExact() && constant.value() != null) {
            return constant.value() instanceof BigDecimal exact
                    ? Constants.number(exact.negate().toPlainString())
                    : Constants.of(-(Long) constant.value());
        }
        if (!operand.type().isNumber()) {
            throw Errors.mismatch("-", Type.INTEGER, operand.type());
        }
        return Expr.call("-", operand.type(), Form.everywhere("(- {0})"), operand);
    }

    Expr apply(String operator, Expr first, Expr second) throws SQLException {
        Expr left = casts.typed(first, second.type().is(Kind.INTERVAL) ? Type.TIMESTAMP : second.type());
        Expr right = casts.typed(
                second, left.type().isTime() && operator.equals("+") ? Type.of(Kind.INTERVAL) : left.type());
        if (operator.equals("+") && right.type().isTime() && !left.type().isTime()) {
            return onTimes(operator, right, left);
        }
        if (left.type().isTime()) {
            return onTimes(operator, left, right);
        }
        if (!left.type().isNumber() || !right.type().isNumber()) {
            throw Errors.mismatch(operator, left.type(), right.type());
        }
        Type type = Casts.common(operator, left.type(), right.type());
        if (type.is(Kind.NUMERIC)) {
            return onDecimals(operator, asDecimal(left), asDecimal(right));
        }
        Expr a = casts.widen(left, type);
        Expr b = casts.widen(right, type);
        String postgres = "(({0})::" + type.inPostgres() + " " + operator + " {1})";
        if (type.isFloat()) {
            if (operator.equals("%")) {
                throw Errors.mismatch(operator, type, type);
            }
            return Expr.call(
                    operator,
                    type,
                    new Form(
                            operator.equals("/") ? "({0} / braid_divisor({0}, {1}))" : "({0} " + operator + " {1})",
                            postgres,
                            null),
                    a,
                    b);
        }
        boolean divides = operator.equals("/") || operator.equals("%");
        boolean safeDivisor =
                b instanceof Constant constant && constant.value() instanceof Long divisor && divisor != 0;
        // MySQL's unsigned columns would make the result unsigned.
        String mySql = "(CAST({0} AS SIGNED) " + (operator.equals("/") ? "DIV" : operator) + " CAST({1} AS SIGNED))";
        String duckDb = "({0} " + (operator.equals("/") ? "//" : operator)
                + (divides && !safeDivisor ? " braid_divisor({0}, {1}))" : " {1})");
        return Expr.call(operator, type, new Form(duckDb, postgres, !divides || safeDivisor ? mySql : null), a, b);
    }

    /** PostgreSQL's own quotient, carried to {@link Type#QUOTIENT_SCALE} decimals at most. */
    static Expr quotient(Expr dividend, Expr divisor) {
        return Expr.call(
                "/",
                Type.QUOTIENT,
                new Form("braid_quotient(CAST({0} AS VARCHAR), CAST({1} AS VARCHAR))", "(({0})::numeric / {1})", null),
                dividend,
                divisor);
    }

    Expr asDecimal(Expr number) throws SQLException {
        if (number instanceof Constant constant && constant.value() instanceof Long whole) {
            return Constants.decimal(BigDecimal.valueOf(whole));
        }
        return number.type().isInteger()
                ? casts.widen(number, Type.numeric(number.type().precision(), 0))
                : number;
    }

    private static Expr onDecimals(String operator, Expr left, Expr right) throws SQLException {
        if (operator.equals("/")) {
            return quotient(left, right);
        }
        Type a = left.type();
        Type b = right.type();
        boolean multiplies = operator.equals("*");
        int scale = multiplies ? a.scale() + b.scale() : Math.max(a.scale(), b.scale());
        String postgres = "(({0})::numeric " + operator + " {1})";
        if (multiplies && (a.floats() || b.floats()) && scale > Type.QUOTIENT_SCALE + 4) {
            return Expr.call(
                    operator,
                    Type.QUOTIENT,
                    new Form("braid_product(CAST({0} AS VARCHAR), CAST({1} AS VARCHAR))", postgres, null),
                    left,
                    right);
        }
        if (scale > Type.MAX_DIGITS) {
            throw Errors.unsupported("a product with more than " + Type.MAX_DIGITS + " decimals");
        }
        Type type = Type.numeric(
                multiplies
                        ? a.precision() + b.precision()
                        : Math.max(a.precision() - a.scale(), b.precision() - b.scale()) + scale + 1,
                scale);
        // DuckDB keeps to 18 digits if both operands do, and then overflows.
        String first = type.precision() > LONG_DIGITS ? "CAST({0} AS DECIMAL(38," + a.scale() + "))" : "{0}";
        String duckDb = "CAST(" + first + " " + operator + (operator.equals("%") ? " braid_divisor({0}, {1})" : " {1}")
                + " AS " + type.inDuckDb() + ")";
        String mySql =
                "(" + (a.scale() + b.scale() == 0 ? "CAST({0} AS DECIMAL(65))" : "{0}") + " " + operator + " {1})";
        return Expr.call(
                operator,
                a.floats() || b.floats() ? type.floating() : type,
                new Form(duckDb, postgres, operator.equals("%") || scale > MYSQL_MAX_SCALE ? null : mySql),
                left,
                right);
    }

    private Expr onTimes(String operator, Expr time, Expr other) throws SQLException {
        int sign = operator.equals("+") ? 1 : operator.equals("-") ? -1 : 0;
        Type type = time.type();
        String form = "({0} " + operator + " {1})";
        if (sign < 0 && type.is(Kind.DATE) && other.type().is(Kind.DATE)) {
            return Expr.call(
                    operator,
                    Type.INTEGER,
                    new Form("CAST({0} - {1} AS INTEGER)", form, "DATEDIFF({0}, {1})"),
                    time,
                    other);
        }
        if (sign != 0 && type.is(Kind.DATE) && other.type().isInteger()) {
            if (time instanceof Constant day
                    && day.value() instanceof LocalDate date
                    && Times.isOrdinary(date)
                    && other instanceof Constant count
                    && count.value() instanceof Long days
                    && days == days.intValue()) {
                return new Constant(type, date.plusDays(sign * days));
            }
            return Expr.call(
                    operator,
                    type,
                    new Form("({0} " + operator + " CAST({1} AS INTEGER))", "({0} " + operator + " ({1})::int)", null),
                    time,
                    other);
        }
        if (sign == 0 || !other.type().is(Kind.INTERVAL)) {
            throw Errors.unsupported(type + " " + operator + " " + other.type());
        }
        Expr start = type.is(Kind.DATE) ? casts.widen(time, Type.TIMESTAMP) : time;
        if (start instanceof Constant constant
                && constant.value() instanceof LocalDateTime local
                && Times.isOrdinary(local.toLocalDate())
                && other instanceof Constant interval
                && interval.value() instanceof TimeSpan span) {
            return new Constant(Type.TIMESTAMP, span.addTo(local, sign));
        }
        if (start instanceof Constant constant
                && constant.value() instanceof OffsetDateTime instant
                && Times.isOrdinary(instant.toLocalDate())
                && other instanceof Constant interval
                && interval.value() instanceof TimeSpan span) {
            // Months and days count on the wall clock, and seconds do not.
            Expr moved = span.months() == 0 && span.days() == 0
                    ? start
                    : casts.widen(
                            new Constant(
                                    Type.TIMESTAMP,
                                    new TimeSpan(span.months(), span.days(), 0).addTo(casts.local(instant), sign)),
                            Type.TIMESTAMPTZ);
            return new Constant(
                    Type.TIMESTAMPTZ,
                    ((OffsetDateTime) requireNonNull(((Constant) moved).value())).plusSeconds(sign * span.seconds()));
        }
        return Expr.call(
                operator,
                start.type(),
                type.is(Kind.TIMESTAMPTZ) ? Form.local(form) : Form.notMySql(form),
                start,
                other);
    }
}
