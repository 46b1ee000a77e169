package io.braid.rewriter.federate.split;

import io.braid.rewriter.federate.model.Expr;
import io.braid.rewriter.federate.model.Expr.Role;
import io.braid.rewriter.federate.model.Form;
import io.braid.rewriter.federate.model.Times;
import io.braid.rewriter.federate.model.Type;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Conditions on texts and times that a warehouse can only be trusted to test loosely. Each keeps every row that the exact
 * condition does, under any collation, precision or time zone, and DuckDB then tests the exact one.
 */
final class Prefilters {
    // More than any two time zones differ by.
    private static final int SLACK_DAYS = 2;

    private Prefilters() {}

    /** The condition, with a loose form in place of each part that has one. */
    static Expr loosen(Expr condition) {
        if (!(condition instanceof Expr.Call call)) {
            return condition;
        }
        List<Expr> arguments = call.arguments();
        if (call.is(Role.AND) || call.is(Role.OR)) {
            return Expr.junction(
                    call.role(), arguments.stream().map(Prefilters::loosen).toList());
        }
        boolean equality =
                call.is(Role.EQUAL) || (call.is(Role.PLAIN) && call.name().equals("IN"));
        List<Expr> variables = arguments.stream()
                .filter(argument -> !(argument instanceof Expr.Constant))
                .toList();
        if (!(equality || call.is(Role.ORDERED))
                || variables.size() != 1
                || !(variables.get(0).unwidened() instanceof Expr.Ref column)) {
            return condition;
        }
        boolean columnFirst = arguments.get(0).equals(variables.get(0));
        if (equality && column.type().is(Type.Kind.VARCHAR)) {
            List<Expr> plain = arguments.stream().map(Expr::unwidened).toList();
            return new Expr.Call(call.name(), Type.BOOLEAN, Role.NATIVE, call.form(), plain);
        }
        LocalDate day = arguments.size() == 2 ? day(arguments.get(columnFirst ? 1 : 0)) : null;
        if (day == null || !Times.isOrdinary(day)) {
            return condition;
        }
        Expr above = bound(column, ">=", day.minusDays(SLACK_DAYS));
        Expr below = bound(column, "<=", day.plusDays(SLACK_DAYS + 1));
        return equality ? Expr.junction(Role.AND, List.of(above, below)) : columnFirst ? below : above;
    }

    private static @Nullable LocalDate day(Expr constant) {
        Object value = ((Expr.Constant) constant).value();
        if (value instanceof OffsetDateTime instant) {
            return instant.toLocalDate();
        }
        return value instanceof LocalDateTime time ? time.toLocalDate() : null;
    }

    private static Expr bound(Expr column, String operator, LocalDate day) {
        return new Expr.Call(
                operator,
                Type.BOOLEAN,
                Role.NATIVE,
                Form.everywhere("({0} " + operator + " {1})"),
                List.of(column, new Expr.Constant(Type.DATE, day)));
    }
}
