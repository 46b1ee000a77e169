package io.braid.rewriter.federation.bind;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Expr.Constant;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.TimeSpan;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;

/** Arithmetic on numbers and times. Whole numbers divide to whole numbers, decimals stay decimal, and division by zero fails. */
final class Arithmetic {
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
        Type type = casts.arithmeticOn(operand.type());
        return Expr.call(Operator.NEGATE, "-", type, casts.widen(operand, type));
    }

    Expr apply(String operator, Expr first, Expr second) throws SQLException {
        Expr left = casts.resolve(first, second.type().is(Kind.INTERVAL) ? Type.TIMESTAMP : second.type());
        Expr right = casts.resolve(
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
        Type type = casts.arithmeticOn(Casts.common(operator, left.type(), right.type()));
        if (type.is(Kind.NUMERIC)) {
            return onDecimals(operator, asDecimal(left), asDecimal(right));
        }
        if (type.isFloat() && operator.equals("%")) {
            throw Errors.mismatch(operator, type, type);
        }
        return Expr.call(Operator.ARITHMETIC, operator, type, casts.widen(left, type), casts.widen(right, type));
    }

    /** PostgreSQL's own quotient, carried to {@link Type#QUOTIENT_SCALE} decimals at most. */
    static Expr quotient(Expr dividend, Expr divisor) {
        return Expr.call(Operator.QUOTIENT, "/", Type.QUOTIENT, dividend, divisor);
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
        if (multiplies && (a.floats() || b.floats()) && scale > Type.QUOTIENT_SCALE + 4) {
            return Expr.call(Operator.ROUNDED_PRODUCT, operator, Type.QUOTIENT, left, right);
        }
        if (scale > Type.MAX_DIGITS) {
            throw Errors.unsupported("a product with more than " + Type.MAX_DIGITS + " decimals");
        }
        Type type = Type.numeric(
                multiplies
                        ? a.precision() + b.precision()
                        : Math.max(a.precision() - a.scale(), b.precision() - b.scale()) + scale + 1,
                scale);
        return Expr.call(Operator.ARITHMETIC, operator, a.floats() || b.floats() ? type.floating() : type, left, right);
    }

    private Expr onTimes(String operator, Expr time, Expr other) throws SQLException {
        int sign = switch (operator) {
            case "+" -> 1;
            case "-" -> -1;
            default -> 0;
        };
        Type type = time.type();
        if (sign < 0 && type.is(Kind.DATE) && other.type().is(Kind.DATE)) {
            return Expr.call(Operator.DAYS_BETWEEN, operator, Type.INTEGER, time, other);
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
            return Expr.call(Operator.ADD_DAYS, operator, type, time, other);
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
        return Expr.call(Operator.ADD_INTERVAL, operator, start.type(), start, other);
    }
}
